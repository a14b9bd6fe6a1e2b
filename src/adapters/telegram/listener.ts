import { timingSafeEqual } from "node:crypto";
import { MINUTE, SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import { sha256 } from "../../core/json.ts";
import type { AdapterHost } from "../adapter.ts";
import { backoffMs, pause } from "../backoff.ts";
import { CallFailed, failedWith } from "../refusal.ts";
import { Outpolled, type TelegramClient } from "./client.ts";
import type { Inbox } from "./inbox.ts";
import type { Settings } from "./settings.ts";
import { UPDATE_KINDS } from "./updates.ts";
import { COMMANDS } from "./words.ts";

const POLL_SECONDS = 25;
/** Keeps the loop from spinning on a server that answers an empty poll at once. */
const IDLE_MS = 100;

/** Receives updates by long polling or by webhook. Either way Telegram hears "ok" only once an update is stored. */
export class Listener {
  private running?: { stop: AbortController; done: Promise<void> };
  /** Never kept for long: after a quiet week ids restart at random, and an old offset would discard new updates. */
  private offset?: number;

  constructor(
    private readonly host: AdapterHost,
    private readonly client: TelegramClient,
    private readonly inbox: Inbox,
    private readonly webhook: Settings["webhook"],
  ) {}

  start(): void {
    if (this.running) return;
    this.offset = undefined;
    const stop = new AbortController();
    this.running = { stop, done: this.run(stop.signal) };
    this.client
      .call((api, signal) => api.setMyCommands({ commands: COMMANDS }, signal))
      .catch((error) => this.host.log.warn({ cause: messageOf(error) }, "Could not set Telegram's command menu"));
  }

  async stop(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    running?.stop.abort();
    await running?.done;
  }

  async handle(request: Request): Promise<Response> {
    const given = sha256(request.headers.get("x-telegram-bot-api-secret-token") ?? "");
    if (!this.webhook || !timingSafeEqual(Buffer.from(given), Buffer.from(sha256(this.webhook.secret)))) {
      return new Response("Wrong secret token.", { status: 401 });
    }
    const update: unknown = await request.json().catch(() => undefined);
    if (update === undefined) return new Response("The body is not JSON.", { status: 400 });
    try {
      await this.inbox.take(update);
      return new Response();
    } catch (error) {
      this.host.log.error({ cause: messageOf(error) }, "Could not store a Telegram update");
      return new Response("Not stored.", { status: 500 });
    }
  }

  private async run(stop: AbortSignal): Promise<void> {
    let failures = 0;
    let well = false;
    let contestedUntil = 0;
    while (!stop.aborted) {
      try {
        if (this.webhook) await this.register(this.webhook, stop);
        // The first poll does not wait, so that a recovery shows at once.
        else await this.poll(well ? POLL_SECONDS : 0, stop);
        // Two pollers win by turns, so one good poll does not show that the other has gone.
        if (this.host.clock.now() >= contestedUntil) this.host.report(null);
        well = true;
        failures = 0;
        // Setting it again is how a revoked token, or a webhook that something else removed, comes to light.
        if (this.webhook) await pause(MINUTE, stop);
      } catch (error) {
        if (stop.aborted) return;
        well = false;
        if (error instanceof Outpolled) contestedUntil = this.host.clock.now() + MINUTE;
        this.host.report(messageOf(error));
        const asked = error instanceof CallFailed && error.failure.kind === "retryable" && error.failure.retryAfterMs;
        await pause(asked || backoffMs(++failures), stop);
      }
    }
  }

  private async register({ url, secret }: NonNullable<Settings["webhook"]>, stop: AbortSignal): Promise<void> {
    // One connection keeps a chat's updates in order.
    const payload = { url, secret_token: secret, allowed_updates: UPDATE_KINDS, max_connections: 1 };
    await this.callUntil(stop, (deadline) =>
      this.client.call((api, signal) => api.setWebhook(payload, signal), deadline),
    );
  }

  private async poll(seconds: number, stop: AbortSignal): Promise<void> {
    const payload = { offset: this.offset, timeout: seconds, allowed_updates: UPDATE_KINDS };
    const updates = await this.callUntil(stop, (deadline) =>
      this.client.call((api, signal) => api.getUpdates(payload, signal), deadline),
    ).catch(async (error: unknown) => {
      // A webhook left from an earlier set-up blocks polling. Its pending updates are kept.
      if (failedWith(error, 409)) await this.client.call((api, signal) => api.deleteWebhook({}, signal));
      throw error;
    });
    for (const update of updates) {
      await this.inbox.take(update);
      // The next poll's offset is the confirmation.
      this.offset = update.update_id + 1;
    }
    if (updates.length > 0) return;
    this.offset = undefined;
    await pause(IDLE_MS, stop);
  }

  /** `AbortSignal.any` would do, but on Node 20 it keeps every signal made from a long-lived one. */
  private async callUntil<T>(stop: AbortSignal, call: (deadline: AbortSignal) => Promise<T>): Promise<T> {
    const deadline = new AbortController();
    const abort = (): void => deadline.abort();
    const timer = setTimeout(abort, (POLL_SECONDS + 10) * SECOND);
    stop.addEventListener("abort", abort);
    try {
      return await call(deadline.signal);
    } finally {
      clearTimeout(timer);
      stop.removeEventListener("abort", abort);
    }
  }
}
