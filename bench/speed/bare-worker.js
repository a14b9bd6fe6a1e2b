// The baseline: a BullMQ worker that makes the same POST and keeps no records.
import { Worker } from "bullmq";
import { Redis } from "ioredis";

const [redisUrl, url] = process.argv.slice(2);

async function post({ data }) {
  const headers = { "content-type": "application/json", "idempotency-key": data.operationId };
  await (await fetch(url, { method: "POST", headers, body: JSON.stringify(data) })).arrayBuffer();
}

const connection = new Redis(redisUrl, { maxRetriesPerRequest: null });
await new Worker("bare", post, { connection, concurrency: 64 }).waitUntilReady();
// Reprise has loaded its HTTP client by the time that work falls due, so this does too.
await fetch("data:,");
console.log(JSON.stringify({ msg: "ready" }));
