import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../core/clock.ts";

/** Waits, but no longer than until `stop`. */
export async function pause(ms: number, stop: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal: stop }).catch(() => {});
}

/** Half a second after one failure, doubling up to 30 s. */
export function backoffMs(failures: number): number {
  return Math.min(30 * SECOND, 250 * 2 ** failures);
}
