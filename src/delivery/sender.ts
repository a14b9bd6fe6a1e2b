import { messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { InFlight } from "../queue/in-flight.ts";
import type { Duty } from "../queue/sweep.ts";
import { batched } from "../store/batch.ts";
import type { Store, Tx } from "../store/store.ts";
import type { DeliveryRow } from "../store/tables.ts";
import { claimDeliveries, owedBuckets, recordDeliveries, sendDeadline } from "./claims.ts";
import { afterLookUp, afterSend } from "./next-state.ts";
import type { Transport } from "./transport.ts";

/** Works the outbox. It takes only what its own transports can carry, and leaves the rest to other processes. */
export class Sender implements Duty {
  readonly name = "deliveries";
  private readonly inFlight = new InFlight();
  private readonly busy = new Map<string, number>();
  /** Until when each target has asked to be left alone. That holds for all of its deliveries. */
  private readonly resting = new Map<string, number>();
  private readonly transports: Map<string, Transport>;
  private readonly record: (delivery: DeliveryRow) => Promise<boolean>;

  constructor(
    private readonly store: Store,
    transports: Transport[],
    private readonly log: Log,
    /** Looks over each claim, in its transaction, and gives the deliveries that are still to be sent. */
    private readonly review: (tx: Tx, claimed: DeliveryRow[]) => Promise<DeliveryRow[]> = async (_tx, all) => all,
  ) {
    this.transports = new Map(transports.map((transport) => [transport.name, transport]));
    this.record = batched(store, recordDeliveries);
  }

  async round(again: () => void): Promise<number | null> {
    const owed = await owedBuckets(this.store.db);
    const now = this.store.clock.now();
    const claims = owed.map(async ({ bucket, transport: name, due_at }) => {
      const transport = this.transports.get(name);
      const room = (transport?.concurrency ?? 0) - (this.busy.get(bucket) ?? 0);
      if (!transport || room <= 0 || due_at > now) return;
      const claimed = await this.store.write(async (tx) => this.review(tx, await claimDeliveries(tx, bucket, room)));
      for (const delivery of claimed) this.inFlight.add(this.carry(delivery, transport, again), again);
    });
    await Promise.all(claims);
    const later = owed.map((bucket) => bucket.due_at).filter((due) => due > now);
    return later.length > 0 ? later.reduce((a, b) => Math.min(a, b)) : null;
  }

  idle(): Promise<void> {
    return this.inFlight.idle();
  }

  stop(): Promise<void> {
    return this.idle();
  }

  private async carry(delivery: DeliveryRow, transport: Transport, onRoom: () => void): Promise<void> {
    try {
      this.count(delivery.bucket, 1);
      const next = await this.attempt(delivery, transport).finally(() => this.count(delivery.bucket, -1));
      onRoom();
      if (next.state !== "delivered" && next.reason !== null) {
        const { id, flow_id, state, reason } = next;
        this.log.warn({ deliveryId: id, flowId: flow_id, state, reason }, "a delivery has not arrived");
      }
      await this.record(next);
    } catch (error) {
      // Its lease runs out, and whoever takes it next looks it up.
      this.log.error({ deliveryId: delivery.id, error: messageOf(error) }, "a delivery's result was not recorded");
    }
  }

  private async attempt(delivery: DeliveryRow, transport: Transport): Promise<DeliveryRow> {
    const { clock } = this.store;
    if (delivery.looks > 0) return afterLookUp(delivery, await transport.lookUp(delivery), clock.now());
    const from = clock.now();
    const until = this.resting.get(delivery.target) ?? 0;
    if (until > from) return { ...delivery, state: "pending", due_at: until };
    this.resting.delete(delivery.target);
    const result = await transport.send(delivery, () => clock.now() <= sendDeadline(delivery));
    const next = afterSend(delivery, result, transport, { from, to: clock.now() });
    if (result.kind === "retryable" && result.retryAfterMs && next.due_at)
      this.resting.set(delivery.target, next.due_at);
    return next;
  }

  private count(bucket: string, change: number): void {
    const busy = (this.busy.get(bucket) ?? 0) + change;
    if (busy === 0) this.busy.delete(bucket);
    else this.busy.set(bucket, busy);
  }
}
