import type { Command } from "commander";
import { budgetsOf, startOfDay } from "../../agent/model/budgets.ts";
import { describeCost, describeUsage, dollars, usageByAutomation, usageSince } from "../../agent/model/usage.ts";
import { DAY, iso } from "../../core/clock.ts";
import { plural } from "../../core/text.ts";
import { type JsonFlag, positiveInteger, print, TABLE_ROWS, table } from "../output.ts";
import { withApp } from "../with-app.ts";

function usage(flags: JsonFlag & { days: number }): Promise<void> {
  return withApp(async ({ store, orders }) => {
    const now = store.clock.now();
    const since = Math.max(0, now - flags.days * DAY);
    const automations = await usageByAutomation(store.db, since);
    const today = await usageSince(store.db, startOfDay(now));
    const { day } = budgetsOf((await orders.current()).rules);
    const rows = automations
      .slice(0, TABLE_ROWS)
      .map((row) => [
        row.name ?? "(chat and commands)",
        ...[row.calls, row.inputTokens, row.outputTokens].map((count) => count.toLocaleString("en")),
        describeCost(row),
      ]);
    print(flags, { since: iso(since), automations, today, dailyBudget: day }, () => [
      ...(rows.length > 0
        ? table(["AUTOMATION", "CALLS", "TOKENS IN", "TOKENS OUT", "COST"], rows, automations.length)
        : [`No model was called in the last ${plural(flags.days, "day")}.`]),
      "",
      `Today (UTC): ${describeUsage(today)}.`,
      `Daily budget: ${plural(day.steps, "model call")}, ${plural(day.tokens, "token")}, ${dollars(day.cost)}.`,
    ]);
  });
}

export function register(program: Command): void {
  program
    .command("usage")
    .description("model calls, tokens and cost, by automation")
    .option("--days <n>", "how far back to count", positiveInteger, 30)
    .action(usage);
}
