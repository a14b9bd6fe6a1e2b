import type { Json } from "../core/json.ts";
import { type Message, plainText } from "../core/message.ts";
import type { ChatTarget, PersonId, Place } from "../core/places.ts";
import type { Receipt } from "../core/sending.ts";
import type { DeliveryRow } from "../store/tables.ts";

export interface WebhookBody {
  text: string;
  automation: string | null;
  operationId: string;
  scheduledFor: string;
}

/** What one delivery sends, exactly as it will be sent. */
export type Payload =
  /** `paced` waits for the channel's rate limit. `late` says that it has been marked as late. */
  | { kind: "post"; to: ChatTarget; message: Message; paced?: boolean; late?: boolean }
  /** Replaces the message that the delivery `of` posted. */
  | { kind: "update"; of: string; message: Message }
  | { kind: "whisper"; place: Place; person: PersonId; message: Message; replyHandle?: string }
  /** `key` is the `Idempotency-Key`. `trusted` says that the operator wrote the URL. */
  | { kind: "webhook"; url: string; key: string; body: WebhookBody; trusted: boolean }
  | { kind: "external"; payload: Json; shown: Message };

export function payloadOf(delivery: Pick<DeliveryRow, "payload">): Payload {
  return JSON.parse(delivery.payload) as Payload;
}

export function receiptOf(delivery: Pick<DeliveryRow, "receipt">): Receipt | null {
  return delivery.receipt === null ? null : (JSON.parse(delivery.receipt) as Receipt);
}

export function payloadText(payload: Payload): string {
  if (payload.kind === "webhook") return payload.body.text;
  return plainText(payload.kind === "external" ? payload.shown : payload.message);
}
