import type { Access } from "../../core/access.ts";
import { NotFound } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { say } from "../../core/message.ts";
import { redact } from "../../core/secrets.ts";
import { sentence, shorten } from "../../core/text.ts";
import { notify } from "../../delivery/notices.ts";
import type { TaskRow } from "../../store/flow-tables.ts";
import type { Tx } from "../../store/store.ts";
import type { Db, FlowRow } from "../../store/tables.ts";
import { factsOf, flowWithId, type NewFlow, startFlow } from "../flows.ts";
import type { Workflow } from "../workflow/form.ts";

const LONGEST_LABEL = 200;

export type NewTask = Omit<NewFlow, "workflowHash" | "parentId"> & {
  label: string;
  /** The flow that starts it. Cancelling that one cancels the task, even after it has ended itself. */
  requestedBy?: string;
};

/** Enters a flow in the ledger. Entering it again gives the same task. */
export async function recordTask(tx: Tx, flow: FlowRow, label: string): Promise<TaskRow> {
  const [task] = await tx.insertMany("tasks", [
    {
      id: newId("t"),
      label: shorten(redact(label), LONGEST_LABEL),
      flow_id: flow.id,
      parent_id: flow.parent_id,
      created_at: tx.now,
    },
  ]);
  return task ?? findTask(tx.db, flow.id);
}

/** Starts background work: a flow of its own, whose output goes to its target. */
export async function startTask(
  tx: Tx,
  workflow: Workflow,
  { label, requestedBy, ...flow }: NewTask,
): Promise<TaskRow> {
  return recordTask(tx, await startFlow(tx, workflow, { ...flow, parentId: requestedBy }), label);
}

/** By its own id, or any id of the flow that does its work. */
export async function findTask(db: Db, reference: string): Promise<TaskRow> {
  const flow = await flowWithId(db, reference);
  const task = flow && (await db.selectFrom("tasks").selectAll().where("flow_id", "=", flow.id).executeTakeFirst());
  if (!task) throw new NotFound(`There is no task "${reference}"; "reprise tasks list" shows them.`);
  return task;
}

/** Whoever started a task has moved on, so its failure has to find them. */
export async function reportFailedTasks(tx: Tx, access: Access, stopped: FlowRow[]): Promise<void> {
  for (const flow of stopped) {
    if (flow.status !== "failed" || flow.cause === "managed" || flow.automation_id !== null) continue;
    const task = await tx.db.selectFrom("tasks").selectAll().where("flow_id", "=", flow.id).executeTakeFirst();
    if (!task) continue;
    const message = say(`The background task "${task.label}" (${task.id}) failed. ${sentence(flow.reason ?? "")}`);
    await notify(tx, access, {
      owner: flow.owner,
      subject: flow.id,
      message,
      place: factsOf(flow).origin?.place ?? null,
    });
  }
}
