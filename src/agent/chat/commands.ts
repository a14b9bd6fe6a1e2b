import type { Policy } from "../../scheduler/definition.ts";
import { policyCommand } from "./policy.ts";
import { bareWords } from "./politeness.ts";

/** Something to do to one automation. `which` is how the person named it, and may be empty or "it". */
export type Management = { which: string } & (
  | { kind: "pause" | "resume" | "delete" | "run" | "show" | "why" | "resend" | "rollback" | "revoke" }
  | { kind: "pause-until" | "change" | "skip"; words: string }
  | { kind: "give"; to: string }
  | { kind: "policy"; policy: Policy }
);

export type Command =
  | {
      kind: "help" | "list" | "here" | "waiting" | "status" | "grants" | "forget" | "stop" | "new" | "reset" | "thanks";
    }
  | { kind: "offers"; on: boolean }
  | { kind: "reply"; yes: boolean }
  | { kind: "zone"; words: string }
  | Management;

/** No command is longer, so longer text is never matched against the patterns. */
const LONGEST_COMMAND = 400;

const THINGS =
  "(?:(?:active |current |scheduled |recurring )?(?:automations?|schedules?|reminders?|jobs?)|scheduled (?:tasks|things|messages)|automatisations?|rappels?)";

const SIMPLE: [Command["kind"], string][] = [
  ["help", "|help(?: me)?|start|hi|hello|hey|what can you do|commands|aide|bonjour|帮助|你好"],
  [
    "here",
    `what(?:'s| is)? (?:runs|running|scheduled) (?:here|in (?:this|the) (?:channel|group|chat))|(?:list|show)(?: the| all)?(?: ${THINGS})? (?:here|in this channel)`,
  ],
  [
    "list",
    [
      "(?:list|ls|liste)(?: all| them| everything)?",
      `(?:(?:list|show(?: me)?|see|view|what are|liste|montre(?:-moi)?|affiche|quel(?:le)?s sont) )?(?:all (?:of )?|tou(?:te)?s )?(?:my |the |your |mes |les )?${THINGS}`,
      "(?:(?:list|show(?: me)?|tell me) )?what(?:'s| is| (?:do|did|have) (?:i|you|we)| (?:i|you)(?:'ve)?)(?: have| got)* (?:scheduled?|set up|planned|automated)(?: for me)?",
      `(?:what|which) ${THINGS} (?:do (?:i|you) have|have i(?: got)?|are)(?: there| set(?: up)?| running)?|do i have any ${THINGS}`,
      "(?:列出|查看|显示)?我?(?:的|有哪些|有什么)?(?:所有)?(?:自动化|定时任务|提醒)(?:列表)?|列表",
    ].join("|"),
  ],
  ["waiting", "waiting|pending|approvals|what(?:'s| is)? wait(?:s|ing)(?: (?:for|on) me)?"],
  [
    "status",
    "status|progress|any (?:update|news)s?|(?:is it|are you) (?:done|still (?:running|working))(?: yet)?|statut|状态|进度",
  ],
  ["grants", "(?:(?:list|show) )?(?:my )?(?:grants|always[ -]allow(?:s|ed)?)|what(?:'s| is) always allowed"],
  ["forget", "forget(?: about)? me|(?:forget|erase|delete) my (?:history|requests|data)|oublie-moi|忘记我|忘了我"],
  ["stop", "stop|abort|cancel|never ?mind|nvm|forget (?:it|that)|arrête|annule|laisse tomber|停止|取消|算了"],
  ["new", "new(?: session| conversation| chat)?"],
  ["reset", "reset(?: session| conversation)?|start over"],
  ["thanks", "thanks(?: a lot)?|thank you|thx|ty|cheers|great|nice|cool|ok|okay|perfect|merci|谢谢|👍"],
];

const OFFERS = "(?:offers?|offering|suggestions?|suggesting)(?: here| (?:in|for) this channel)?";
const WHICH = "(?<which>.*?)";
const TIME = "(?:time|schedule)";
const DAY = "today|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const PAUSE =
  "(?:(?:pause|snooze|disable|suspends?|stop|mute|(?:turn|switch) off|mets? en pause|arr[êe]te|d[ée]sactive)\\b|暂停|停止)";
const RESUME =
  "(?:(?:resume|un-?pause|unmute|(?:re-?)?enable|reactivate|(?:turn|switch) (?:back )?on|reprends?|r[ée]active)\\b|恢复)";
const DELETE = "(?:(?:delete|remove|cancel|unschedule|get rid of|supprime|annule|efface)\\b|删除|删掉|取消)";
/** "Set a reminder to…" and "update me on…" are requests. */
const CHANGE = "(?:change|set|move|push|shift|reschedule|edit|update)(?! (?:an?|up|me|us|reminder)\\b)";
/** "For" begins a length of time, or else a description: "the reminder for the dentist". */
const UNTIL =
  "\\b(?:until|till|til|through|jusqu'(?:à|au)|pendant) .+|\\bfor (?:.*(?:\\b|\\d)(?:min(?:ute)?|h|hour|d|day|week|fortnight|month|year)s?|today|tomorrow)|到.+";

type Groups = Partial<Record<"which" | "words" | "to", string>>;
const managing =
  (kind: Management["kind"]) =>
  ({ which = "", words = "", to = "" }: Groups): Command =>
    ({ kind, which: which.trim(), words: words.trim(), to }) as Management;

