import { iso } from "../core/clock.ts";
import { newId } from "../core/ids.ts";
import { type Origin, sameChannel } from "../core/places.ts";
import { createFlow, type NewFlow } from "../flows/flows.ts";
import type { Tx } from "../store/store.ts";
import type { AutomationRow, FlowRow } from "../store/tables.ts";
import { type Definition, definitionOf, scheduleOf } from "./definition.ts";
import { previousTime } from "./time/next-times.ts";

function flowOf(automation: AutomationRow, definition: Definition, scheduledFor: number): Omit<NewFlow, "cause"> {
  const { name, owner, ownerName, workflowHash, args, target, origin, trusted, policy } = definition;
  const schedule = scheduleOf(definition);
  return {
    automation: { id: automation.id, name, version: automation.version, ownerName },
    owner,
    workflowHash,
    args,
    target,
    // The thread in which it was set up is left in peace.
    origin: origin && { ...origin, place: origin.top },
    trusted,
    tz: schedule?.tz,
    budgetMs: policy.budgetMs,
    scheduledFor,
  };
}

export function slotFlow(automation: AutomationRow, definition: Definition, slot: number): NewFlow {
  const schedule = scheduleOf(definition);
  return {
    ...flowOf(automation, definition, slot),
    cause: "slot",
    operationId: `${automation.id}@${iso(slot)}`,
    previousSlot: schedule && previousTime(schedule, slot),
  };
}

export interface ExtraRun {
  cause: "test" | "manual";
  /** The conversation that asked for it. Its questions go there, and so does a test's result for that channel. */
  from?: Origin;
  shadow?: boolean;
  reserved?: boolean;
}

/** A real run that uses up no slot and leaves the schedule where it is. */
export function runAutomation(
  tx: Tx,
  automation: AutomationRow,
  { cause, from, shadow, reserved }: ExtraRun,
): Promise<FlowRow> {
  const flow = flowOf(automation, definitionOf(automation), tx.now);
  const here = from && flow.origin && sameChannel(from.place, flow.origin.top) ? from : null;
  const inThread =
    cause === "test" && here && flow.target?.kind === "chat" && sameChannel(flow.target.place, here.place);
  return createFlow(tx, {
    ...flow,
    ...(here ? { origin: here } : {}),
    ...(inThread ? { target: { kind: "chat", place: here.place } } : {}),
    cause,
    operationId: `${automation.id}@${newId(cause)}`,
    shadow,
    reserved,
  });
}
