import { channelKey, type Origin, type PersonId, placeKey } from "../../core/places.ts";
import { foldName } from "../../core/text.ts";
import { definitionOf } from "../../scheduler/definition.ts";
import { automationsIn, automationsOwnedBy } from "../../scheduler/find.ts";
import type { AutomationRow, Db } from "../../store/tables.ts";
import { MOST_AUTOMATIONS_EACH } from "./automate.ts";
import { whenOf } from "./restatement.ts";

/** Words that say nothing about which automation is meant. */
const POINTING = new Set(
  `it that this the my one automation schedule scheduled job task of for to about in on sending posting doing
   le la les l mon ma mes ce cette ça de du d 这个 那个 它 我的 的`.split(/\s+/),
);
const MINE = /\b(?:my|me|mon|ma|mes)\b|我的/i;
const ALL =
  /^(?:everything|(?:them )?all(?: of them|(?: of)?(?: my| the)? (?:automations|jobs|schedules))?|(?:my )?automations|tout|全部|所有)$/i;

/** What people call a kind of work, besides the words of its task. */
const ALSO_CALLED: [RegExp, string][] = [
  [
    /^digest /,
    "digest summary summaries summarize summarizing summarising recap report résumé resume récap 摘要 总结 汇总",
  ],
  [/^remind /, "reminder remind reminding rappel rappeler 提醒"],
  [/^check /, "check checking monitor monitoring vérification 检查"],
  [/^say /, "message post"],
  [/^workflow /, "workflow"],
];

function wordsOf(text: string): string[] {
  return (
    foldName(text)
      .replace(/这个|那个|我的|的|提醒/g, " $& ")
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

function tellingWords(which: string): string[] {
  return wordsOf(which.replace(/(?<=ing) me\b/gi, "")).filter((word) => !POINTING.has(word));
}

function describes(words: string[], automation: AutomationRow): boolean {
  const definition = definitionOf(automation);
  const { task, plan, target } = definition;
  const kind = ALSO_CALLED.find(([pattern]) => pattern.test(plan ?? ""))?.[1] ?? "";
  // A private channel's mention comes as its id, which a digest's plan holds.
  const channels = `${plan?.startsWith("digest ") ? plan : ""} ${target.kind === "chat" ? (target.name ?? "") : ""}`;
  const when = whenOf(definition)
    .replace("every day", "daily")
    .replace(/every \w+day/, "$& weekly");
  const known = wordsOf(`${automation.name} ${task} ${kind} ${channels} ${when}`);
  return words.every((word) =>
    known.some((own) => [own, `${own}s`].includes(word) || (/\p{Script=Han}/u.test(word) && own.includes(word))),
  );
}

/** In a channel, a person's automations from DMs and other channels are named only when asked for. */
export function isPartOf(automation: AutomationRow, origin: Origin): boolean {
  return [automation.origin_channel, automation.target_channel].includes(channelKey(origin.place));
}

function narrowed(
  candidates: AutomationRow[],
  ...preferences: ((automation: AutomationRow) => boolean)[]
): AutomationRow[] {
  return preferences.reduce((left, prefer) => (left.some(prefer) ? left.filter(prefer) : left), candidates);
}

export interface Picking {
  which: string;
  person: PersonId;
  origin: Origin;
  /** The automation that the conversation is about, even if it has ended. */
  about: string | null;
}

/** The automations that a person could mean, by id, by name, by description or by where they are speaking. */
export async function candidates(db: Db, { which, person, origin, about }: Picking): Promise<AutomationRow[]> {
  const own = (automation: AutomationRow): boolean => automation.owner === person;
  // "It" under a reminder that has gone off is that reminder, and never some other automation.
  if (about && onlyPoints(which)) return db.selectFrom("automations").selectAll().where("id", "=", about).execute();
  const key = foldName(which).replace(/^["'`*]+|["'`*]+$/g, "");
  const exact = await db
    .selectFrom("automations")
    .selectAll()
    .where((eb) => eb.or([eb("id", "=", key), eb("name_key", "=", key)]))
    .where("ended_at", "is", null)
    .execute();
  if (exact.length > 0) return narrowed(exact, own, (automation) => isPartOf(automation, origin));

  const near = [
    ...(await automationsOwnedBy(db, person, MOST_AUTOMATIONS_EACH)),
    ...(MINE.test(which) ? [] : await automationsIn(db, origin.place, MOST_AUTOMATIONS_EACH)),
  ];
  const words = tellingWords(which);
  const described = [...new Map(near.map((automation) => [automation.id, automation])).values()].filter((automation) =>
    describes(words, automation),
  );
  const setUpHere = (automation: AutomationRow): boolean => {
    const place = definitionOf(automation).origin?.place;
    return place?.thread !== undefined && placeKey(place) === placeKey(origin.place);
  };
  // In a DM the last subject is too loose a tie to choose between two that both fit a description.
  return narrowed(described, ({ id }) => id === about && !origin.direct, setUpHere, own);
}

/** "It" and "the next one" mean an automation whatever else is set up; other words may be a request for the model. */
export function onlyPoints(which: string): boolean {
  return tellingWords(which).length === 0;
}

export function meansAll(which: string): boolean {
  return ALL.test(which);
}

const POSITIONS = ["first", "second", "third", "fourth", "fifth"];

/** The choice that "2", "the second one" or, of a single one, "yes" stands for. */
export function choiceAt(answer: string, choices: string[]): string | undefined {
  const [word = "", ...more] = tellingWords(answer);
  if (more.length > 0) return undefined;
  if (word === "last" || (choices.length === 1 && /^(?:yes|yep|yeah|oui|是)$/.test(word))) return choices.at(-1);
  return choices[/^\d+$/.test(word) ? Number(word) - 1 : POSITIONS.indexOf(word)];
}

/** The person's latest automation that fits the words and has left the list, such as a reminder that has gone off. */
export async function lastEnded(db: Db, which: string, person: PersonId): Promise<AutomationRow[]> {
  const ended = await db
    .selectFrom("automations")
    .selectAll()
    .where("owner", "=", person)
    .where("ended_as", "in", ["finished", "removed"])
    .orderBy("ended_at", "desc")
    .limit(MOST_AUTOMATIONS_EACH)
    .execute();
  const words = tellingWords(which);
  return ended.filter((automation) => describes(words, automation)).slice(0, 1);
}
