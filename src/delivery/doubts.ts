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
import { payloadOf, payloadText } from "./payload.ts";

export const DELIVERY_ACTION = "dl";

function doubtMessage(delivery: DeliveryRow): Message {
  const action = `${DELIVERY_ACTION}:${delivery.id}:${delivery.revision}`;
  return {
    blocks: [
      text(`I cannot tell whether this reached ${delivery.target}. ${delivery.reason} Have a look, then choose.`),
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
  const next: Partial<DeliveryRow> =
    choice === "again"
      ? { state: "pending", due_at: dueNow(tx.now, true), attempts: 0, doubted: 0, settled_at: null, blame: null }
      : { state: "failed", reason: "It may or may not have arrived, and was skipped.", blame: null };
  await recordDeliveries(tx, [{ ...delivery, ...next }]);
  await audit(tx, { actor: by, event: `delivery.${choice}`, subject: id });
  tx.wake("deliveries", id);
}
