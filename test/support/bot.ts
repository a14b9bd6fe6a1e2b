import { onTestFinished } from "vitest";
import { createApp } from "../../src/app/create-app.ts";
import { type RuntimeOptions, startRuntime } from "../../src/app/runtime.ts";
import { readConfig } from "../../src/core/config.ts";
import type { Home } from "./profiles.ts";

/** A clock that moves only when told to. */
export function manualClock(start: string | number = "2027-01-11T08:00:00Z") {
  let now = new Date(start).getTime();
  return {
    now: () => now,
    set(to: string | number) {
      now = new Date(to).getTime();
    },
  };
}

export type ManualClock = ReturnType<typeof manualClock>;

/** The whole product in this process, on an injected clock. Start another on the same home to restart it. */
export async function startBot(home: Home, clock: ManualClock = manualClock(), options: Partial<RuntimeOptions> = {}) {
  const errors: object[] = [];
  const ignore = () => {};
  const log = {
    debug: ignore,
    info: ignore,
    warn: ignore,
    error: (fields: object, message: string) => void errors.push({ message, ...fields }),
  };
  const app = await createApp(readConfig(home.env), { clock, log });
  const runtime = await startRuntime(app, { role: "gateway", work: true, ...options });
  let stopped: Promise<void> | undefined;
  const stop = () => (stopped ??= runtime.stop().then(app.close));
  onTestFinished(stop);

  let wakes = 0;
  app.store.onWake((topic, id) => {
    wakes++;
    runtime.queue.wake(topic, id);
  });

  /** Resolves when everything that is due at the clock's time has been done. */
  async function settle() {
    for (let before = -1; before !== wakes; ) {
      before = wakes;
      for (const sweep of runtime.sweeps) {
        sweep.wake();
        do {
          await sweep.rested();
          await sweep.duty.idle?.();
        } while (sweep.busy);
      }
    }
  }

  async function advanceTo(time: string | number) {
    await settle();
    clock.set(time);
    await settle();
  }

  return {
    app,
    store: app.store,
    runtime,
    clock,
    errors,
    stop,
    settle,
    advanceTo,
    advance: (ms: number) => advanceTo(clock.now() + ms),
  };
}

export type Bot = Awaited<ReturnType<typeof startBot>>;
