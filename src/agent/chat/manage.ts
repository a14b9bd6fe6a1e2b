import { revokeGrants } from "../../approvals/grants.ts";
import { mayManage } from "../../core/access.ts";
import { Forbidden, NotFound, UserError } from "../../core/errors.ts";
import type { Mention } from "../../core/inbound.ts";
import { type Block, named, type Span, say, text } from "../../core/message.ts";
import { listed } from "../../core/text.ts";
import { closePressedCard } from "../../delivery/cards.ts";
import {
  disableAutomation,
  editAutomation,
  enableAutomation,
  pauseAutomation,
  removeAutomation,
  rollBackAutomation,
  upcomingRuns,
} from "../../scheduler/automations.ts";
import { type Definition, type Draft, definitionOf, scheduleOf } from "../../scheduler/definition.ts";
import { explain } from "../../scheduler/explain.ts";
import { lockAutomation } from "../../scheduler/find.ts";
import { resendResult } from "../../scheduler/history.ts";
import { runAutomation } from "../../scheduler/runs.ts";
import { formatInstant } from "../../scheduler/time/instants.ts";
import { changeSchedule, readMoment } from "../../scheduler/time/read-schedule.ts";
import type { Tx } from "../../store/store.ts";
import type { AutomationRow } from "../../store/tables.ts";
import type { Management } from "./commands.ts";
import { isConfidential, stateOf } from "./listing.ts";
import { claimCard, clearPrompts } from "./memory.ts";
import { isPartOf } from "./pick.ts";
import { nextRunsOf, restatement } from "./restatement.ts";
import { prepare } from "./serve.ts";
import { offerTransfer } from "./transfer.ts";
import type { Turn } from "./turn.ts";
import { readRequest } from "./wishes.ts";

const NAMES_OFFERED = 20;

function checkManager({ services, person }: Turn, automation: AutomationRow): void {
  if (!mayManage(services.config, person, automation.owner)) {
    throw new Forbidden(`Only the owner of ${automation.name} or an admin can do that, so nothing changed.`);
  }
}

function nextRun(automation: AutomationRow): string {
  const next = nextRunsOf(automation, 1);
  return next ? `Its next run is ${next}.` : "It has no further run.";
}

function zoneOf(automation: AutomationRow): string {
  return scheduleOf(definitionOf(automation))?.tz ?? "UTC";
}

/** Ownership is checked again under the lock, since it may have changed hands since the turn looked. */
function change(turn: Turn, id: string, apply: (tx: Tx, automation: AutomationRow) => Promise<Block[]>): Promise<void> {
  return turn.commit("change", async (tx) => {
    const automation = await lockAutomation(tx, id);
    checkManager(turn, automation);
    await clearPrompts(tx, turn.person, turn.origin);
    const blocks = await apply(tx, automation);
    if (blocks.length > 0) await turn.say(tx, { blocks });
  });
}

function done(verb: string, { name }: AutomationRow, ...rest: Span[]): Block[] {
  return [text(`${verb} `, { bold: name }, ...rest)];
}

function described(turn: Turn, automation: AutomationRow, now: number): Block[] {
  return isConfidential(automation, turn.origin)
    ? [text(nextRun(automation))]
    : restatement(automation, turn.origin.place, now);
}

type Simple = "pause" | "resume" | "delete" | "run" | "skip" | "resend" | "rollback" | "revoke";

const SIMPLE: Record<Simple, (tx: Tx, automation: AutomationRow, turn: Turn) => Promise<Block[]>> = {
  pause: async (tx, { id }, { person }) => {
    const paused = await disableAutomation(tx, id, person);
    return done("Paused", paused, `. Say "resume ${paused.name}" to start it again.`);
  },
  resume: async (tx, { id }, { person }) => {
    const resumed = await enableAutomation(tx, id, person);
    return done("Resumed", resumed, `. ${nextRun(resumed)}`);
  },
  delete: async (tx, { id }, { person }) =>
    done("Deleted", await removeAutomation(tx, id, person), ". It will not run again."),
  run: async (tx, automation, { origin }) => {
    await runAutomation(tx, automation, { cause: "manual", from: origin });
    return done("Running", automation, " now. Its schedule stays as it is.");
  },
  resend: async (tx, automation, { person }) => {
    await resendResult(tx, automation, person);
    return done("Sending the last result of", automation, " again.");
  },
  rollback: async (tx, { id }, turn) => {
    const restored = await rollBackAutomation(tx, id, turn.person);
    return [...done("Undid the last change to", restored, "."), ...described(turn, restored, tx.now)];
  },
  revoke: async (tx, automation, { services, person }) => {
    await revokeGrants(tx, services.config, person, automation.id);
    return done("Revoked Always allow for", automation, ". Each run will ask again.");
  },
  skip: async (tx, automation, { person }) => {
    const [next] = upcomingRuns(automation, 1);
    if (next === undefined) throw new UserError(`${automation.name} has no next run to skip.`);
    const skipping = await pauseAutomation(tx, automation.id, person, next + 1);
    return done("I will skip", automation, ` on ${formatInstant(next, zoneOf(automation))}. ${nextRun(skipping)}`);
  },
};

