import { useEffect, useState } from "react";
import { call, hasStatus } from "./api.ts";
import { refresh } from "./data.ts";

export type Connection = "connecting" | "live" | "offline" | "signed-out";

const RETRY_MS = 2000;
const SHORTEST_GAP_MS = 150;

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** A browser has six connections to a host, so a tab that nobody is looking at holds none. */
async function untilVisible(): Promise<void> {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

async function follow(report: (connection: Connection) => void, signal: AbortSignal): Promise<void> {
  let after: string | undefined;
  while (!signal.aborted) {
    try {
      ({ mark: after } = await call("GET /changes", { after }, signal));
      report("live");
      const began = performance.now();
      // Also after a quiet wait, since time alone changes some things, such as which workers count as alive.
      await refresh();
      // The slower a busy gateway answers, the less often it is asked.
      await pause(SHORTEST_GAP_MS + 3 * (performance.now() - began));
      await untilVisible();
    } catch (error) {
      if (signal.aborted) return;
      if (hasStatus(error, 401)) return report("signed-out");
      report("offline");
      after = undefined;
      await pause(RETRY_MS);
    }
  }
}

/** Keeps every query on the screen current. */
export function useLiveUpdates(): Connection {
  const [connection, setConnection] = useState<Connection>("connecting");
  useEffect(() => {
    const stop = new AbortController();
    void follow(setConnection, stop.signal);
    return () => stop.abort();
  }, []);
  return connection;
}
