import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { startDiscord } from "../../test/stand-ins/discord.ts";
import { startSlack } from "../../test/stand-ins/slack.ts";
import { startTelegram } from "../../test/stand-ins/telegram.ts";
import { Installation } from "../rig/installation.ts";
import { Receiver } from "../rig/receiver.ts";

const SETTLE_MS = 15_000;
const WATCH_MS = 30_000;
const TIMINGS = 5;

export function median(values: number[]): number {
  return Number(values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]);
}

async function medianMs(work: () => Promise<unknown>, after: () => Promise<unknown> = async () => {}): Promise<number> {
  const times: number[] = [];
  while (times.length < TIMINGS) {
    const from = performance.now();
    await work();
    times.push(performance.now() - from);
    await after();
  }
  return median(times);
}

async function startUp(installation: Installation): Promise<{ readyMs: number; listMs: number }> {
  return {
    readyMs: await medianMs(
      () => installation.start(),
      () => installation.killAll(),
    ),
    listMs: await medianMs(() => installation.command("automations", "list")),
  };
}

export function smallStartUp(): Promise<{ readyMs: number; listMs: number }> {
  return Installation.with("sqlite", async (installation) => {
    await installation.import([{ name: "a", every: "1d", say: "hello", to: "none" }]);
    return startUp(installation);
  });
}

/** Ready includes loading the platform's SDK and connecting to its stand-in. */
export async function platformStartUps(): Promise<[platform: string, ms: number][]> {
  const times: [string, number][] = [];
  for (const [platform, open] of Object.entries({
    Slack: startSlack,
    Discord: startDiscord,
    Telegram: startTelegram,
  })) {
    const standIn = await open();
    const measured = Installation.with("sqlite", (installation) => {
      Object.assign(installation.env, standIn.env);
      return startUp(installation);
    });
    times.push([platform, (await measured.finally(() => standIn.close())).readyMs]);
  }
  return times;
}

/** Copies the rows of the store's one real run, since making a million would take longer than all the other rows. */
function multiplyHistory(path: string, runs: number): void {
  const db = new Database(path);
  db.exec(`pragma synchronous = off; pragma cache_size = -500000;
    create temp table copies as with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${runs - 1})
    select printf('%018d', n) as serial, (select id from automations where rowid = 1 + n % (select max(rowid) from automations)) as of_automation
    from numbers`);
  const copy = (table: string, where: string, changed: Record<string, string>): void => {
    const columns = db.prepare("select name from pragma_table_info(?)").pluck().all(table) as string[];
    const values = columns.map((column) => changed[column] ?? `"${column}"`);
    db.exec(`insert into ${table} select ${values} from (select * from ${table} where ${where} limit 1), copies`);
  };
  const flow = "'f_' || serial";
  copy("flows", "true", { id: flow, operation_id: "of_automation || '@' || serial", automation_id: "of_automation" });
  copy("deliveries", "true", { id: "'d_' || serial", flow_id: flow, automation_id: "of_automation" });
  copy("audit", "event = 'flow.succeeded'", { id: "'l_' || serial", subject: flow });
  db.close();
}

export interface Idle {
  cpuPercent: number;
  residentMb: number;
  storeMb: number;
  timings: Record<string, number>;
}

export function idleAtScale(automations: number, runs: number): Promise<Idle> {
  return Receiver.with((receiver) =>
    Installation.with("sqlite", async (installation) => {
      const each = { every: "7d", say: "hello", to: receiver.url };
      await installation.import(Array.from({ length: automations }, (_, index) => ({ name: `a${index}`, ...each })));
      await installation.command("automations", "run", "a0");
      const path = join(installation.home, "reprise.db");
      multiplyHistory(path, runs);

      const { readyMs, listMs } = await startUp(installation);
      const timings: Record<string, number> = { ready: readyMs, "automations list": listMs };
      const gateway = await installation.start();
      await sleep(SETTLE_MS);
      const before = gateway.usage();
      await sleep(WATCH_MS);
      const { cpuMs, residentMb } = gateway.usage();
      for (const command of ["automations runs a7", "automations why a7", "flows list", "tasks list", "status"]) {
        timings[command] = await medianMs(() => installation.command(...command.split(" ")));
      }
      timings["/metrics"] = await medianMs(() => gateway.metric("reprise_queue_depth"));
      const cpuPercent = ((cpuMs - before.cpuMs) / WATCH_MS) * 100;
      return { cpuPercent, residentMb, storeMb: statSync(path).size / 2 ** 20, timings };
    }),
  );
}
