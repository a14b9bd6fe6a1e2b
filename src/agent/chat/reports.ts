import type { Access } from "../../core/access.ts";
import { type Message, quote, say, text } from "../../core/message.ts";
import { channelKey } from "../../core/places.ts";
import { sentence, shorten } from "../../core/text.ts";
import { notify } from "../../delivery/notices.ts";
import { post, reply } from "../../delivery/outbox.ts";
import { payloadOf, payloadText } from "../../delivery/payload.ts";
import { factsOf, findFlow } from "../../flows/flows.ts";
import type { FlowFacts } from "../../flows/run.ts";
import type { Tx } from "../../store/store.ts";
import type { DeliveryRow, FlowRow } from "../../store/tables.ts";

function testFailure({ id, name }: NonNullable<FlowFacts["automation"]>, reason: string): Message {
  return {
    blocks: [text("The test run of ", { bold: name }, ` failed: ${sentence(reason)}`), text("It is still scheduled.")],
    buttons: [
      { label: "Retry", action: `auto:${id}:test`, style: "primary" },
      { label: "Remove", action: `auto:${id}:delete`, style: "danger" },
    ],
  };
}

function reportOn(flow: FlowRow, { automation, cause, target }: FlowFacts): Message | null {
  const { status, reason } = flow;
  const nothingSent = status === "succeeded" && (reason !== null || target.kind === "none");
  if (automation && cause === "test") {
    if (status === "failed") return testFailure(automation, reason ?? "");
    return nothingSent
      ? say("The test run of ", { bold: automation.name }, ` passed, with nothing to post. ${reason ?? ""}`.trimEnd())
      : null;
  }
  if (cause === "turn")
    return status === "failed" ? say(`Sorry, I could not do that: ${sentence(reason ?? "")}`) : null;
  if (status === "failed") return automation ? null : say(`That failed: ${sentence(reason ?? "")}`);
  return nothingSent ? say(`Done. ${reason ?? ""}`.trimEnd()) : null;
}

async function isTask(tx: Tx, { id }: FlowRow): Promise<boolean> {
  return (await tx.db.selectFrom("tasks").select("id").where("flow_id", "=", id).execute()).length > 0;
}

/** Whatever a person started in a conversation ends with a word there. Slots are the scheduler's to report. */
export async function reportFlows(tx: Tx, flows: FlowRow[]): Promise<void> {
  for (const flow of flows) {
    if (flow.place === null || flow.cause === "slot" || flow.ended_at === null) continue;
    // The ledger reports a failed task, by its name.
    if (flow.status === "failed" && (await isTask(tx, flow))) continue;
    const facts = factsOf(flow);
    const message = reportOn(flow, facts);
    if (message && facts.origin)
      await post(tx, { kind: "chat", place: facts.origin.place }, message, {
        role: message.buttons ? "card" : "reply",
      });
  }
}

/** The same for a result that was made and then refused. Of a split message, the first refused part speaks for all. */
export async function reportDeliveries(tx: Tx, access: Access, settled: DeliveryRow[]): Promise<void> {
  for (const delivery of settled) {
    if (
      delivery.state !== "failed" ||
      delivery.role !== "effect" ||
      delivery.blame === null ||
      delivery.awaited ||
      !delivery.flow_id
    )
      continue;
    const flow = factsOf(await findFlow(tx.db, delivery.flow_id));
    if (!flow.origin || (flow.cause !== "test" && flow.cause !== "request") || (await hasEarlierFailure(tx, delivery)))
      continue;
    const reason = `It could not be delivered. ${delivery.reason}`;
    const message = flow.automation
      ? testFailure(flow.automation, reason)
      : { blocks: [text(reason), quote(shorten(payloadText(payloadOf(delivery)), 300))] };
    const threadIsBroken = delivery.target.startsWith(channelKey(flow.origin.place));
    if (threadIsBroken) await notify(tx, access, { owner: flow.owner, subject: flow.id, message, place: null });
    else await reply(tx, flow.origin.place, message);
  }
}

async function hasEarlierFailure(tx: Tx, { id, flow_id }: DeliveryRow): Promise<boolean> {
  const earlier = await tx.db
    .selectFrom("deliveries")
    .select("id")
    .where("flow_id", "=", flow_id)
    .where("role", "=", "effect")
    .where("state", "=", "failed")
    .where("id", "<", id)
    .execute();
  return earlier.length > 0;
}
