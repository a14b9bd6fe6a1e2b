import type { Action } from "../flows/action.ts";
import type { Services } from "../flows/services.ts";
import { checkUrlAction } from "./check-url.ts";
import { sayAction } from "./say.ts";
import { sendAction } from "./send.ts";
import { workActions } from "./work-actions.ts";

/** The steps that any workflow can use. */
export function builtInActions(services: Services): Action[] {
  return [sayAction, sendAction(services), checkUrlAction(services), ...workActions(services)];
}
