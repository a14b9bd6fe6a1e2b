import type { Policy } from "../../scheduler/definition.ts";
import { policyCommand } from "./policy.ts";

/** Something to do to one automation. `which` is how the person named it, and may be empty or "it". */
export type Management = { which: string } & (
  | { kind: "pause" | "resume" | "delete" | "run" | "skip" | "show" | "why" | "resend" | "rollback" | "revoke" }
  | { kind: "pause-until" | "change"; words: string }
  | { kind: "give"; to: string }
  | { kind: "policy"; policy: Policy }
);

export type Command =
  | {
      kind: "help" | "list" | "here" | "waiting" | "status" | "grants" | "forget" | "stop" | "new" | "reset" | "thanks";
    }
  | { kind: "offers"; on: boolean }
  | { kind: "zone"; words: string }
  | Management;

/** No command is longer, so longer text is never matched against the patterns. */
const LONGEST_COMMAND = 400;

const POLITE_START =
  /^(?:(?:hey|hi|hello|ok|okay|please|pls|(?:can|could|would|will) you|peux-tu|pouvez-vous)[\s,]+|请|帮我|麻烦)+/i;
const POLITE_END = /[\s,]+(?:please|pls|thanks|thank you|merci|stp|svp|s'il (?:te|vous) pla[iî]t)$/i;

export function withoutPoliteness(text: string): string {
  return text.trim().replace(POLITE_START, "");
}

/** Without politeness, end punctuation and typographic quotes. */
export function bareWords(text: string): string {
  const trimmed = (words: string): string => words.replace(/(?<![\s.!?。！？])[\s.!?。！？]+$/, "");
  const plain = text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ").trim();
  return trimmed(trimmed(withoutPoliteness(plain)).replace(POLITE_END, ""));
}

const THINGS = "(?:automations?|schedules?|reminders?|jobs?|automatisations?|rappels?)";

const SIMPLE: [Command["kind"], string][] = [
  ["help", "|help(?: me)?|start|hi|hello|hey|what can you do|commands|aide|bonjour|帮助|你好"],
  [
    "here",
    `what(?:'s| is)? (?:runs|running|scheduled) (?:here|in (?:this|the) (?:channel|group|chat))|(?:list|show)(?: the| all)?(?: ${THINGS})? (?:here|in this channel)`,
  ],
  [
    "list",
    `(?:list|ls|liste)(?: all)?|(?:(?:list|show(?: me)?|what are|liste|montre) )?(?:all )?(?:my |the |mes )?${THINGS}|what (?:do i have|have i|is|did i) schedul\\w+|what ${THINGS} do i have|(?:列出|查看)?(?:我的)?(?:自动化|定时任务|提醒)(?:列表)?|列表`,
  ],
  ["waiting", "waiting|pending|approvals|what(?:'s| is)? wait(?:s|ing)(?: (?:for|on) me)?"],
  [
    "status",
    "status|progress|any (?:update|news)s?|(?:is it|are you) (?:done|still (?:running|working))(?: yet)?|statut|状态|进度",
  ],
  ["grants", "(?:(?:list|show) )?(?:my )?(?:grants|always[ -]allow(?:s|ed)?)|what(?:'s| is) always allowed"],
  ["forget", "forget(?: about)? me|(?:forget|erase|delete) my (?:history|requests|data)|oublie-moi|忘记我|忘了我"],
  ["stop", "stop|abort|cancel|never ?mind|arrête|停止|取消"],
  ["new", "new(?: session| conversation| chat)?"],
  ["reset", "reset(?: session| conversation)?|start over"],
  ["thanks", "thanks(?: a lot)?|thank you|thx|ty|cheers|great|nice|cool|ok|okay|perfect|merci|谢谢|👍"],
];

const OFFERS = "(?:offers?|offering|suggestions?|suggesting)(?: here| (?:in|for) this channel)?";
const WHICH = "(?<which>.*?)";
const TIME = "(?:time|schedule)";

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
  [`skip (?:the )?next(?: one| run| time)?(?: (?:of|for))?${WHICH}|跳过下一?次`, managing("skip")],
  [`skip ${WHICH}(?: once|(?:'s)? next (?:run|time))?`, managing("skip")],
  [
    `(?:pause|snooze|stop|disable|suspend)${WHICH} (?<words>(?:until|till|til|for|through|jusqu'(?:à|au)) .+)`,
    managing("pause-until"),
  ],
  [`(?:(?:pause|disable|suspend|stop|(?:turn|switch) off|mets? en pause)\\b|暂停)${WHICH}`, managing("pause")],
  [`(?:(?:resume|unpause|enable|(?:turn|switch) on|reprends?)\\b|恢复)${WHICH}`, managing("resume")],
  [`(?:(?:delete|remove|cancel|unschedule|supprime|annule)\\b|删除)${WHICH}`, managing("delete")],
  [`(?:give|hand|transfer|reassign)${WHICH}(?: over)? to (?<to>\\S.*)`, managing("give")],
  [
    `(?:change|set|move|update) (?:the |its )?${TIME}(?: (?:of|for) ${WHICH})?(?: to (?<words>.+))?`,
    managing("change"),
  ],
  [`(?:change|set|move|reschedule|edit|update) ${WHICH}(?:(?:'s)? ${TIME})?(?: to|:) (?<words>.+)`, managing("change")],
  [`(?:reschedule ${WHICH})`, managing("change")],
  [`change ${WHICH}(?:'s)? ${TIME}`, managing("change")],
  [
    `why(?: (?:did|has|is|was|does|wo)(?:n'?t| not)?)?(?: i (?:get|receive))?${WHICH}(?: not)?(?: (?:run|fire|post|arrive|work|fail|skip|sen[dt]|stop)\\w*.*)?`,
    managing("why"),
  ],
  [`(?:resend|send again)\\b${WHICH}`, managing("resend")],
  [`(?:roll ?back|undo(?: the last (?:change|edit)(?: (?:to|of))?)?)\\b${WHICH}`, managing("rollback")],
  [`revoke(?: (?:the )?(?:always[ -]allow|grants?))?(?: (?:for|of|on))?${WHICH}`, managing("revoke")],
  [`(?:show|describe)(?: me)? ${WHICH}`, managing("show")],
  [`(?:run|test|trigger)\\b${WHICH}(?: (?:right )?now| again)?`, managing("run")],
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
