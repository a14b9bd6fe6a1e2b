import { channelKey, type Origin, type PersonId, placeKey } from "../../core/places.ts";
import { foldName } from "../../core/text.ts";
import { definitionOf } from "../../scheduler/definition.ts";
import { automationsIn, automationsOwnedBy } from "../../scheduler/find.ts";
import type { AutomationRow, Db } from "../../store/tables.ts";
import { MOST_AUTOMATIONS_EACH } from "./automate.ts";

const POINTING = new Set(
  "it that this the my one automation schedule job of for a an le la les l mon ma ce ça 这个 它 我的".split(" "),
);

/** What people call a kind of work, besides the words of its task. */
const ALSO_CALLED: [RegExp, string][] = [
  [/^digest /, "digest summary recap report"],
  [/^remind /, "reminder rappel 提醒"],
  [/^check /, "check monitor"],
  [/^workflow /, "workflow"],
];

function wordsOf(text: string): string[] {
  return foldName(text).match(/[\p{L}\p{N}]+/gu) ?? [];
}

function describes(words: string[], automation: AutomationRow): boolean {
  const { task, plan } = definitionOf(automation);
  const kind = ALSO_CALLED.find(([pattern]) => pattern.test(plan ?? ""))?.[1] ?? "";
  const known = wordsOf(`${automation.name} ${task} ${kind}`);
  return words.every((word) =>
    known.some((own) => own === word || (/\p{Script=Han}/u.test(word) && own.includes(word))),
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
  /** The automation whose message is being replied to. */
  under: string | null;
}

/** The automations that a person could mean, by id, by name, by description or by where they are speaking. */
export async function candidates(db: Db, { which, person, origin, under }: Picking): Promise<AutomationRow[]> {
  const own = (automation: AutomationRow): boolean => automation.owner === person;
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
    ...(await automationsIn(db, origin.place, MOST_AUTOMATIONS_EACH)),
  ];
  const words = wordsOf(which).filter((word) => !POINTING.has(word));
  const described = [...new Map(near.map((automation) => [automation.id, automation])).values()].filter((automation) =>
    describes(words, automation),
  );
  const setUpHere = (automation: AutomationRow): boolean => {
    const place = definitionOf(automation).origin?.place;
    return place?.thread !== undefined && placeKey(place) === placeKey(origin.place);
  };
  return narrowed(described, ({ id }) => id === under, setUpHere, own);
}

/** "It" and "the next one" mean an automation whatever else is set up; other words may be a request for the model. */
export function onlyPoints(which: string): boolean {
  return wordsOf(which).every((word) => POINTING.has(word));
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
  const words = wordsOf(which).filter((word) => !POINTING.has(word));
  return ended.filter((automation) => describes(words, automation)).slice(0, 1);
}
