import { setTimeout as delay } from "node:timers/promises";
import type { Clock } from "../core/clock.ts";

/** Platforms allow a short burst above their steady rate. */
export const BURST = 3;
const MOST_CHANNELS = 10_000;

/** Spaces the posts to each channel. Every post counts against the rate, but only a patient one waits for it. */
export class Pacer {
  private readonly clearAt = new Map<string, number>();

  constructor(private readonly clock: Clock) {}

  async admit(channel: string, gapMs: number, patient: boolean): Promise<void> {
    const now = this.clock.now();
    if (this.clearAt.size >= MOST_CHANNELS) this.clearAt.clear();
    const backlog = Math.min(Math.max(0, (this.clearAt.get(channel) ?? 0) - now), BURST * gapMs);
    this.clearAt.set(channel, now + backlog + gapMs);
    const wait = backlog - (BURST - 1) * gapMs;
    if (patient && wait > 0) await delay(wait);
  }
}
