import { SECOND } from "../../core/clock.ts";
import type { MessageRef } from "../../core/places.ts";
import type { TelegramClient } from "./client.ts";

const HOLD_MS = 2 * SECOND;
const MAX_ALERT = 200;

/**
 * A press takes one answer, which stops its spinner and is the only way to tell one person something in a group.
 * So the answer is held back for a moment, in case a whisper needs it.
 */
export class Presses {
  private readonly held = new Map<string, { card?: MessageRef; timer: NodeJS.Timeout }>();

  constructor(private readonly client: TelegramClient) {}

  hold(id: string, card?: MessageRef): void {
    if (!this.held.has(id)) this.held.set(id, { card, timer: setTimeout(() => void this.answer(id), HOLD_MS) });
  }

  /** False when the words have to go some other way. */
  async alert(id: string, text: string, deadline: AbortSignal): Promise<boolean> {
    return text.length <= MAX_ALERT && this.held.has(id) && this.answer(id, text, deadline);
  }

  /** Answers every press, or those on a card that has just changed. */
  async release(changed?: MessageRef): Promise<void> {
    const due = [...this.held].filter(
      ([, { card }]) => !changed || (card?.id === changed.id && card.place.channel === changed.place.channel),
    );
    await Promise.all(due.map(([id]) => this.answer(id)));
  }

  private async answer(id: string, text?: string, deadline?: AbortSignal): Promise<boolean> {
    clearTimeout(this.held.get(id)?.timer);
    this.held.delete(id);
    const payload = { callback_query_id: id, ...(text ? { text, show_alert: true } : {}) };
    // A late answer is refused, but the press still counts.
    return this.client
      .call((api, signal) => api.answerCallbackQuery(payload, signal), deadline)
      .then(
        () => true,
        () => false,
      );
  }
}
