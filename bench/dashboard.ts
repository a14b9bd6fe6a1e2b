// How long the dashboard's requests take with 100,000 runs in the store.
import { sql } from "kysely";
import { newId } from "../src/core/ids.ts";
import { Store } from "../src/store/store.ts";
import { Installation, PROFILES, until } from "./rig/installation.ts";

const RUNS = 100_000;
const AUTOMATIONS = 1000;
const BATCH = 2000;
const SAMPLES = 15;
const TOKEN = "a-token-for-the-benchmark";

type Api = <T>(path: string, method?: string) => Promise<T>;

/** Copies one real run, with its steps, delivery and audit records. Half of the copies are its automation's. */
async function copyRun({ home, env }: Installation, flowId: string): Promise<void> {
  const store = await Store.open({ home, databaseUrl: env.DATABASE_URL });
  const { db } = store;
  const flow = await db.selectFrom("flows").selectAll().where("id", "=", flowId).executeTakeFirstOrThrow();
  const steps = await db.selectFrom("steps").selectAll().where("flow_id", "=", flowId).execute();
  const deliveries = await db.selectFrom("deliveries").selectAll().where("flow_id", "=", flowId).execute();
  const audit = await db.selectFrom("audit").selectAll().where("subject", "=", flowId).execute();
  const automations = await db.selectFrom("automations").select("id").execute();
  for (let made = 0; made < RUNS; made += BATCH) {
    const ids = Array.from({ length: BATCH }, () => newId("f"));
    const ownerOf = (index: number): string | null => automations[index]?.id ?? flow.automation_id;
    await store.write(async (tx) => {
      await tx.insertMany(
        "flows",
        ids.map((id, index) => ({ ...flow, id, operation_id: id, automation_id: ownerOf(index) })),
      );
      await tx.insertMany(
        "steps",
        ids.flatMap((flow_id) => steps.map((row) => ({ ...row, flow_id }))),
      );
      await tx.insertMany(
        "deliveries",
        ids.flatMap((flow_id) => deliveries.map((row) => ({ ...row, id: newId("d"), flow_id }))),
      );
      await tx.insertMany(
        "audit",
        ids.flatMap((subject) => audit.map((row) => ({ ...row, id: newId("l"), subject }))),
      );
    });
  }
  // Autovacuum would have gathered statistics long before a real store grew this large.
  if (store.dialect === "postgres") await sql`analyze`.execute(db);
  await store.close();
}

async function medianMs(api: Api, path: string): Promise<number> {
  const times: number[] = [];
  while (times.length < SAMPLES) {
    const began = performance.now();
    await api(path);
    times.push(performance.now() - began);
  }
  return Math.round(times.sort((a, b) => a - b)[SAMPLES >> 1] ?? 0);
}

async function measure(installation: Installation): Promise<Record<string, number>> {
  installation.env.REPRISE_ADMIN_TOKEN = TOKEN;
  await installation.import(
    Array.from({ length: AUTOMATIONS }, (_, index) => ({
      name: `a${index}`,
      every: "1d",
      say: "hello",
      to: "web:chat",
    })),
  );
  const { url } = await installation.start();
  const api: Api = async (path, method = "GET") => {
    const response = await fetch(`${url}/api${path}`, { method, headers: { authorization: `Bearer ${TOKEN}` } });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
  const { flowId } = await api<{ flowId: string }>("/automations/a0/test", "POST");
  const { automation } = await api<{ automation: { id: string } }>("/automations/a0");
  await until(
    async () => (await api<{ run: { delivery: string } }>(`/runs/${flowId}`)).run.delivery === "delivered",
    "a run",
  );
  await copyRun(installation, flowId);
  const paths = {
    "automations, 30": "/automations?limit=30",
    "timeline, 30": "/timeline?limit=30",
    "runs, first page": "/runs?limit=25",
    "runs, last page": `/runs?limit=25&cursor=${flowId}0`,
    "runs that went wrong": "/runs?limit=25&show=troubled",
    "runs of one automation": `/runs?limit=25&automation=${automation.id}`,
    "one run": `/runs/${flowId}`,
    why: "/automations/a0/why",
    "audit log": "/audit",
    "audit log, one kind": "/audit?event=checkpoint",
    status: "/status",
    counts: "/counts",
    changes: "/changes",
  };
  const medians: Record<string, number> = {};
  for (const [name, path] of Object.entries(paths)) medians[name] = await medianMs(api, path);
  return medians;
}

for (const profile of PROFILES) {
  console.log(`${profile}, median milliseconds of ${SAMPLES} requests`);
  console.table(await Installation.with(profile, measure));
}
