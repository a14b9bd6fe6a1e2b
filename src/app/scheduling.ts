import type { Platform } from "../core/places.ts";
import type { Duty } from "../queue/sweep.ts";
import { schedulesHere } from "../scheduler/switch.ts";
import { Ticker } from "../scheduler/ticker.ts";
import { Watchers } from "../scheduler/watch/watchers.ts";
import type { App } from "./create-app.ts";

/** With `only`, just the slots of the automations that were set up on that platform. */
export function schedulingDuties(app: App, only?: Platform): Duty[] {
  if (!schedulesHere(app.config)) return [];
  const ticker = new Ticker(app, { only, isDisconnected: (platform) => Boolean(app.connections.get(platform)) });
  return only ? [ticker] : [ticker, new Watchers(app, app.processId)];
}
