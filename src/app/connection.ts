import type { ChatAdapter } from "../adapters/adapter.ts";
import { MINUTE, SECOND } from "../core/clock.ts";
import { messageOf, UserError } from "../core/errors.ts";
import type { Platform } from "../core/places.ts";
import type { Duty } from "../queue/sweep.ts";
import { holdLease, LEASE_MS, releaseLease } from "../store/leases.ts";
import type { App } from "./create-app.ts";

/** Keeps one platform's inbound connection up. Where only one process may listen, a lease says which. */
export class Connection implements Duty {
  readonly name: string;
  readonly everyMs = 2 * SECOND;
  /** Set while the platform refuses the credentials. */
  refusal: UserError | null = null;
  private listening: { wanted: AbortController; attempt: Promise<void> } | null = null;
  private heldUntil = 0;
  private failures = 0;
  private retryAt = 0;

  constructor(
    private readonly app: App,
    readonly platform: Platform,
  ) {
    this.name = `connection:${platform}`;
  }

  async round(): Promise<null> {
    const adapter = await this.app.platforms.adapter(this.platform);
    if (adapter.exclusive && !(await this.holdsLease())) await this.letGo();
    else if (!this.listening && performance.now() >= this.retryAt) {
      const wanted = new AbortController();
      // Not awaited: the lease has to be renewed while a slow platform connects.
      this.listening = { wanted, attempt: this.listen(adapter, wanted.signal) };
    }
    return null;
  }

  /** Resolves when the attempt to connect that is under way has succeeded or failed. */
  async attempted(): Promise<void> {
    await this.listening?.attempt;
  }

  async stop(): Promise<void> {
    await this.letGo();
    await this.app.store.write((tx) => releaseLease(tx, this.name, this.app.processId));
  }

  private async holdsLease(): Promise<boolean> {
    const { store, processId } = this.app;
    const asked = store.clock.now();
    const held = await store.write((tx) => holdLease(tx, this.name, processId)).catch(() => null);
    if (held) this.heldUntil = asked + LEASE_MS;
    return held ?? store.clock.now() < this.heldUntil;
  }

  private async letGo(): Promise<void> {
    const { listening } = this;
    this.listening = null;
    listening?.wanted.abort();
    if (listening) await (await this.app.platforms.adapter(this.platform)).stopListening();
    this.app.connections.delete(this.platform);
  }

  /** The lease may be lost, or the process stopped, while the platform is slow to answer. */
  private async listen(adapter: ChatAdapter, letGo: AbortSignal): Promise<void> {
    try {
      await adapter.connect();
      if (letGo.aborted) return;
      // From here on the adapter reports for itself.
      this.app.connections.delete(this.platform);
      await adapter.listen();
      if (!letGo.aborted) this.connected();
    } catch (error) {
      if (!letGo.aborted) this.failed(error);
    }
  }

  private connected(): void {
    this.failures = 0;
    this.refusal = null;
    if (!this.app.connections.has(this.platform)) this.app.connections.set(this.platform, null);
    this.app.log.info({ platform: this.platform }, "listening");
  }

  private failed(error: unknown): void {
    this.listening = null;
    this.refusal = error instanceof UserError ? error : null;
    // Discord resets a token after 1,000 logins in a day.
    this.retryAt =
      performance.now() + (this.refusal ? 5 * MINUTE : Math.min(SECOND * 2 ** this.failures++, 2 * MINUTE));
    this.app.connections.set(this.platform, messageOf(error));
    this.app.log.error({ platform: this.platform, error: messageOf(error) }, "not connected");
  }
}
