import type { Access } from "../core/access.ts";
import type { Span } from "../core/message.ts";
import { channelKey, type MessageRef, placeKey, placeOfKey, topLevel } from "../core/places.ts";
import { deliveryOfMessage } from "../delivery/cards.ts";
import { recordDeliveries } from "../delivery/claims.ts";
import { delivered } from "../delivery/next-state.ts";
import { receiptOf } from "../delivery/payload.ts";
import type { Tx } from "../store/store.ts";
import type { CheckpointRow, DeliveryRow } from "../store/tables.ts";
import { cardEnding } from "./card.ts";
import { checkpointWithId } from "./checkpoints.ts";
import { awaitedPeople, cardEnds, deliveriesOf, postCard, reportUnseen, updateCards } from "./post-card.ts";

/** A press proves that a card in doubt arrived, so it can be updated and is not sent again. */
export async function confirmArrival(
  tx: Tx,
  checkpoint: CheckpointRow,
  pressed: MessageRef,
  action: string,
): Promise<void> {
  if (await deliveryOfMessage(tx.db, pressed)) return;
  const unconfirmed = (await cardEnds(tx.db, checkpoint)).flatMap(({ card, message }) =>
    card.first_tried_at !== null && card.receipt === null && message.buttons?.some((button) => button.action === action)
      ? [card]
      : [],
  );
  const here = [placeKey(pressed.place), placeKey(topLevel(pressed.place))];
  const direct = unconfirmed.filter(({ target }) => target.startsWith("dm:"));
  const card = unconfirmed.find(({ target }) => here.includes(target)) ?? (direct.length === 1 ? direct[0] : undefined);
  if (card)
    await recordDeliveries(tx, [delivered(card, { target: channelKey(pressed.place), message: pressed }, tx.now)]);
}

function resultOf(parts: DeliveryRow[]): Span[] | null {
  const troubled = parts.find((part) => part.settled_at !== null && part.state !== "delivered");
  if (troubled)
    return [
      troubled.state === "failed" ? ", but sending it failed. " : ", but it may not have arrived. ",
      troubled.reason ?? "",
    ];
  if (!parts[0] || parts.some((part) => part.state !== "delivered")) return null;
  const link = receiptOf(parts[0])?.link;
  return link ? [", and sent: ", { link, label: "view it" }, "."] : [", and sent."];
}

async function reportDelivery(tx: Tx, checkpoint: CheckpointRow): Promise<void> {
  const result = resultOf(await deliveriesOf(tx.db, checkpoint, "effect"));
  if (result) await updateCards(tx, checkpoint, cardEnding(checkpoint, result));
}

/** A card that its conversation refused goes by DM instead. When that fails too, the owner and `status` are told. */
async function rerouteCard(tx: Tx, access: Access, checkpoint: CheckpointRow, card: DeliveryRow): Promise<void> {
  const cards = await deliveriesOf(tx.db, checkpoint, "card");
  if (cards.some((part) => part.target === card.target && part.id < card.id && part.state === "failed")) return;
  const untried = awaitedPeople(access, checkpoint).filter(
    (person) => !cards.some(({ target }) => target === `dm:${person}`),
  );
  for (const person of untried) await postCard(tx, checkpoint, { kind: "dm", person });
  if (untried.length === 0)
    await reportUnseen(tx, access, checkpoint, `Its card did not reach ${card.target}. ${card.reason}`);
}

/** Catching up after downtime looks in the places of open checkpoints, and a DM's place is known only once it is sent. */
async function notePlace(tx: Tx, checkpoint: CheckpointRow, card: DeliveryRow): Promise<void> {
  const target = receiptOf(card)?.target;
  if (checkpoint.place !== null || !target) return;
  await tx.updateMany("checkpoints", [{ where: { id: checkpoint.id }, set: { place: placeKey(placeOfKey(target)) } }]);
}

/** Keeps cards true as their own deliveries, and those that they approved, settle. */
export async function followUpCards(tx: Tx, access: Access, settled: DeliveryRow[]): Promise<void> {
  for (const delivery of settled) {
    const { checkpoint_id, role, state } = delivery;
    const checkpoint = checkpoint_id && role !== "reply" ? await checkpointWithId(tx.db, checkpoint_id) : undefined;
    if (!checkpoint) continue;
    if (role === "effect") await reportDelivery(tx, checkpoint);
    else if (checkpoint.state !== "open") continue;
    else if (state === "delivered") await notePlace(tx, checkpoint, delivery);
    else await rerouteCard(tx, access, checkpoint, delivery);
  }
}
