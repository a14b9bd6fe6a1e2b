import { CHECKPOINT_ACTION } from "../approvals/card.ts";
import { answerByClick, answerByReply } from "../approvals/chat.ts";
import type { Access } from "../core/access.ts";
import type { Inbound, InboundClick, InboundMessage, InboundMove } from "../core/inbound.ts";
import { FORM_ACTION, type Message, named } from "../core/message.ts";
import { closePressedCard } from "../delivery/cards.ts";
import { DELIVERY_ACTION, settleDelivery } from "../delivery/doubts.ts";
import { reply, whisper } from "../delivery/outbox.ts";
import type { Tx } from "../store/store.ts";
import { refuse } from "./admission.ts";

export type PersonEvent = Exclude<Inbound, InboundMove>;

export function answer(tx: Tx, event: PersonEvent, message: Message): Promise<void> {
  return event.kind === "click" ? whisper(tx, event, message) : reply(tx, event.origin.place, message);
}

export async function routeStranger(tx: Tx, event: PersonEvent): Promise<void> {
  if (event.kind === "message" && !event.addressed) return;
  const refusal = await refuse(tx, event.person);
  if (refusal) await answer(tx, event, refusal);
}

async function routeClick(tx: Tx, access: Access, click: InboundClick): Promise<void> {
  const [kind, id = "", revision, choice] = click.action.replace(FORM_ACTION, "").split(":");
  if (kind === CHECKPOINT_ACTION) return answerByClick(tx, access, click);
  if (kind !== DELIVERY_ACTION) return;
  const again = choice === "again";
  await settleDelivery(tx, access, {
    id,
    by: click.person,
    choice: again ? "again" : "skip",
    revision: Number(revision),
  });
  await closePressedCard(tx, click.card, [again ? "Sent again by " : "Skipped by ", named(click.person), "."]);
}

async function routeMessage(tx: Tx, access: Access, message: InboundMessage): Promise<void> {
  await answerByReply(tx, access, message);
}

/** Answers and clicks take effect here, so they never wait behind a turn. */
export async function route(tx: Tx, access: Access, event: Inbound): Promise<void> {
  if (event.kind === "click") await routeClick(tx, access, event);
  if (event.kind === "message") await routeMessage(tx, access, event);
}
