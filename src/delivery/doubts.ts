import { type Access, mayManage } from "../core/access.ts";
import { Forbidden, NotFound, UserError } from "../core/errors.ts";
import { type Message, quote, text } from "../core/message.ts";
import type { PersonId } from "../core/places.ts";
import { shorten } from "../core/text.ts";
import { audit } from "../store/audit.ts";
import { dueNow } from "../store/leases.ts";
import type { Tx } from "../store/store.ts";
import type { DeliveryRow } from "../store/tables.ts";
import { recordDeliveries } from "./claims.ts";
import { notify } from "./notices.ts";
import { deliveryRow, enqueue } from "./outbox.ts";
import { payloadOf, payloadText } from "./payload.ts";
import { shownUrl } from "./webhook-secrets.ts";

export const DELIVERY_ACTION = "dl";

function doubtMessage(delivery: DeliveryRow): Message {
  const action = `${DELIVERY_ACTION}:${delivery.id}:${delivery.revision}`;
  return {
    blocks: [
      text(
        `I cannot tell whether this reached ${shownUrl(delivery.target)}. ${delivery.reason} Have a look, then choose.`,
      ),
      quote(shorten(payloadText(payloadOf(delivery)), 300)),
    ],
    buttons: [
      { label: "Run again", action: `${action}:again` },
      { label: "Skip", action: `${action}:skip` },
    ],
  };
}

/** Asks owners about deliveries that nothing could settle. A notice in doubt raises no further notice. */
export async function askAboutDoubts(tx: Tx, access: Access, settled: DeliveryRow[]): Promise<void> {
  for (const delivery of settled) {
    if (delivery.state !== "unknown" || delivery.role !== "effect" || delivery.owner === null) continue;
    await notify(tx, access, {
      owner: delivery.owner,
      subject: delivery.id,
      message: doubtMessage(delivery),
      place: null,
    });
  }
}

export interface DeliveryChoice {
  id: string;
  by: PersonId;
  choice: "again" | "skip";
  /** The revision that the person was looking at. */
  revision?: number;
}

/** A person's word on a failed or unknown delivery. Sending again does not redo the work. */
export async function settleDelivery(
  tx: Tx,
  access: Access,
  { id, by, choice, revision }: DeliveryChoice,
): Promise<void> {
  const delivery = await tx.db
    .selectFrom("deliveries")
    .selectAll()
    .where("id", "=", id)
    .modifyEnd(tx.forUpdate)
    .executeTakeFirst();
  if (!delivery) throw new NotFound(`There is no delivery ${id}.`);
  if (!mayManage(access, by, delivery.owner ?? "")) throw new Forbidden("Only its owner or an admin can decide that.");
  if (delivery.state === "delivered") throw new UserError("That has been delivered, so nothing was sent again.");
  if (delivery.settled_at === null || (revision ?? delivery.revision) !== delivery.revision) {
    throw new UserError("That was already decided, so nothing changed.");
  }
  const reason = "It may or may not have arrived, and was skipped.";
  if (choice === "again") await requeue(tx, [delivery]);
  else await recordDeliveries(tx, [{ ...delivery, state: "failed", reason, blame: null }]);
  await audit(tx, { actor: by, event: `delivery.${choice}`, subject: id });
}

/** It counts as made now, since a person wants it however old it is. */
async function requeue(tx: Tx, deliveries: DeliveryRow[]): Promise<void> {
  const fresh = { attempts: 0, doubted: 0, settled_at: null, blame: null, first_tried_at: null } as const;
  const owed = { ...fresh, state: "pending", due_at: dueNow(tx.now, true), created_at: tx.now } as const;
  await tx.updateMany(
    "deliveries",
    deliveries.map(({ id, revision }) => ({ where: { id }, set: { ...owed, revision: revision + 1 } })),
  );
  if (deliveries[0]) tx.wake("deliveries", deliveries[0].id);
}

/** Sends the parts of a flow's result that did not arrive. If all did, it sends a copy. */
export async function resendDeliveries(tx: Tx, flowId: string, by: PersonId): Promise<void> {
  const effects = await tx.db
    .selectFrom("deliveries")
    .selectAll()
    .where("flow_id", "=", flowId)
    .where("role", "=", "effect")
    .orderBy("id")
    .modifyEnd(tx.forUpdate)
    .execute();
  if (effects.some((effect) => effect.settled_at === null)) throw new UserError("That result is still being sent.");
  const missing = effects.filter((effect) => effect.state !== "delivered");
  if (missing.length > 0) await requeue(tx, missing);
  else {
    // Only the result itself: a mail or a post along the way was approved for one sending.
    const result = effects.filter(({ target, checkpoint_id }) => target === effects.at(-1)?.target && !checkpoint_id);
    if (result.length === 0)
      throw new UserError("That was approved for one sending, and it arrived; run it again instead.");
    const purpose = { role: "reply", flow_id: flowId, automation_id: result[0]?.automation_id } as const;
    await enqueue(
      tx,
      result.map((part) => deliveryRow(tx.now, part, payloadOf(part), purpose)),
    );
  }
  await audit(tx, { actor: by, event: "delivery.again", subject: flowId });
}
