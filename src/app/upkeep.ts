import { heartbeatPath, syncHeartbeat } from "../agent/heartbeat/manage.ts";
import { pruneAgentRecords } from "../agent/sessions/prune.ts";
import { HOUR } from "../core/clock.ts";
import { fileStamp } from "../hooks/file-stamp.ts";
import type { Duty } from "../queue/sweep.ts";
import type { ProcessRow } from "../store/tables.ts";
import type { App } from "./create-app.ts";

/** Follows the operator's files (orders, hooks, heartbeat), so that no flow has to look at them. */
export function upkeep(app: App, role: ProcessRow["role"]): Duty {
  const { store, orders, hooks, config } = app;
  const gateway = role === "gateway";
  orders.copiesFile ||= gateway;
  let heartbeatStamp: string | null | undefined;
  let pruneAt = store.clock.now() + HOUR;
  return {
    name: "upkeep",
    async round() {
      // Not awaited: a hook that is slow to load must hold nothing else up.
      hooks.rescan().catch(() => {});
      await orders.current();
      if (!gateway) return null;
      const stamp = fileStamp(heartbeatPath(config));
      if (stamp !== heartbeatStamp) await syncHeartbeat(app);
      heartbeatStamp = stamp;
      if (store.clock.now() >= pruneAt) {
        await store.write(pruneAgentRecords);
        pruneAt = store.clock.now() + HOUR;
      }
      return null;
    },
  };
}
