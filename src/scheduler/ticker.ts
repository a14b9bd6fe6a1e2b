import { MINUTE } from "../core/clock.ts";
import { createFlows, type NewFlow } from "../flows/flows.ts";
import type { Duty } from "../queue/sweep.ts";
import type { Change, Store, Tx } from "../store/store.ts";
import { definitionOf, scheduleOf } from "./definition.ts";
import { slotFlow } from "./runs.ts";
import { nextTime, previousTime } from "./time/next-times.ts";

const AUTOMATIONS_PER_TICK = 500;

async function tick(tx: Tx, platform: string | undefined): Promise<number> {
  const due = await tx.db
    .selectFrom("automations")
    .selectAll()
    .where("next_run_at", "<=", tx.now)
    .$if(platform !== undefined, (query) => query.where("origin_channel", "like", `${platform}:%`))
    .orderBy("next_run_at")
    .limit(AUTOMATIONS_PER_TICK)
    .modifyEnd(tx.skipLocked)
    .execute();
  const flows: NewFlow[] = [];
  const changes: Change<"automations">[] = [];
  for (const automation of due) {
    const definition = definitionOf(automation);
    const schedule = scheduleOf(definition);
    if (!schedule || automation.next_slot === null) continue;
    const slot = Math.max(automation.next_slot, previousTime(schedule, tx.now + 1) ?? 0);
    if (slot >= (automation.paused_until ?? 0))
      flows.push({ ...slotFlow(automation, definition, slot), late: tx.now - slot > MINUTE });
    const next = nextTime(schedule, slot);
    changes.push({ where: { id: automation.id }, set: { last_slot: slot, next_slot: next, next_run_at: next } });
  }
  await createFlows(tx, flows);
  await tx.updateMany("automations", changes);
  return due.length;
}

/** Turns due slots into flows. Any number of processes may do so at once. `platform` keeps to those set up there. */
export function ticker(store: Store, platform?: string): Duty {
  return {
    name: "slots",
    async round(again) {
      const { due } = await store.db
        .selectFrom("automations")
        .select(({ fn }) => fn.min("next_run_at").as("due"))
        .where("next_run_at", "is not", null)
        .executeTakeFirstOrThrow();
      if (due === null || due > store.clock.now()) return due;
      if ((await store.write((tx) => tick(tx, platform))) > 0) again();
      return null;
    },
  };
}
