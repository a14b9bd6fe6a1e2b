import type { JsonObject } from "../core/json.ts";
import type { Origin, PersonId, Target } from "../core/places.ts";
import type { Workflow } from "../flows/workflow/form.ts";
import type { AutomationRow } from "../store/tables.ts";
import type { Language } from "./time/language.ts";
import type { Schedule } from "./time/schedule.ts";

export type Trigger = { kind: "schedule"; schedule: Schedule };

export interface Policy {
  /** How long a run may work. */
  budgetMs?: number;
}

/** What an automation, or one request, does. */
export interface Work {
  /** In plain words, such as "summarize #incidents". */
  task: string;
  workflow: Workflow;
  args: JsonObject;
  /** The same for any two requests that do the same work, however they were worded. */
  plan: string | null;
}

/** One immutable version of an automation. */
export interface Definition extends Omit<Work, "workflow"> {
  name: string;
  owner: PersonId;
  ownerName?: string;
  workflowHash: string;
  trigger: Trigger;
  target: Target;
  /** Null when it was made on the command line or the dashboard. */
  origin: Origin | null;
  /** Defined by the operator, and so approved as written. */
  trusted: boolean;
  policy: Policy;
  lang: Language;
}

/** A definition whose workflow is not in the store yet. */
export type Draft = Omit<Definition, "workflowHash"> & Pick<Work, "workflow">;

export function definitionOf(automation: Pick<AutomationRow, "definition">): Definition {
  return JSON.parse(automation.definition) as Definition;
}

/** Null for a trigger that is an event. */
export function scheduleOf({ trigger }: Pick<Definition, "trigger">): Schedule | null {
  return trigger.kind === "schedule" ? trigger.schedule : null;
}
