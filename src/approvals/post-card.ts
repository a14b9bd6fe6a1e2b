import { sql } from "kysely";
import type { Access } from "../core/access.ts";
import { type Message, note, plainText, type Span, say } from "../core/message.ts";
import { type ChatTarget, OPERATOR, type PersonId, type Place, platformOf } from "../core/places.ts";
import { addressedTo, notify } from "../delivery/notices.ts";
import { post, replaceMessage, reply } from "../delivery/outbox.ts";
import { payloadOf } from "../delivery/payload.ts";
import type { FlowFacts } from "../flows/run.ts";
import type { Tx } from "../store/store.ts";
import type { CheckpointRow, Db, DeliveryRow } from "../store/tables.ts";
import { checkpointCard, questionOf } from "./card.ts";

/** A literal, so that both databases use the index on cards. */
export const CARD_ROLE = sql.lit<"card">("card");

/** The people in chat whose answer a checkpoint waits for. There may be none. */
export function awaitedPeople(access: Access, checkpoint: CheckpointRow): PersonId[] {
  const { approvers = [], notRequester } = questionOf(checkpoint);
  const eligible = (person: PersonId): boolean =>
    platformOf(person) !== null && !(notRequester && person === checkpoint.owner);
  const first = (approvers.length > 0 ? approvers : [checkpoint.owner]).filter(eligible);
  return first.length > 0 ? first : access.admins.filter(eligible);
}

/** The conversation in which a flow asks, unless that would show something private or reach nobody who may answer. */
export function askingPlace(flow: FlowFacts, checkpoint: Pick<CheckpointRow, "question">): Place | null {
  const { confidential } = questionOf(checkpoint);
  return flow.origin && (flow.origin.direct || !confidential) ? flow.origin.place : null;
}

/** Posts a copy of the card. Every copy takes answers, and every copy is updated with the decision. */
export function postCard(tx: Tx, checkpoint: CheckpointRow, to: ChatTarget, mention: PersonId[] = []): Promise<void> {
  const card = mention.reduceRight((message, person) => addressedTo(person, message), checkpointCard(checkpoint));
  return post(tx, to, card, { role: "card", ...belongingTo(checkpoint) });
}

/** Says something about a checkpoint. A reply to it counts as a reply to the card. */
export function postAbout(tx: Tx, checkpoint: CheckpointRow, to: ChatTarget, message: Message): Promise<void> {
  return post(tx, to, message, { role: "reply", ...belongingTo(checkpoint) });
}

function belongingTo({ id, flow_id, owner }: CheckpointRow): Pick<DeliveryRow, "flow_id" | "checkpoint_id" | "owner"> {
  return { flow_id, checkpoint_id: id, owner };
}

export async function postFirstCards(
  tx: Tx,
  access: Access,
  flow: FlowFacts,
  checkpoint: CheckpointRow,
): Promise<void> {
  const { approvers = [], notRequester } = questionOf(checkpoint);
  const forOthers = approvers.length > 0 || notRequester === true;
  // A flow run from the command line is answered there.
  if (flow.cause === "command" && !flow.origin && !forOthers) return;
  const place = askingPlace(flow, checkpoint);
  const people = awaitedPeople(access, checkpoint);
  const present = (person: PersonId): boolean =>
    place !== null && (flow.origin?.direct ? person === flow.owner : platformOf(person) === place.platform);
  const absent = place && !forOthers ? [] : people.filter((person) => !present(person));

  if (place) {
    // Nobody is watching when a scheduled run asks.
    const called = !flow.origin?.direct && (forOthers || flow.cause === "slot");
    await postCard(tx, checkpoint, { kind: "chat", place }, called ? people.filter(present) : []);
  }
  if (!place && flow.origin && flow.cause !== "slot" && absent.length > 0) {
    await reply(tx, flow.origin.place, say("That draws on a private conversation, so I have asked about it by DM."));
  }
  for (const person of absent) await postCard(tx, checkpoint, { kind: "dm", person });
  const reachesSomeone = people.length > 0 || (place && (!flow.origin?.direct || flow.owner === OPERATOR));
  if (!reachesSomeone && flow.cause !== "command")
    await reportUnseen(tx, access, checkpoint, "Nobody in chat can answer it.");
}

export function reportUnseen(tx: Tx, access: Access, checkpoint: CheckpointRow, cause: string): Promise<void> {
  const message = say(
    `${questionOf(checkpoint).askedBy ?? "A run"} is waiting for an answer. ${cause} The operator can see it with `,
    { code: `reprise approvals show ${checkpoint.code}` },
    ".",
  );
  return notify(tx, access, { owner: checkpoint.owner, subject: checkpoint.flow_id, message, place: null });
}

/** Every part of every copy of its card, or of the effect that it approved. Oldest first. */
export function deliveriesOf(db: Db, checkpoint: CheckpointRow, role: "card" | "effect"): Promise<DeliveryRow[]> {
  return db
    .selectFrom("deliveries")
    .selectAll()
    .where("flow_id", "=", checkpoint.flow_id)
    .where("checkpoint_id", "=", checkpoint.id)
    .where("role", "=", role)
    .orderBy("id")
    .execute();
}

/** The last part of each copy, which has the buttons. */
export async function cardEnds(db: Db, checkpoint: CheckpointRow): Promise<{ card: DeliveryRow; message: Message }[]> {
  const hasButtons = Boolean(checkpointCard(checkpoint).buttons?.length);
  return (await deliveriesOf(db, checkpoint, "card")).flatMap((card) => {
    const payload = payloadOf(card);
    if (payload.kind !== "post") return [];
    const { message } = payload;
    const last = hasButtons ? message.buttons?.length : plainText(message).includes(checkpoint.code);
    return last ? [{ card, message }] : [];
  });
}

/** Takes the buttons off every copy, and says what came of them. */
export async function updateCards(tx: Tx, checkpoint: CheckpointRow, ending: Span[]): Promise<void> {
  for (const { card, message } of await cardEnds(tx.db, checkpoint)) {
    if (card.state !== "failed") await replaceMessage(tx, card, { blocks: [...message.blocks, note(...ending)] });
  }
}
