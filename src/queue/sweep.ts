import type { Clock } from "../core/clock.ts";
import { messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";

/** How long a change made by another process can go unseen when no wake-up reaches this one. */
const SWEEP_MS = 500;

/** One kind of work that the store may be owed. */
export interface Duty {
  readonly name: string;
  /** The longest pause between two rounds. `SWEEP_MS` unless set. */
  readonly everyMs?: number;
  /** Takes what is due, and gives the time at which more will be, if it knows. `again` asks for another round. */
  round(again: () => void): Promise<number | null>;
  /** Loads what its first piece of work would otherwise wait for. */
  warmUp?(): Promise<void>;
  /** Resolves when the work that rounds started is over. */
  idle?(): Promise<void>;
  /** Winds up that work, after the last round. */
  stop?(): Promise<void>;
}

/** Runs a duty's rounds one at a time: when woken, when its next work falls due, and at a steady pace regardless. */
export class Sweep {
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | null = null;
  private woken = false;
  private stopped = false;
  private lastFailure: string | null = null;

  constructor(
    readonly duty: Duty,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  readonly wake = (): void => {
    if (this.stopped) return;
    this.woken = true;
    this.running ??= this.run();
  };

  get busy(): boolean {
    return this.running !== null;
  }

  /** Resolves when no round is under way. */
  async rested(): Promise<void> {
    await this.running;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.running;
    clearTimeout(this.timer);
    await this.duty.stop?.();
  }

  private async run(): Promise<void> {
    clearTimeout(this.timer);
    let pause = 0;
    while (!this.stopped && (this.woken || pause <= 0)) {
      await new Promise(setImmediate);
      this.woken = false;
      pause = await this.oneRound();
    }
    this.running = null;
    if (!this.stopped) this.timer = setTimeout(this.wake, pause);
  }

  private async oneRound(): Promise<number> {
    const longest = this.duty.everyMs ?? SWEEP_MS;
    try {
      const next = await this.duty.round(this.wake);
      this.lastFailure = null;
      return next === null ? longest : Math.min(next - this.clock.now(), longest);
    } catch (error) {
      const failure = messageOf(error);
      if (failure !== this.lastFailure) this.log.error({ duty: this.duty.name, error: failure }, "a sweep failed");
      this.lastFailure = failure;
      return longest;
    }
  }
}
