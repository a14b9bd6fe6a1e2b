import type { Action } from "../../flows/action.ts";
import type { Services } from "../../flows/services.ts";
import { draftAction } from "./draft-action.ts";
import { invokeAction } from "./invoke.ts";

/** The steps that call a model. */
export function modelActions(services: Services): Action[] {
  return [invokeAction(services, "llm.invoke"), draftAction(services)];
}
