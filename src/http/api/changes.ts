import { setTimeout as delay } from "node:timers/promises";
import { sql } from "kysely";
import { z } from "zod";
import { SECOND } from "../../core/clock.ts";
import { hashOf } from "../../core/json.ts";
import type { Db } from "../../store/tables.ts";
import { endpoint } from "./endpoint.ts";

const LOOK_EVERY_MS = 200;
/** Below the 30 s after which many proxies give up on a request. */
const LONGEST_WAIT_MS = 20 * SECOND;

/** Differs after any process has changed something. Each part reads one end of an index, or only the work in hand. */
async function markOf(db: Db): Promise<string> {
  const { rows } = await sql`select
    (select max(id) from audit) as audit,
    (select max(id) from flows) as flows,
    (select max(id) from deliveries) as deliveries,
    (select max(id) from skips) as skips,
    (select max(at) from offers) as offers,
    (select max(changed_at) from local_messages where channel = 'web:chat') as chat,
    (select sum(revision + 1) from (
      select revision from flows where due_at is not null order by due_at limit 500) f) as working,
    (select sum(revision + 1) from (
      select revision from deliveries where due_at is not null order by bucket, due_at limit 500) d) as sending
  `.execute(db);
  return hashOf(rows).slice(0, 16);
}

export const changeEndpoints = {
  "GET /changes": endpoint({
    summary: "Wait up to 20 s for anything to change",
    input: z.object({ after: z.string().optional().describe("The last mark. Without it, the answer comes at once.") }),
    output: z.object({ mark: z.string() }),
    async handle({ store }, { after }, gone) {
      const deadline = performance.now() + LONGEST_WAIT_MS;
      let mark = await markOf(store.db);
      while (mark === after && performance.now() < deadline) {
        await delay(LOOK_EVERY_MS);
        if (gone.aborted) break;
        mark = await markOf(store.db);
      }
      return { mark };
    },
  }),
};
