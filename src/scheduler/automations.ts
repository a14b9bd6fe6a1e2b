import { Conflict, UserError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { channelKey, type PersonId } from "../core/places.ts";
import { foldName } from "../core/text.ts";
import { saveWorkflow } from "../flows/flows.ts";
import { cancelFlow } from "../flows/transitions.ts";
import { audit } from "../store/audit.ts";
import type { Tx } from "../store/store.ts";
import type { AutomationRow } from "../store/tables.ts";
import { type Definition, type Draft, definitionOf, scheduleOf } from "./definition.ts";
import { lockAutomation } from "./find.ts";
import { nextTime } from "./time/next-times.ts";

/** The columns that repeat parts of the definition, so that they can be searched. */
function definitionColumns(definition: Definition) {
  const { name, owner, trigger, origin, target, plan } = definition;
  return {
    name,
    name_key: foldName(name),
    owner,
    plan,
    definition: JSON.stringify(definition),
    trigger_kind: trigger.kind,
    origin_channel: origin && channelKey(origin.top),
    target_channel: target.kind === "chat" ? channelKey(target.place) : null,
  };
}

function timing(definition: Definition, after: number): Pick<AutomationRow, "next_slot" | "next_run_at"> {
  const schedule = scheduleOf(definition);
  const slot = schedule && nextTime(schedule, after);
  return { next_slot: slot, next_run_at: slot };
}

const STOPPED = { next_slot: null, next_run_at: null };

async function change(
  tx: Tx,
  automation: AutomationRow,
  by: PersonId,
  event: string,
  set: Partial<AutomationRow>,
): Promise<AutomationRow> {
  await tx.updateMany("automations", [{ where: { id: automation.id }, set: { ...set, updated_at: tx.now } }]);
  await audit(tx, { actor: by, event: `automation.${event}`, subject: automation.id });
  tx.wake("slots", automation.id);
  return { ...automation, ...set, updated_at: tx.now };
}

function saveVersion(tx: Tx, { id, version, definition }: AutomationRow, by: PersonId): Promise<unknown> {
  return tx.insertMany("automation_versions", [
    { automation_id: id, version, definition, made_by: by, made_at: tx.now },
  ]);
}

export async function createAutomation(tx: Tx, { workflow, ...draft }: Draft, by: PersonId): Promise<AutomationRow> {
  const definition: Definition = { ...draft, workflowHash: await saveWorkflow(tx, workflow) };
  const automation: AutomationRow = {
    id: newId("a"),
    ...definitionColumns(definition),
    ...timing(definition, tx.now),
    enabled: 1,
    version: 1,
    last_slot: null,
    paused_until: null,
    disabled_by: null,
    disabled_reason: null,
    failures: 0,
    failure_cause: null,
    created_at: tx.now,
    updated_at: tx.now,
    ended_at: null,
    ended_as: null,
  };
  if ((await tx.insertMany("automations", [automation])).length === 0) {
    throw new UserError(`There is already an automation called "${draft.name}"; pick another name, or edit that one.`);
  }
  await saveVersion(tx, automation, by);
  await audit(tx, { actor: by, event: "automation.created", subject: automation.id });
  tx.wake("slots", automation.id);
  return automation;
}

/** Changes only what `edit` names, and makes a new version. */
export async function editAutomation(
  tx: Tx,
  id: string,
  edit: Partial<Draft>,
  by: PersonId,
  expectedVersion?: number,
): Promise<AutomationRow> {
  const current = await lockAutomation(tx, id);
  if (expectedVersion !== undefined && expectedVersion !== current.version) {
    throw new Conflict(
      `"${current.name}" has changed since you looked at it; look again.`,
      expectedVersion,
      current.version,
    );
  }
  const { workflow, ...fields } = edit;
  const definition: Definition = { ...definitionOf(current), ...fields };
  if (workflow) definition.workflowHash = await saveWorkflow(tx, workflow);
  const next = edit.trigger && current.enabled ? timing(definition, Math.max(tx.now, current.last_slot ?? 0)) : {};
  const edited = await change(tx, current, by, "edited", {
    ...definitionColumns(definition),
    ...next,
    version: current.version + 1,
  });
  await saveVersion(tx, edited, by);
  return edited;
}

/** Also ends a pause. */
export async function enableAutomation(tx: Tx, id: string, by: PersonId): Promise<AutomationRow> {
  const current = await lockAutomation(tx, id);
  const next = current.enabled ? {} : timing(definitionOf(current), Math.max(tx.now, current.last_slot ?? 0));
  const cleared = { paused_until: null, disabled_by: null, disabled_reason: null, failures: 0 };
  return change(tx, current, by, "enabled", { enabled: 1, ...cleared, ...next });
}

export async function disableAutomation(
  tx: Tx,
  id: string,
  by: PersonId,
  reason: string | null = null,
): Promise<AutomationRow> {
  return change(tx, await lockAutomation(tx, id), by, "disabled", {
    enabled: 0,
    disabled_by: by,
    disabled_reason: reason,
    ...STOPPED,
  });
}

/** Slots before `until` are recorded as skipped, and then it goes on by itself. */
export async function pauseAutomation(tx: Tx, id: string, by: PersonId, until: number): Promise<AutomationRow> {
  return change(tx, await lockAutomation(tx, id), by, "paused", { paused_until: until, disabled_by: by });
}

/** Its history stays. */
export async function removeAutomation(tx: Tx, id: string, by: PersonId): Promise<AutomationRow> {
  const removed = await change(tx, await lockAutomation(tx, id), by, "removed", {
    enabled: 0,
    ended_at: tx.now,
    ended_as: "removed",
    ...STOPPED,
  });
  const open = await tx.db
    .selectFrom("flows")
    .select("id")
    .where("automation_id", "=", id)
    .where("ended_at", "is", null)
    .execute();
  for (const flow of open) await cancelFlow(tx, flow.id, by, "Its automation was deleted.");
  return removed;
}

/** The next instants at which it will really run: none while disabled, and none during a pause. */
export function upcomingRuns(automation: AutomationRow, count: number): number[] {
  const schedule = scheduleOf(definitionOf(automation));
  if (!schedule || automation.next_slot === null) return [];
  const runs: number[] = [];
  let slot = nextTime(schedule, Math.max(automation.next_slot, automation.paused_until ?? 0) - 1);
  for (; slot !== null && runs.length < count; slot = nextTime(schedule, slot)) runs.push(slot);
  return runs;
}
