import { sql } from "kysely";
import { channelKey, type Origin, type Place, sameChannel, type Target } from "../core/places.ts";
import { payloadOf } from "../delivery/payload.ts";
import { SYSTEM } from "../store/audit.ts";
import type { Tx } from "../store/store.ts";
import { editAutomation } from "./automations.ts";
import { definitionOf } from "./definition.ts";
import { automationsIn } from "./find.ts";

interface Placed {
  origin: Origin | null;
  target: Target;
}

class Move {
  readonly key: string;

  constructor(
    readonly from: Place,
    private readonly to: Place,
  ) {
    this.key = channelKey(from);
  }

  place(place: Place): Place {
    return sameChannel(place, this.from) ? { ...place, channel: this.to.channel } : place;
  }

  target<T extends Target>(target: T): T {
    return target.kind === "chat" ? { ...target, place: this.place(target.place) } : target;
  }

  placed({ origin, target }: Placed): Placed {
    const moved = origin && { ...origin, place: this.place(origin.place), top: this.place(origin.top) };
    return { origin: moved, target: this.target(target) };
  }

  /** A place key, or a lane that is named after one. */
  inKey<Key extends string | null>(key: Key): Key | string {
    const rest = key?.startsWith(this.key) ? key.slice(this.key.length) : null;
    return rest !== null && /^($|[/ ])/.test(rest) ? channelKey(this.to) + rest : key;
  }
}

async function moveFlows(tx: Tx, move: Move): Promise<void> {
  const open = await tx.db
    .selectFrom("flows")
    .select(["id", "place", "spec"])
    .where("ended_at", "is", null)
    .where("spec", "like", `%${JSON.stringify(move.from.channel)}%`)
    .execute();
  await tx.updateMany(
    "flows",
    open.map(({ id, place, spec }) => {
      const facts = JSON.parse(spec) as Placed;
      return {
        where: { id },
        set: { place: move.inKey(place), spec: JSON.stringify({ ...facts, ...move.placed(facts) }) },
      };
    }),
  );
  const asking = await tx.db
    .selectFrom("checkpoints")
    .select(["id", "place"])
    .where("decided_at", "is", null)
    .where("place", "like", `${move.key}%`)
    .execute();
  await tx.updateMany(
    "checkpoints",
    asking.map(({ id, place }) => ({ where: { id }, set: { place: move.inKey(place) } })),
  );
}

async function moveDeliveries(tx: Tx, move: Move): Promise<void> {
  const owed = await tx.db
    .selectFrom("deliveries")
    .selectAll()
    .where(sql<boolean>`due_at is not null and state = 'pending'`)
    .where("target", "like", `${move.key}%`)
    .execute();
  const changes = owed.map((delivery) => {
    const payload = payloadOf(delivery);
    if (payload.kind === "post") payload.to = move.target(payload.to);
    if (payload.kind === "whisper") payload.place = move.place(payload.place);
    const set = {
      target: move.inKey(delivery.target),
      lane: move.inKey(delivery.lane),
      payload: JSON.stringify(payload),
    };
    return { where: { id: delivery.id, revision: delivery.revision }, set };
  });
  await tx.updateMany("deliveries", changes);
}

/** Follows a channel to its new id: its automations, the flows and checkpoints open in it, and posts still owed. */
export async function moveChannel(tx: Tx, from: Place, to: Place): Promise<void> {
  const move = new Move(from, to);
  for (const automation of await automationsIn(tx.db, from, Number.MAX_SAFE_INTEGER)) {
    const definition = definitionOf(automation);
    // A digest names the channels that it reads in its arguments.
    const args = JSON.parse(JSON.stringify(definition.args), (_key, value: unknown) =>
      typeof value === "string" ? move.inKey(value) : value,
    ) as typeof definition.args;
    await editAutomation(tx, automation.id, { ...move.placed(definition), args }, SYSTEM);
  }
  await moveFlows(tx, move);
  await moveDeliveries(tx, move);
}
