import type { Access } from "../core/access.ts";
import { Conflict, Forbidden, UserError } from "../core/errors.ts";
import type { Json } from "../core/json.ts";
import type { Span } from "../core/message.ts";
import type { PersonId } from "../core/places.ts";
import type { InputQuestion, Question } from "../core/question.ts";
import { redact } from "../core/secrets.ts";
import { shorten } from "../core/text.ts";
import { lockFlow } from "../flows/flows.ts";
import { schemaProblem } from "../flows/json-schema.ts";
import { applyTransition, cancelFlow } from "../flows/transitions.ts";
import { dueNow, LEASE_MS } from "../store/leases.ts";
import type { Tx } from "../store/store.ts";
import type { CheckpointRow } from "../store/tables.ts";
import { allowedAnswers } from "./answers/fields.ts";
import { questionOf } from "./card.ts";
import { closeCheckpoint, findCheckpoint } from "./checkpoints.ts";
import { mayStop, whyNotDecider } from "./deciders.ts";
import { addGrant } from "./grants.ts";

const LARGEST_ANSWER_BYTES = 256 * 1024;

export type Decision =
  /** `always` approves, and grants the same for later runs. */
  | { kind: "approved" | "always" | "rejected" | "cancelled" | "again" | "skip" }
  | { kind: "edited"; text: string }
  | { kind: "input"; value: Json };

export interface Deciding {
  /** The checkpoint's id, short code or resume token, or any id of its flow. */
  checkpoint: string;
  by: PersonId;
  decision: Decision;
  /** The checkpoint's revision as the person saw it. It matters when `checkpoint` is the flow's id. */
  revision?: number | undefined;
  /** The caller goes on to `drive` the flow itself. */
  reserved?: boolean;
}

/** The decision is not one that this checkpoint takes. It stays open. */
export class BadAnswer extends UserError {
  override name = "BadAnswer";
}

const TAKES: Record<Question["kind"], { decisions: Decision["kind"][]; wanted: string }> = {
  approval: {
    decisions: ["approved", "always", "edited", "rejected", "cancelled"],
    wanted: "an approval or a rejection",
  },
  input: { decisions: ["input", "cancelled"], wanted: "an answer" },
  doubt: { decisions: ["again", "skip", "cancelled"], wanted: "Run again or Skip" },
};

const CLOSED_AS: Record<Decision["kind"], CheckpointRow["state"]> = {
  approved: "approved",
  always: "approved",
  edited: "edited",
  rejected: "rejected",
  cancelled: "cancelled",
  input: "answered",
  again: "answered",
  skip: "answered",
};

/** What this question takes, as its card offers it. */
export function decisionsFor(question: Question): Decision["kind"][] {
  const effect = question.kind === "approval" ? question.effect : undefined;
  const offered = { edited: effect?.editable !== undefined, always: Boolean(effect?.grantable) };
  return TAKES[question.kind].decisions.filter((kind) =>
    kind === "edited" || kind === "always" ? offered[kind] : true,
  );
}

/** Throws unless the checkpoint can still be answered, and by this person. */
export function checkAnswerable(
  now: number,
  access: Access,
  checkpoint: CheckpointRow,
  by: PersonId,
  stops = false,
): void {
  const { state, expires_at } = checkpoint;
  if (state === "expired" || (state === "open" && expires_at !== null && expires_at <= now)) {
    throw new UserError("That expired before it was answered, so nothing was done.");
  }
  if (state === "edited")
    throw new UserError("That was replaced with an edit, so nothing changed. Use the newer card.");
  if (state !== "open") throw new UserError(`That was already ${state}, so nothing changed.`);
  const refusal = stops && mayStop(access, checkpoint, by) ? null : whyNotDecider(access, checkpoint, by);
  if (refusal) throw new Forbidden(refusal);
}

async function checkInput({ schema }: InputQuestion, value: Json): Promise<void> {
  const problem = await schemaProblem(schema, value, "the answer");
  if (problem) throw new BadAnswer(`That does not fit: ${problem}. ${allowedAnswers(schema)}`);
}

export function checkEditable(question: Question): void {
  if (question.kind !== "approval" || question.effect?.editable === undefined) {
    throw new BadAnswer("This one cannot be edited. Approve it or reject it.");
  }
}

async function checkDecision(question: Question, decision: Decision): Promise<void> {
  const { decisions, wanted } = TAKES[question.kind];
  if (!decisions.includes(decision.kind)) throw new BadAnswer(`This checkpoint is waiting for ${wanted}.`);
  if (Buffer.byteLength(JSON.stringify(decision)) > LARGEST_ANSWER_BYTES) {
    throw new BadAnswer(`An answer may be at most ${LARGEST_ANSWER_BYTES / 1024} KB.`);
  }
  if (decision.kind === "input" && question.kind === "input") await checkInput(question, decision.value);
  if (decision.kind !== "edited") return;
  checkEditable(question);
  if (decision.text.trim() === "") throw new BadAnswer("The new text is empty. To send nothing, reject it.");
}

function detailOf(decision: Decision): Span[] | undefined {
  if (decision.kind === "always") return [", and always allowed for this version and target."];
  if (decision.kind === "again" || decision.kind === "skip")
    return [decision.kind === "skip" ? ": skip." : ": run again."];
  return decision.kind === "input" ? [": ", { code: shorten(redact(JSON.stringify(decision.value)), 200) }] : undefined;
}

/** The one way a checkpoint is answered, from any face. The first answer wins; any other throws and changes nothing. */
export async function decide(
  tx: Tx,
  access: Access,
  { checkpoint: reference, by, decision, revision, reserved }: Deciding,
): Promise<CheckpointRow> {
  const { id, flow_id } = await findCheckpoint(tx.db, reference);
  const flow = await lockFlow(tx, flow_id);
  // Read again, now that no other answer can be under way.
  const open = await findCheckpoint(tx.db, id);
  if (revision !== undefined && revision !== open.revision) {
    throw new Conflict("That run has asked something else since, so nothing changed.", revision, open.revision);
  }
  const stops = decision.kind === "rejected" || decision.kind === "cancelled";
  checkAnswerable(tx.now, access, open, by, stops);
  if (open.revision !== flow.revision) throw new UserError("That run has moved on, so nothing changed.");
  await checkDecision(questionOf(open), decision);
  if (decision.kind === "always") await addGrant(tx, access, flow, open, by);

  const closed = await closeCheckpoint(tx, open, CLOSED_AS[decision.kind], by, detailOf(decision));
  if (stops) {
    await cancelFlow(tx, flow.id, by, `It was ${decision.kind} by ${by}.`);
    return closed;
  }
  const answer = { ...(decision.kind === "always" ? { kind: "approved" } : decision), by, checkpointId: id };
  const answered = { status: "done", output: redact(JSON.stringify(answer)), ended_at: tx.now } as const;
  await tx.updateMany("steps", [{ where: { flow_id, key: open.step_key }, set: answered }]);
  const due = reserved ? tx.now + LEASE_MS : dueNow(tx.now, true);
  await applyTransition(tx, { flow, actor: by, change: { status: "queued", outcome: null, due_at: due } });
  return closed;
}
