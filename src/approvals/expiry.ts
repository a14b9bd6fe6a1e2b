import type { Access } from "../core/access.ts";
import { say } from "../core/message.ts";
import { type ChatTarget, platformOf } from "../core/places.ts";
import { addressedTo, notify } from "../delivery/notices.ts";
import { payloadOf } from "../delivery/payload.ts";
import { factsOf, lockFlow } from "../flows/flows.ts";
import { cancelFlow } from "../flows/transitions.ts";
import type { Duty } from "../queue/sweep.ts";
import { SYSTEM } from "../store/audit.ts";
import type { Store, Tx } from "../store/store.ts";
import type { CheckpointRow, FlowRow } from "../store/tables.ts";
import { deadlineOf, questionOf } from "./card.ts";
import { closeCheckpoint, findCheckpoint } from "./checkpoints.ts";
import { awaitedPeople, deliveriesOf, postAbout } from "./post-card.ts";

const CHECKPOINTS_A_ROUND = 50;

/** Names it by its id, since its prompt may be confidential. */
function subjectOf(checkpoint: CheckpointRow): string {
  const { askedBy } = questionOf(checkpoint);
  return `The question ${checkpoint.code}${askedBy ? ` from ${askedBy}` : ""}`;
}

async function expire(tx: Tx, access: Access, flow: FlowRow, checkpoint: CheckpointRow): Promise<void> {
  await closeCheckpoint(tx, checkpoint, "expired", null);
  await cancelFlow(tx, flow.id, SYSTEM, "Its question expired before anyone answered.");
  const message = say(`${subjectOf(checkpoint)} expired before anyone answered, so that run stopped there.`);
  await notify(tx, access, {
    owner: flow.owner,
    subject: flow.id,
    message,
    place: factsOf(flow).origin?.place ?? null,
  });
}

async function remind(tx: Tx, access: Access, checkpoint: CheckpointRow): Promise<void> {
  const { id, expires_at } = checkpoint;
  await tx.updateMany("checkpoints", [{ where: { id }, set: { due_at: expires_at } }]);
  const targets = new Map<string, ChatTarget>();
  for (const card of await deliveriesOf(tx.db, checkpoint, "card")) {
    const payload = payloadOf(card);
    if (payload.kind === "post" && card.state !== "failed") targets.set(card.target, payload.to);
  }
  const until = expires_at === null ? "" : ` It is open until ${deadlineOf(checkpoint)}.`;
  const reminder = say(`${subjectOf(checkpoint)} is still waiting for an answer.${until}`);
  for (const to of targets.values()) {
    const here = awaitedPeople(access, checkpoint).filter(
      (person) => to.kind === "chat" && platformOf(person) === to.place.platform,
    );
    await postAbout(
      tx,
      checkpoint,
      to,
      here.reduceRight((message, person) => addressedTo(person, message), reminder),
    );
  }
}

async function attend(tx: Tx, access: Access, due: Pick<CheckpointRow, "id" | "flow_id">): Promise<void> {
  const flow = await lockFlow(tx, due.flow_id);
  // An answer or another process may have come first.
  const checkpoint = await findCheckpoint(tx.db, due.id);
  if (checkpoint.due_at === null || checkpoint.due_at > tx.now) return;
  if (checkpoint.expires_at !== null && checkpoint.expires_at <= tx.now) await expire(tx, access, flow, checkpoint);
  else await remind(tx, access, checkpoint);
}

/** Reminds once, and then expires. Expiry ends the flow and never approves. */
export function expiry(store: Store, access: Access): Duty {
  return {
    name: "checkpoints",
    async round() {
      const upcoming = await store.db
        .selectFrom("checkpoints")
        .select(["id", "flow_id", "due_at"])
        .where("due_at", "is not", null)
        .orderBy("due_at")
        .limit(CHECKPOINTS_A_ROUND)
        .execute();
      const due = upcoming.filter(({ due_at }) => (due_at ?? 0) <= store.clock.now());
      for (const checkpoint of due) await store.write((tx) => attend(tx, access, checkpoint));
      return upcoming[0]?.due_at ?? null;
    },
  };
}
