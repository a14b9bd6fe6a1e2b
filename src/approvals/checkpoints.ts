import { randomBytes } from "node:crypto";
import type { Access } from "../core/access.ts";
import { NotFound } from "../core/errors.ts";
import { newId, shortCode } from "../core/ids.ts";
import { hashOf } from "../core/json.ts";
import type { Span } from "../core/message.ts";
import { type ChatTarget, placeKey, platformOf } from "../core/places.ts";
import type { Question } from "../core/question.ts";
import { redact } from "../core/secrets.ts";
import { closeCard } from "../delivery/cards.ts";
import { addressedTo, directTargets } from "../delivery/notices.ts";
import { post } from "../delivery/outbox.ts";
import { factsOf } from "../flows/flows.ts";
import type { FlowFacts } from "../flows/run.ts";
import { audit, SYSTEM } from "../store/audit.ts";
import type { Tx } from "../store/store.ts";
import type { CheckpointRow, Db, FlowRow } from "../store/tables.ts";
import { cardEnding, checkpointCard } from "./card.ts";

export function questionOf(checkpoint: CheckpointRow): Question {
  return JSON.parse(checkpoint.question) as Question;
}

/** A flow run from the command line is answered there, so its card goes nowhere. */
function cardTargets(access: Access, flow: FlowFacts, question: Question): ChatTarget[] {
  if (flow.origin && (flow.origin.direct || !question.confidential))
    return [{ kind: "chat", place: flow.origin.place }];
  if (flow.cause === "command") return [];
  const approvers = (question.approvers ?? []).filter((person) => platformOf(person) !== null);
  return approvers.length > 0 ? approvers.map((person) => ({ kind: "dm", person })) : directTargets(access, flow.owner);
}

export async function openCheckpoint(
  tx: Tx,
  access: Access,
  flow: FlowRow,
  stepKey: string,
  question: Question,
): Promise<void> {
  const facts = factsOf(flow);
  const targets = cardTargets(access, facts, question);
  const expiresAt = question.expiresAfterMs === undefined ? null : tx.now + question.expiresAfterMs;
  const checkpoint: CheckpointRow = {
    id: newId("c"),
    code: shortCode(6),
    token: randomBytes(24).toString("hex"),
    flow_id: flow.id,
    revision: flow.revision,
    step_key: stepKey,
    kind: question.kind,
    question: redact(JSON.stringify(question)),
    question_hash: hashOf(question),
    owner: flow.owner,
    place: targets[0]?.kind === "chat" ? placeKey(targets[0].place) : null,
    state: "open",
    decided_by: null,
    decided_at: null,
    opened_at: tx.now,
    expires_at: expiresAt,
    due_at: expiresAt,
  };
  while ((await tx.insertMany("checkpoints", [checkpoint])).length === 0) checkpoint.code = shortCode(6);

  const card = checkpointCard(questionOf(checkpoint), checkpoint.code);
  const purpose = { role: "card", flow_id: flow.id, checkpoint_id: checkpoint.id, owner: flow.owner } as const;
  // Nobody is watching when a scheduled run asks.
  const unprompted = facts.cause === "slot" && !facts.origin?.direct;
  for (const to of targets)
    await post(tx, to, unprompted && to.kind === "chat" ? addressedTo(flow.owner, card) : card, purpose);
}

/** By id, short code or resume token. */
export async function findCheckpoint(db: Db, reference: string): Promise<CheckpointRow> {
  const key = reference.trim().toLowerCase();
  const checkpoint = await db
    .selectFrom("checkpoints")
    .selectAll()
    .where((eb) => eb.or([eb("id", "=", key), eb("code", "=", key), eb("token", "=", key)]))
    .executeTakeFirst();
  if (!checkpoint) throw new NotFound("No checkpoint has that id or token.");
  return checkpoint;
}

export function openCheckpointOf(db: Db, flowId: string): Promise<CheckpointRow | undefined> {
  return db
    .selectFrom("checkpoints")
    .selectAll()
    .where("flow_id", "=", flowId)
    .where("state", "=", "open")
    .executeTakeFirst();
}

/** Oldest first. */
export function openCheckpoints(db: Db): Promise<CheckpointRow[]> {
  return db.selectFrom("checkpoints").selectAll().where("decided_at", "is", null).orderBy("id").execute();
}

export async function updateCards(tx: Tx, checkpoint: CheckpointRow, ending: Span[]): Promise<void> {
  const cards = await tx.db
    .selectFrom("deliveries")
    .selectAll()
    .where("flow_id", "=", checkpoint.flow_id)
    .where("checkpoint_id", "=", checkpoint.id)
    .where("role", "=", "card")
    .execute();
  for (const card of cards) await closeCard(tx, card, ending);
}

/** The caller holds the flow's lock and has seen that the checkpoint is open. */
export async function closeCheckpoint(
  tx: Tx,
  open: CheckpointRow,
  state: CheckpointRow["state"],
  by: string | null,
): Promise<CheckpointRow> {
  const decided = { state, decided_by: by, decided_at: tx.now, due_at: null };
  const checkpoint = { ...open, ...decided };
  await tx.updateMany("checkpoints", [{ where: { id: open.id }, set: decided }]);
  await updateCards(tx, checkpoint, cardEnding(checkpoint));
  const details = { checkpoint: open.id, revision: open.revision, hash: open.question_hash };
  await audit(tx, { actor: by ?? SYSTEM, event: `checkpoint.${state}`, subject: open.flow_id, details });
  return checkpoint;
}

/** A cancelled flow's buttons must stop working, and say so. */
export async function closeCheckpointsOfCancelled(tx: Tx, flows: FlowRow[]): Promise<void> {
  for (const flow of flows) {
    const open = flow.status === "cancelled" ? await openCheckpointOf(tx.db, flow.id) : undefined;
    if (open) await closeCheckpoint(tx, open, "cancelled", null);
  }
}
