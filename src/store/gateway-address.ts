import type { Config } from "../core/config.ts";
import { readSetting, writeSetting } from "./settings.ts";
import type { Store } from "./store.ts";

const LAST_ADDRESS = "dashboard/address";

/** Where a server that listens on this host and port can be reached from its own machine. */
export function localUrl(host: string, port: number): string {
  const reachable = ["0.0.0.0", "::"].includes(host) ? "127.0.0.1" : host;
  return `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`;
}

/** A command in another terminal may not have the `PORT` that the gateway was given. */
export function rememberAddress(store: Store, config: Config, url: string): Promise<void> {
  return store.write((tx) => writeSetting(tx, LAST_ADDRESS, config.url ?? url));
}

export async function gatewayUrl(store: Store, config: Config): Promise<string> {
  return config.url ?? (await readSetting(store.db, LAST_ADDRESS)) ?? localUrl(config.host, config.port);
}
