import { type Block, type Message, named, note, say, text } from "../../core/message.ts";
import type { Origin, PersonId, Place } from "../../core/places.ts";
import { plural } from "../../core/text.ts";
import { definitionOf } from "../../scheduler/definition.ts";
import { automationsIn, automationsOwnedBy } from "../../scheduler/find.ts";
import type { AutomationRow, Db } from "../../store/tables.ts";
import { MOST_AUTOMATIONS_EACH } from "./automate.ts";
import { isPartOf } from "./pick.ts";
import { nextRunsOf, whenOf } from "./restatement.ts";

const NOTHING_YET = 'You have no automations yet. Try "every weekday at 9am summarize #general".';

export function stateOf(automation: AutomationRow): string {
  if (!automation.enabled) return `paused${automation.disabled_reason ? ` (${automation.disabled_reason})` : ""}`;
  const next = nextRunsOf(automation, 1);
  return next ? `next ${next}` : "on";
}

/** A reminder set in a DM is nobody else's business, so no other channel hears of it. */
export function isConfidential(automation: AutomationRow, shownIn: Origin): boolean {
  return !shownIn.direct && !isPartOf(automation, shownIn) && definitionOf(automation).origin?.private === true;
}

export function automationLine(automation: AutomationRow, withOwner = false): Block {
  const definition = definitionOf(automation);
  const { task, target, owner, ownerName } = definition;
  const elsewhere = target.kind === "chat" && automation.target_channel !== automation.origin_channel;
  return text(
    "• ",
    { bold: automation.name },
    `: ${task}, ${whenOf(definition)}`,
    ...(elsewhere ? [", to ", { channel: target.place, name: target.name }] : []),
    ` · ${stateOf(automation)}`,
    ...(withOwner ? [" · ", named(owner, ownerName)] : []),
  );
}

function shownIn(origin: Origin, automations: AutomationRow[]): Block[] {
  const shown = automations.filter((automation) => !isConfidential(automation, origin));
  const hidden = automations.length - shown.length;
  return [
    ...shown.map((automation) => automationLine(automation)),
    ...(hidden > 0
      ? [note(`And ${plural(hidden, "private one")}; ask me in a DM to see ${hidden === 1 ? "it" : "them"}.`)]
      : []),
  ];
}

export async function ownList(db: Db, person: PersonId, origin: Origin): Promise<Message> {
  const automations = await automationsOwnedBy(db, person, MOST_AUTOMATIONS_EACH);
  return automations.length === 0
    ? say(NOTHING_YET)
    : { blocks: [text("Your automations:"), ...shownIn(origin, automations)] };
}

export async function channelList(db: Db, place: Place): Promise<Message> {
  const automations = await automationsIn(db, place, MOST_AUTOMATIONS_EACH);
  if (automations.length === 0) return say("Nothing is scheduled in this channel.");
  return { blocks: [text("In this channel:"), ...automations.map((automation) => automationLine(automation, true))] };
}