async function pauseUntil(turn: Turn, automation: AutomationRow, words: string): Promise<void> {
  const tz = (await turn.profile()).tz ?? zoneOf(automation);
  const moment = readMoment(words, { now: new Date(turn.event.at), tz });
  if ("ask" in moment) throw new UserError(`${moment.ask} Say, for example, "pause ${automation.name} until Monday".`);
  return change(turn, automation.id, async (tx, current) => {
    if (!current.enabled) await enableAutomation(tx, current.id, turn.person);
    const paused = await pauseAutomation(tx, current.id, turn.person, moment.at);
    return done("Paused", paused, ` until ${formatInstant(moment.at, tz)} (${tz}). ${nextRun(paused)}`);
  });
}

/** New words for an automation are a new task if they read as one, and otherwise a new time. */
async function editFrom(
  turn: Turn,
  automation: AutomationRow,
  words: string,
  mentions: Mention[],
): Promise<Partial<Draft> | { ask: string }> {
  const definition = definitionOf(automation);
  const at = await turn.at();
  const request = readRequest(words, mentions, at);
  if (request.wish.kind !== "open" && request.wish.kind !== "that") {
    const { work, target } = await prepare(turn, request, "isolated");
    // What a person in chat defines is never approved as written.
    return { ...work, trusted: false, ...(target ? { target } : {}) };
  }
  const schedule = scheduleOf(definition);
  if (!schedule) throw new UserError(`${automation.name} runs on an event, so it has no time to change.`);
  const changed = changeSchedule(schedule, words, at);
  return "ask" in changed ? changed : { trigger: { kind: "schedule", schedule: changed.schedule } };
}

export async function edit(turn: Turn, automation: AutomationRow, words: string, mentions: Mention[]): Promise<void> {
  checkManager(turn, automation);
  const changes =
    words === ""
      ? { ask: `When should ${automation.name} run instead?` }
      : await editFrom(turn, automation, words, mentions);
  if ("ask" in changes) return turn.prompt(say(changes.ask), { kind: "new-time", automationId: automation.id });
  return revise(turn, automation.id, () => changes);
}

function revise(turn: Turn, id: string, changesTo: (current: Definition) => Partial<Draft>): Promise<void> {
  return change(turn, id, async (tx, current) => {
    const edited = await editAutomation(tx, id, changesTo(definitionOf(current)), turn.person);
    return [
      ...done("Changed", edited, `, which is now version ${edited.version}.`),
      ...described(turn, edited, tx.now),
    ];
  });
}

/** Anyone may read about an automation in a channel that it is part of. */
function checkViewer(turn: Turn, automation: AutomationRow): void {
  if (!isPartOf(automation, turn.origin)) checkManager(turn, automation);
  if (isConfidential(automation, turn.origin))
    throw new UserError(`${automation.name} is private; ask me about it in a DM.`);
}

export async function manage(
  turn: Turn,
  command: Management,
  automation: AutomationRow,
  mentions: Mention[],
): Promise<void> {
  switch (command.kind) {
    case "show":
      checkViewer(turn, automation);
      return turn.answer({
        blocks: [
          text(
            { bold: automation.name },
            `, version ${automation.version}, set up by `,
            named(automation.owner),
            ` · ${stateOf(automation)}`,
          ),
          ...restatement(automation, turn.origin.place, turn.event.at),
        ],
      });
    case "why": {
      checkViewer(turn, automation);
      const reasons = await turn.look("why", async () => (await explain(turn.services, automation)).reasons);
      return turn.answer({ blocks: [text({ bold: automation.name }), ...reasons.map((reason) => text(reason.text))] });
    }
    case "pause-until":
      return pauseUntil(turn, automation, command.words);
    case "change":
      return edit(turn, automation, command.words, mentions);
    case "policy":
      return revise(turn, automation.id, ({ policy }) => ({ policy: { ...policy, ...command.policy } }));
    case "give":
      checkManager(turn, automation);
      return offerTransfer(turn, automation, command.to, mentions);
    default: {
      const apply = SIMPLE[command.kind];
      return change(turn, automation.id, (tx, current) => apply(tx, current, turn));
    }
  }
}

/** When the words fit no automation, or several. */
export function askWhich(
  turn: Turn,
  command: Management,
  fitting: AutomationRow[],
  mentions: Mention[],
): Promise<void> {
  if (fitting.length === 0) throw new NotFound('I found no such automation; say "list" to see yours.');
  const shown = fitting.filter((automation) => !isConfidential(automation, turn.origin)).slice(0, NAMES_OFFERED);
  const names =
    shown.length > 0
      ? `: ${listed(
          shown.map(({ name }) => name),
          "disjunction",
        )}`
      : "";
  return turn.prompt(say(`Which one${names}? Reply with its name.`), { kind: "which", command, mentions });
}

const PRESSED = { pause: "Paused", resume: "Resumed", run: "Run", delete: "Removed", test: "Retried" };

function isPress(choice: string): choice is keyof typeof PRESSED {
  return Object.hasOwn(PRESSED, choice);
}

/** A button on a notice, a failed test or a person's own page. */
export function pressAutomation(turn: Turn, id: string, choice: string): Promise<void> {
  const { event, origin, person } = turn;
  return change(turn, id, async (tx, automation) => {
    if (!isPress(choice)) throw new UserError("That button no longer does anything.");
    const card = event.kind === "click" ? event.card : undefined;
    if (card && !(await claimCard(tx, card, person)))
      throw new UserError("That was already answered, so nothing changed.");
    await closePressedCard(tx, card, [`${PRESSED[choice]} by `, named(person), "."]);
    if (choice !== "test") return SIMPLE[choice](tx, automation, turn);
    await runAutomation(tx, automation, { cause: "test", from: origin });
    return [];
  });
}
