import type { Action } from "../flows/action.ts";
import type { Services } from "../flows/services.ts";

/** The steps that belong to the session core. */
export function chatActions(_services: Services): Action[] {
  return [];
}
