import { setTimeout as sleep } from "node:timers/promises";
import { Installation, type Profile, type Program, until } from "../rig/installation.ts";
import { Receiver } from "../rig/receiver.ts";

const STATEMENTS = "reprise_store_statements_total";

/** Imports one-off automations that are all due at one instant, which it gives. */
export async function loadBurst(installation: Installation, receiver: Receiver, count: number): Promise<number> {
  const due = Math.ceil((Date.now() + 5000 + count * 0.6) / 1000) * 1000;
  const each = { at: new Date(due).toISOString(), say: "hello", to: receiver.url };
  await installation.import(Array.from({ length: count }, (_, index) => ({ name: `a${index}`, ...each })));
  if (Date.now() > due - 500) throw new Error("The import ran into the due time. Is something else using the machine?");
  return due;
}

export interface Burst {
  /** From the due time to the last arrival. */
  ms: number;
  cpuMs: number;
  peakMb: number;
  statements: number;
}

async function drained(gateway: Program, count: number): Promise<void> {
  const recorded = async (): Promise<boolean> => {
    await sleep(200);
    return (await gateway.metric('reprise_deliveries_total{state="delivered"}')) === count;
  };
  await until(recorded, "every delivery to be recorded");
}

export function burst(profile: Profile, count: number, nodeFlags: string[]): Promise<Burst> {
  return Receiver.with((receiver) =>
    Installation.with(profile, async (installation) => {
      const gateway = await installation.start(["start"], nodeFlags);
      const due = await loadBurst(installation, receiver, count);
      await sleep(due - 400 - Date.now());
      const before = { statements: await gateway.metric(STATEMENTS), ...gateway.usage() };
      await until(() => receiver.accepted.size === count, "the burst", 600_000);
      const statements = (await gateway.metric(STATEMENTS)) - before.statements;
      const { cpuMs, peakMb } = gateway.usage();
      await drained(gateway, count);
      await gateway.end("SIGTERM");
      if (receiver.repeats.length > 0) throw new Error(`${receiver.repeats.length} webhooks were sent twice.`);
      return { ms: receiver.lastAcceptedAt - due, cpuMs: cpuMs - before.cpuMs, peakMb, statements };
    }),
  );
}

export interface Recovery {
  /** From the kill to the next arrival, and to the last. */
  resumedMs: number;
  finishedMs: number;
  repeats: number;
}

export function killedBurst(profile: Profile, count: number): Promise<Recovery> {
  return Receiver.with((receiver) =>
    Installation.with(profile, async (installation) => {
      const gateway = await installation.start();
      await loadBurst(installation, receiver, count);
      await until(() => receiver.accepted.size >= count / 3, "a third of the burst");
      const killedAt = Date.now();
      await gateway.end("SIGKILL");
      const successor = installation.launch(["start"]);
      // What the dead process had already written to its sockets still arrives.
      await sleep(100);
      const before = receiver.accepted.size;
      await until(() => receiver.accepted.size > before, "work to resume");
      const resumedMs = receiver.lastAcceptedAt - killedAt;
      await until(() => receiver.accepted.size === count, "the rest of the burst");
      await until(
        async () => (await installation.json<unknown[]>("automations", "list")).length === 0,
        "all to finish",
      );
      await successor.end("SIGTERM");
      return { resumedMs, finishedMs: receiver.lastAcceptedAt - killedAt, repeats: receiver.repeats.length };
    }),
  );
}
