import type { Command } from "commander";
import type { App } from "../../app/create-app.ts";
import { UserError } from "../../core/errors.ts";
import { OPERATOR } from "../../core/places.ts";
import { findFlow } from "../../flows/flows.ts";
import { definitionOf, zoneOf } from "../../scheduler/definition.ts";
import { findAutomation } from "../../scheduler/find.ts";
import { listRuns, type RunView, resendResult, resultText, runViews } from "../../scheduler/history.ts";
import { type ExtraRun, runAutomation } from "../../scheduler/runs.ts";
import { parseInstant } from "../../scheduler/time/instants.ts";
import { automationView } from "../../scheduler/views.ts";
import type { AutomationRow } from "../../store/tables.ts";
import { type JsonFlag, type ListFlags, positiveInteger, print, rowLimit, warn } from "../output.ts";
import { withApp } from "../with-app.ts";
import { runEnding, runTable } from "./automations-lines.ts";

async function viewOf({ store }: App, flowId: string): Promise<RunView> {
  const flow = await findFlow(store.db, flowId);
  const [view] = await runViews(store.db, [flow]);
  return { ...(view as RunView), result: await resultText(store.db, flow) };
}

function wentWrong({ status, delivery }: RunView): boolean {
  return ["failed", "cancelled", "unknown"].includes(status) || (delivery !== null && delivery !== "delivered");
}

/** Sees a flow and its deliveries through in this process, so that no gateway is needed. */
async function seeThrough(app: App, flowId: string): Promise<RunView> {
  await (await import("../../app/drive.ts")).driveFlow(app, flowId);
  const run = await viewOf(app, flowId);
  if (wentWrong(run)) {
    warn(runEnding(run));
    process.exitCode = 1;
  }
  return run;
}

export async function runHere(app: App, automation: AutomationRow, run: ExtraRun): Promise<RunView> {
  if (automation.ended_as === "removed") throw new UserError(`"${automation.name}" has been removed; add it again.`);
  const flow = await app.store.write((tx) => runAutomation(tx, automation, { ...run, reserved: true }));
  return seeThrough(app, flow.id);
}

export function runLines(run: RunView): string[] {
  return [...(run.result ? [run.result] : []), ...(wentWrong(run) ? [] : [runEnding(run)])];
}

export function registerRuns(automations: Command): void {
  automations
    .command("run <name>")
    .description("run it now and print the result; its schedule does not move")
    .option("--shadow", "do the reads, and only record what it would run and send")
    .action((name: string, flags: JsonFlag & { shadow?: boolean }) =>
      withApp(async (app) => {
        const { shadow } = flags;
        const automation = await findAutomation(app.store.db, name);
        const run = await runHere(app, automation, { cause: shadow ? "test" : "manual", shadow });
        print(flags, run, () => runLines(run));
      }),
    );
  automations
    .command("runs <name>")
    .description("list its runs, newest first")
    .option("--limit <count>", "how many", positiveInteger)
    .action((name: string, flags: ListFlags) =>
      withApp(async ({ store }) => {
        const automation = await findAutomation(store.db, name);
        const { runs, total } = await listRuns(store.db, automation.id, { limit: rowLimit(flags) });
        print(flags, runs, () => runTable(runs, total, automationView(automation, store.clock.now())));
      }),
    );
  automations
    .command("why <name>")
    .description("say why it did not run, or why nothing arrived")
    .option("--at <time>", "for the slots up to this time, such as 2027-01-11T09:00")
    .action((name: string, flags: JsonFlag & { at?: string }) =>
      withApp(async (app) => {
        const automation = await findAutomation(app.store.db, name);
        const here = { now: app.store.clock.now(), tz: zoneOf(definitionOf(automation)) };
        const { explain } = await import("../../scheduler/explain.ts");
        const why = await explain(
          app,
          automation,
          flags.at === undefined ? undefined : parseInstant(flags.at, here).at,
        );
        print(flags, why, () => [
          `${automation.name}: ${why.automation.when}`,
          ...why.reasons.map(({ text }) => `- ${text}`),
        ]);
      }),
    );
  automations
    .command("resend <name>")
    .description("send its last result again, without redoing the work")
    .option("--run <flow>", "the result of this run instead")
    .action((name: string, flags: JsonFlag & { run?: string }) =>
      withApp(async (app) => {
        const automation = await findAutomation(app.store.db, name);
        const run = await seeThrough(
          app,
          await app.store.write((tx) => resendResult(tx, automation, OPERATOR, flags.run)),
        );
        print(flags, run, () => runLines(run));
      }),
    );
}
