import { DAY, MINUTE } from "../../core/clock.ts";
import { newId } from "../../core/ids.ts";
import type { Mention } from "../../core/inbound.ts";
import { channelKey, type MessageRef, type Origin, type PersonId, placeKey, type Target } from "../../core/places.ts";
import { messageKey } from "../../delivery/cards.ts";
import type { Work } from "../../scheduler/definition.ts";
import type { Tx } from "../../store/store.ts";
import type { Db } from "../../store/tables.ts";
import type { Management } from "./commands.ts";

/** A request that was answered, kept so that it can be put on a schedule. */
export interface Served extends Said {
  work: Work;
  /** Null for the conversation itself. */
  target: Target | null;
  flowId: string;
  byModel: boolean;
}

export interface Said {
  text: string;
  mentions: Mention[];
}

/** What a person's next reply is the answer to. `answers` are their replies so far. */
export type Prompt =
  | ({ kind: "when"; answers: string[]; offerId?: string } & Said)
  | { kind: "zone"; said: Said; answers: string[]; offerId?: string }
  | { kind: "which"; command: Management; mentions: Mention[]; choices: string[] }
  | { kind: "new-time"; automationId: string };

type Content = Prompt | { kind: "served"; served: Served } | Transfer | Subject;

/** The automation that was last made or changed in a conversation, which is what "it" means there. */
interface Subject {
  kind: "subject";
  automationId: string;
}

export interface Transfer {
  kind: "transfer";
  automationId: string;
  version: number;
  from: PersonId;
}

const KEPT_MS = 7 * DAY;
const TRAIN_OF_THOUGHT_MS = 15 * MINUTE;

export async function remember(tx: Tx, person: PersonId, origin: Origin, content: Content): Promise<string> {
  const id = newId("q");
  const kind = ["served", "transfer", "subject"].includes(content.kind) ? content.kind : "question";
  const row = { id, person, kind, channel: channelKey(origin.place), place: placeKey(origin.place) };
  await tx.insertMany("prompts", [{ ...row, content: JSON.stringify(content), expires_at: tx.now + KEPT_MS }]);
  return id;
}

/** The latest in this thread or, in a DM, where people do not keep to threads, anywhere in it. */
function latest(db: Db, kinds: string[], origin: Origin, now: number) {
  return db
    .selectFrom("prompts")
    .select("content")
    .where("channel", "=", channelKey(origin.place))
    .where("kind", "in", kinds)
    .where("expires_at", ">", now)
    .$if(!origin.direct, (query) => query.where("place", "=", placeKey(origin.place)))
    .orderBy((eb) => eb("place", "=", placeKey(origin.place)), "desc")
    .orderBy("id", "desc")
    .limit(1);
}

export async function promptFor(db: Db, person: PersonId, origin: Origin, now: number): Promise<Prompt | null> {
  const row = await latest(db, ["question"], origin, now).where("person", "=", person).executeTakeFirst();
  return row ? (JSON.parse(row.content) as Prompt) : null;
}

export async function lastServed(db: Db, origin: Origin, now: number): Promise<Served | null> {
  const row = await latest(db, ["served"], origin, now).executeTakeFirst();
  return row ? (JSON.parse(row.content) as { served: Served }).served : null;
}

/** What was last dealt with here: an automation, or a request. In a DM that outlives its own thread only briefly. */
export async function inView(
  db: Db,
  origin: Origin,
  now: number,
): Promise<{ person: PersonId; automationId?: string; served?: Served } | null> {
  const row = await latest(db, ["subject", "served"], origin, now)
    .select(["place", "person", "expires_at"])
    .executeTakeFirst();
  if (!row) return null;
  const inItsThread = origin.place.thread !== undefined && row.place === placeKey(origin.place);
  const age = now - (row.expires_at - KEPT_MS);
  return inItsThread || age < TRAIN_OF_THOUGHT_MS
    ? { ...(JSON.parse(row.content) as Subject | { served: Served }), person: row.person }
    : null;
}

export async function clearPrompts(tx: Tx, person: PersonId, origin: Origin): Promise<void> {
  await tx.db
    .deleteFrom("prompts")
    .where("person", "=", person)
    .where("kind", "=", "question")
    .where("channel", "=", channelKey(origin.place))
    .$if(!origin.direct, (query) => query.where("place", "=", placeKey(origin.place)))
    .execute();
}

/** Removes it, so that of several presses only one gets it. */
export async function takeTransfer(tx: Tx, id: string, person: PersonId): Promise<Transfer | null> {
  const row = await tx.db
    .deleteFrom("prompts")
    .where("id", "=", id)
    .where("kind", "=", "transfer")
    .where("person", "=", person)
    .where("expires_at", ">", tx.now)
    .returning("content")
    .executeTakeFirst();
  return row ? (JSON.parse(row.content) as Transfer) : null;
}

/** True for the first press on a card, and false for every later one. */
export async function claimCard(tx: Tx, card: MessageRef, person: PersonId): Promise<boolean> {
  const row = {
    id: messageKey(card),
    person,
    kind: "pressed",
    channel: channelKey(card.place),
    place: placeKey(card.place),
  };
  return (await tx.insertMany("prompts", [{ ...row, content: "null", expires_at: tx.now + KEPT_MS }])).length > 0;
}

export async function promptedPlaces(db: Db, now: number): Promise<string[]> {
  const rows = await db
    .selectFrom("prompts")
    .select("place")
    .where("kind", "=", "question")
    .where("expires_at", ">", now)
    .execute();
  return rows.map(({ place }) => place);
}
