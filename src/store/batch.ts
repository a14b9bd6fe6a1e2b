import { setTimeout as delay } from "node:timers/promises";
import type { Store, Tx } from "./store.ts";
import { isStoreTrouble } from "./trouble.ts";

const LARGEST_BATCH = 500;
const BUSY_BATCH = 16;

interface Entry<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Turns a write for many items into a call for one. Items that arrive while a batch commits form the next, so a busy
 * process pays one transaction and a few statements for hundreds of transitions, and an idle one waits for nothing.
 * With `lingerMs`, a busy one also pauses between batches, for items that trickle in and that nobody is waiting on.
 */
export function batched<Item, Result>(
  store: Store,
  apply: (tx: Tx, items: Item[]) => Promise<Result[]>,
  lingerMs = 0,
): (item: Item) => Promise<Result> {
  const waiting: Entry<Item, Result>[] = [];
  let draining = false;

  async function commit(entries: Entry<Item, Result>[]): Promise<void> {
    try {
      const items = entries.map((entry) => entry.item);
      const results = await store.write((tx) => apply(tx, items));
      for (const [index, entry] of entries.entries()) entry.resolve(results[index] as Result);
    } catch (error) {
      // One bad item must not fail its neighbours.
      if (entries.length > 1 && !isStoreTrouble(error)) await Promise.all(entries.map((entry) => commit([entry])));
      else for (const entry of entries) entry.reject(error);
    }
  }

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, LARGEST_BATCH);
      await commit(batch);
      if (lingerMs > 0 && batch.length >= BUSY_BATCH && waiting.length < LARGEST_BATCH) await delay(lingerMs);
    }
    draining = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (draining) return;
      draining = true;
      setImmediate(drain);
    });
}

/** A process that lost a lease and took it again can have two writes for one row in a batch. Only the newer counts. */
export function newestRevisions<Item>(
  items: Item[],
  rowOf: (item: Item) => { id: string; revision: number },
): Set<Item> {
  const newest = new Map<string, Item>();
  for (const item of items) {
    const { id, revision } = rowOf(item);
    const rival = newest.get(id);
    if (!rival || rowOf(rival).revision < revision) newest.set(id, item);
  }
  return new Set(newest.values());
}
