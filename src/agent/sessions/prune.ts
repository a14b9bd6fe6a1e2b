import { DAY } from "../../core/clock.ts";
import type { Tx } from "../../store/store.ts";

const SESSIONS_KEPT_MS = 30 * DAY;
const USAGE_KEPT_MS = 400 * DAY;

export async function pruneAgentRecords(tx: Tx): Promise<void> {
  await tx.db
    .deleteFrom("session_entries")
    .where("at", "<", tx.now - SESSIONS_KEPT_MS)
    .execute();
  await tx.db
    .deleteFrom("model_calls")
    .where("at", "<", tx.now - USAGE_KEPT_MS)
    .execute();
}
