import type { Access } from "../core/access.ts";
import { UserError } from "../core/errors.ts";
import type { InboundClick, InboundMessage } from "../core/inbound.ts";
import { type Form, say } from "../core/message.ts";
import { placeKey } from "../core/places.ts";
import { reply } from "../delivery/outbox.ts";
import type { Tx } from "../store/store.ts";
import type { Db } from "../store/tables.ts";
import { openCheckpoints } from "./checkpoints.ts";
import { type Decision, decide } from "./decide.ts";

const VERBS = new Map<string, Decision>([
  ["approve", { kind: "approved" }],
  ["reject", { kind: "rejected" }],
  ["cancel", { kind: "cancelled" }],
  ["again", { kind: "again" }],
  ["skip", { kind: "skip" }],
]);

/** A press on a checkpoint's card. A `UserError` goes to the presser alone. */
export async function answerByClick(tx: Tx, access: Access, click: InboundClick): Promise<void> {
  const [, checkpoint = "", verb = ""] = click.action.split(":");
  const decision = VERBS.get(verb);
  if (!decision) throw new UserError("That button no longer does anything.");
  await decide(tx, access, { checkpoint, by: click.person, decision });
}

/** True when the message was meant for a checkpoint, whether or not it answered it. */
export async function answerByReply(tx: Tx, access: Access, message: InboundMessage): Promise<boolean> {
  const open = (await openCheckpoints(tx.db)).find(({ place }) => place === placeKey(message.origin.place));
  const decision = VERBS.get(message.text.trim().toLowerCase());
  if (!open || !decision) return false;
  try {
    await decide(tx, access, { checkpoint: open.id, by: message.person, decision });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    await reply(tx, message.origin.place, say(error.message));
  }
  return true;
}

/** The form behind a card's button, if the presser may answer. */
export async function checkpointForm(_db: Db, _access: Access, _click: InboundClick): Promise<Form | null> {
  return null;
}
