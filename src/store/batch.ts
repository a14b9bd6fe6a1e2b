import type { Store, Tx } from "./store.ts";

const LARGEST_BATCH = 500;

interface Entry<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Turns a write for many items into a call for one. Items that arrive while a batch commits form the next, so a busy
 * process pays one transaction and a few statements for hundreds of transitions, and an idle one waits for nothing.
 */
export function batched<Item, Result>(
  store: Store,
  apply: (tx: Tx, items: Item[]) => Promise<Result[]>,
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
      if (entries.length > 1) await Promise.all(entries.map((entry) => commit([entry])));
      else entries[0]?.reject(error);
    }
  }

  async function drain(): Promise<void> {
    while (waiting.length > 0) await commit(waiting.splice(0, LARGEST_BATCH));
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
