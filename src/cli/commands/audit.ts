import type { Command } from "commander";
import { type AuditQuery, readAuditLog } from "../../flows/audit-log.ts";
import { type ListFlags, positiveInteger, print, rowLimit, table } from "../output.ts";
import { withApp } from "../with-app.ts";

export function register(program: Command): void {
  program
    .command("audit [id]")
    .description("the log of transitions, policy decisions and who decided what, newest first")
    .option("--actor <person>", "only what this person did, such as slack:U123")
    .option("--event <name>", "only this event or kind, such as checkpoint or policy.refused")
    .option("--before <entry>", "only entries older than this one")
    .option("--limit <count>", "how many to show", positiveInteger)
    .action((subject: string | undefined, flags: ListFlags & AuditQuery) =>
      withApp(async ({ store }) => {
        const { entries, total } = await readAuditLog(store.db, { ...flags, subject, limit: rowLimit(flags) });
        const rows = entries.map(({ at, actor, event, subject, details }) => [
          at,
          actor,
          event,
          subject,
          details ? JSON.stringify(details) : "",
        ]);
        print(flags, entries, () =>
          total === 0
            ? ["There are no such entries."]
            : table(["AT", "WHO", "EVENT", "SUBJECT", "DETAILS"], rows, total),
        );
      }),
    );
}