const PATTERNS: [string, (groups: Groups) => Command][] = [
  ...SIMPLE.map(([kind, pattern]): [string, () => Command] => [pattern, () => ({ kind }) as Command]),
  [
    `(?:stop|no(?: more)?|disable|(?:turn|switch) off) ${OFFERS}|(?:turn |switch )?offers off(?: here| (?:in|for) this channel)?`,
    () => ({ kind: "offers", on: false }),
  ],
  [
    `(?:start|enable|resume|(?:turn|switch) on) ${OFFERS}|(?:turn |switch )?offers on(?: here| (?:in|for) this channel)?`,
    () => ({ kind: "offers", on: true }),
  ],
  [
    "(?:(?:set|change) )?(?:my )?(?:time ?zone|tz)(?: is| to|:)?(?: (?<words>.+))?",
    ({ words = "" }) => ({ kind: "zone", words }),
  ],
  [
    "yes(?:,? (?:do|schedule) it)?|yep|yeah|sure|go ahead|do it|schedule it|oui|好的?|可以",
    () => ({ kind: "reply", yes: true }),
  ],
  ["no|nope|non|不用了?|不要", () => ({ kind: "reply", yes: false })],
  [
    `(?:skip (?:the )?next(?: one| run| time)?(?: (?:of|for))?|saute (?:le|la) prochaine?(?: fois)?|跳过下一?次)${WHICH}`,
    managing("skip"),
  ],
  [`skip (?<words>${DAY})(?:'s)?\\b${WHICH}`, managing("skip")],
  [`skip ${WHICH}(?: once|(?:'s)? next (?:run|time)| (?:for |on )?(?<words>${DAY}))?`, managing("skip")],
  [`${PAUSE}${WHICH} ?(?<words>${UNTIL})`, managing("pause-until")],
  [`${PAUSE}${WHICH}(?: for now)?`, managing("pause")],
  [`(?:turn|switch|put|mets?|把) ?${WHICH} ?(?:\\b(?:off|on hold|on pause|en pause)|暂停|停掉)`, managing("pause")],
  [`(?:no more|i (?:don't|do not|no longer) (?:need|want)) ${WHICH}(?: any ?more)?`, managing("pause")],
  [`${RESUME}${WHICH}(?: again)?`, managing("resume")],
  [`(?:turn|switch) ${WHICH} (?:back )?on(?: again)?`, managing("resume")],
  [`${DELETE}${WHICH}`, managing("delete")],
  [`把${WHICH}(?:删除|删掉|取消)`, managing("delete")],
  [`(?:give|hand|transfer|reassign)\\b(?! (?:me|us)\\b)${WHICH}(?: over)? to (?<to>[^#\\s].*)`, managing("give")],
  [`${CHANGE} (?:the |its )?${TIME}(?: (?:of|for) ${WHICH})?(?: to (?<words>.+))?`, managing("change")],
  [`${CHANGE} (?<which>(?:the|my) reminder to .+) to (?<words>.+)`, managing("change")],
  [`${CHANGE} ${WHICH}(?:(?:'s)? ${TIME})?(?: from \\d\\S*)?(?: to|:) (?<words>.+)`, managing("change")],
  [
    `make (?<which>it|that) (?<words>.*(?:\\d ?(?:[ap]m|h|$)|\\d:\\d|day|daily|noon|hourly|weekly|monthly).*)`,
    managing("change"),
  ],
  [`(?:change|d[ée]place|d[ée]cale|passe|mets)[ -]${WHICH} (?<words>(?:à|au) .+)`, managing("change")],
  [`把?${WHICH}(?:的?时间)?(?:改到|改成|改为)(?<words>.+)`, managing("change")],
  [`reschedule\\b${WHICH}(?: for (?<words>.+))?`, managing("change")],
  [`change ${WHICH}(?:'s)? ${TIME}`, managing("change")],
  [
    `why(?: (?:did|has|is|was|does|wo)(?:n'?t| not)?)?(?: i (?:get|receive))?${WHICH}(?: not)?(?: (?:run|fire|post|arrive|work|fail|skip|sen[dt]|stop)\\w*.*)?`,
    managing("why"),
  ],
  [`(?:resend|send again)\\b${WHICH}`, managing("resend")],
  [`(?:roll ?back|undo(?: the last (?:change|edit)(?: (?:to|of))?)?)\\b${WHICH}`, managing("rollback")],
  [`revoke(?: (?:the )?(?:always[ -]allow|grants?))?(?: (?:for|of|on))?${WHICH}`, managing("revoke")],
  // "Show me the summary of #ops" asks for the summary itself.
  ["(?:show|describe)(?: me)? (?<which>[^#]*)", managing("show")],
  [
    `when(?:'s| is| does| will)(?: the| my)?(?: next)?(?: run(?: of)?)?${WHICH}(?: (?:next|run|due))*`,
    managing("show"),
  ],
  [`(?:(?:run|test|trigger|lance)\\b|运行)${WHICH}(?: (?:right )?now| again| maintenant)?`, managing("run")],
];

const COMPILED = PATTERNS.map(([pattern, make]) => ({ pattern: new RegExp(`^/?(?:${pattern})$`, "i"), make }));

/** Null for anything else, which is then a request. A `Management` is only a guess until `which` names something. */
export function readCommand(text: string): Command | null {
  if (text.length > LONGEST_COMMAND) return null;
  const words = bareWords(text);
  const setting = policyCommand(words);
  if (setting) return { kind: "policy", ...setting };
  for (const { pattern, make } of COMPILED) {
    const match = pattern.exec(words);
    if (match) return make(match.groups ?? {});
  }
  return null;
}

export function isManagement(command: Command): command is Management {
  return "which" in command;
}
