import { type Access, isAdmin } from "../core/access.ts";
import { Forbidden, UserError } from "../core/errors.ts";
import type { Json } from "../core/json.ts";
import type { PersonId } from "../core/places.ts";
import type { Answer, Question } from "../core/question.ts";
import { lockFlow } from "../flows/flows.ts";
import { applyTransition, cancelFlow } from "../flows/transitions.ts";
import { dueNow, LEASE_MS } from "../store/leases.ts";
import type { Tx } from "../store/store.ts";
import type { CheckpointRow } from "../store/tables.ts";
import { closeCheckpoint, findCheckpoint, questionOf } from "./checkpoints.ts";

export type Decision =
  | { kind: "approved" | "rejected" | "cancelled" | "again" | "skip" }
  | { kind: "edited"; text: string }
  | { kind: "input"; value: Json };

export interface Deciding {
  /** The checkpoint's id, short code or resume token. */
  checkpoint: string;
  by: PersonId;
  decision: Decision;
  /** The caller goes on to `drive` the flow itself. */
  reserved?: boolean;
}

/** The decision is not one that this checkpoint takes. It stays open. */
export class BadAnswer extends UserError {
  override name = "BadAnswer";
}

const TAKES: Record<Question["kind"], { decisions: Decision["kind"][]; wanted: string }> = {
  approval: { decisions: ["approved", "edited", "rejected", "cancelled"], wanted: "an approval or a rejection" },
  input: { decisions: ["input", "cancelled"], wanted: "an answer" },
  doubt: { decisions: ["again", "skip", "cancelled"], wanted: "Run again or Skip" },
};

function checkDecider(access: Access, checkpoint: CheckpointRow, question: Question, by: PersonId): void {
  if (question.notRequester && by === checkpoint.owner)
    throw new Forbidden("Someone other than the requester has to decide this.");
  const deciders = question.approvers?.length ? question.approvers : question.notRequester ? [by] : [checkpoint.owner];
  if (!deciders.includes(by) && !isAdmin(access, by)) {
    throw new Forbidden(
      `Only ${question.approvers?.length ? "its named approvers" : "its owner"} or an admin can answer this, so nothing changed.`,
    );
  }
}

async function checkDecision(question: Question, decision: Decision): Promise<void> {
  const { decisions, wanted } = TAKES[question.kind];
  if (!decisions.includes(decision.kind)) throw new BadAnswer(`This checkpoint is waiting for ${wanted}.`);
  if (decision.kind !== "input" || question.kind !== "input") return;
  const { Ajv } = await import("ajv");
  const ajv = new Ajv({ strict: false });
  if (!ajv.validate(question.schema, decision.value))
    throw new BadAnswer(`${ajv.errorsText(ajv.errors, { dataVar: "answer" })}.`);
}

/** The one way a checkpoint is answered, from any face. The first answer wins; any other throws and changes nothing. */
export async function decide(
  tx: Tx,
  access: Access,
  { checkpoint: reference, by, decision, reserved }: Deciding,
): Promise<CheckpointRow> {
  const flow = await lockFlow(tx, (await findCheckpoint(tx.db, reference)).flow_id);
  const open = await findCheckpoint(tx.db, reference);
  const question = questionOf(open);
  if (open.state === "expired" || (open.state === "open" && (open.expires_at ?? Number.POSITIVE_INFINITY) <= tx.now)) {
    throw new UserError("That expired before it was answered, so nothing was done.");
  }
  if (open.state !== "open" || open.revision !== flow.revision)
    throw new UserError(`That was already ${open.state}, so nothing changed.`);
  checkDecider(access, open, question, by);
  await checkDecision(question, decision);

  if (decision.kind === "rejected" || decision.kind === "cancelled") {
    const closed = await closeCheckpoint(tx, open, decision.kind, by);
    await cancelFlow(tx, flow.id, by, `It was ${decision.kind} by ${by}.`);
    return closed;
  }
  const answer = { ...decision, by, checkpointId: open.id } as Answer;
  const answered = { status: "done", output: JSON.stringify(answer), ended_at: tx.now } as const;
  await tx.updateMany("steps", [{ where: { flow_id: flow.id, key: open.step_key }, set: answered }]);
  const due = reserved ? tx.now + LEASE_MS : dueNow(tx.now, true);
  await applyTransition(tx, { flow, actor: by, change: { status: "queued", outcome: null, due_at: due } });
  return closeCheckpoint(
    tx,
    open,
    decision.kind === "approved" || decision.kind === "edited" ? decision.kind : "answered",
    by,
  );
}
