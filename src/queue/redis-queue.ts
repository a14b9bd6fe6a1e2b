import { Queue as BullQueue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { messageOf, UserError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Topic } from "../store/store.ts";
import type { Queue } from "./queue.ts";

// A woken worker takes all that is due, so a burst needs few jobs.
const WAKE_GAP_MS = 20;
// A process that does the work itself has no need to hurry the others, and gets on with it first.
const OWN_TURN_MS = 50;
const retryStrategy = (tries: number): number => Math.min(tries * 200, 2000);

export async function openRedisQueue(url: string, storeId: string, local: Queue, log: Log): Promise<Queue> {
  let lastError = "no answer";
  const onError = (error: Error): void => {
    lastError = error.message || String((error as NodeJS.ErrnoException).code);
    log.debug({ error: lastError }, "Redis is unreachable; the sweep finds the work meanwhile");
  };
  const unreachable = (cause: string): UserError =>
    new UserError(`Cannot reach Redis (${cause}); check REDIS_URL, or unset it to use the in-process queue.`);

  const producer = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    connectTimeout: 5000,
    retryStrategy,
  });
  producer.on("error", onError);
  try {
    await producer.connect();
  } catch {
    producer.disconnect();
    throw unreachable(lastError);
  }

  const nameOf = (topic: Topic): string => `reprise-${storeId}-${topic}`;
  const queues = new Map<Topic, BullQueue>();
  const unsent = new Map<Topic, string>();
  const workedHere = new Set<Topic>();
  const closers: (() => Promise<void>)[] = [];
  let gap: NodeJS.Timeout | null = null;

  function flush(): void {
    gap = unsent.size > 0 ? setTimeout(flush, WAKE_GAP_MS).unref() : null;
    for (const [topic, id] of unsent) {
      const queue = queues.get(topic) ?? new BullQueue(nameOf(topic), { connection: producer }).on("error", onError);
      queues.set(topic, queue);
      const options = { removeOnComplete: true, removeOnFail: true };
      queue.add("wake", { id }, options).catch(onError);
    }
    unsent.clear();
  }

  return {
    kind: "redis",
    wake(topic, id) {
      local.wake(topic, id);
      unsent.set(topic, id);
      if (gap) return;
      if (workedHere.has(topic)) gap = setTimeout(flush, OWN_TURN_MS).unref();
      else flush();
    },
    work(topic, onWake) {
      local.work(topic, onWake);
      workedHere.add(topic);
      const connection = new Redis(url, { maxRetriesPerRequest: null, retryStrategy }).on("error", onError);
      const worker = new Worker(nameOf(topic), async () => onWake(), { connection, skipStalledCheck: true });
      worker.on("error", onError);
      closers.push(async () => {
        await worker.close(true);
        connection.disconnect();
      });
    },
    async check() {
      await producer.ping().catch((error: unknown) => {
        throw unreachable(producer.status === "ready" ? messageOf(error) : lastError);
      });
    },
    async close() {
      if (gap) clearTimeout(gap);
      await local.close();
      await Promise.allSettled([
        ...closers.map((close) => close()),
        ...[...queues.values()].map((queue) => queue.close()),
      ]);
      producer.disconnect();
    },
  };
}
