import type { Transport } from "./transport.ts";

const AHEAD_MS = 200;
const MOST_AHEAD = 1000;

/** Keeps one bucket's claimed deliveries within its transport's limit on how many are in flight. */
export class Bucket {
  private sending = 0;
  private readonly waiting: (() => void)[] = [];
  private finished = 0;
  private countedFrom = performance.now();

  constructor(private readonly transport: Transport) {}

  get isEmpty(): boolean {
    return this.sending === 0;
  }

  /** False while enough is claimed to keep the connections busy. */
  get wantsMore(): boolean {
    const { concurrency, claimsAhead } = this.transport;
    return claimsAhead ? this.waiting.length < concurrency : this.sending < concurrency;
  }

  /**
   * How many to claim now. A claim costs a commit, so a quick target gets as many more as it has lately been taking in
   * a fifth of a second. That is also about how long an urgent delivery can be kept behind them.
   */
  takeRoom(): number {
    const { concurrency, claimsAhead } = this.transport;
    const now = performance.now();
    const pace = this.finished / Math.max(1, now - this.countedFrom);
    const ahead = claimsAhead ? Math.min(Math.floor(pace * AHEAD_MS), this.finished * 4, MOST_AHEAD) : 0;
    const room = concurrency - this.sending + ahead;
    if (room > 0) [this.finished, this.countedFrom] = [0, now];
    return room;
  }

  async inTurn<T>(send: () => Promise<T>): Promise<T> {
    if (this.sending < this.transport.concurrency) this.sending++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await send();
    } finally {
      this.finished++;
      const next = this.waiting.shift();
      if (next) next();
      else this.sending--;
    }
  }
}
