import { join } from "node:path";
import type { Command } from "commander";
import { homeOf } from "../../core/config.ts";
import { silentLog } from "../../core/log.ts";
import { protectVariables } from "../../core/secrets.ts";
import { Hooks } from "../../hooks/hooks.ts";
import { type JsonFlag, print, table } from "../output.ts";

async function list(flags: JsonFlag): Promise<void> {
  protectVariables(process.env);
  const home = homeOf(process.env);
  const hooks = new Hooks(home, silentLog);
  const found = (await hooks.list().finally(() => hooks.close())).map(({ name, kind, events, problem }) => ({
    name,
    kind,
    events,
    problem,
  }));
  const rows = found.map(({ name, kind, events, problem }) => [
    name,
    kind,
    problem ? "broken" : "ok",
    events.join(", "),
  ]);
  const problems = found.flatMap(({ name, events, problem }) =>
    problem
      ? ["", `${name}: ${problem}`, ...(events.length > 0 ? ["It refuses every tool call until it is mended."] : [])]
      : [],
  );
  print(flags, found, () =>
    found.length > 0
      ? [...table(["NAME", "KIND", "STATE", "EVENTS"], rows), ...problems]
      : [`There are no hooks in ${join(home, "hooks")}.`],
  );
}

export function register(program: Command): void {
  const hooks = program.command("hooks").description("your handlers in the hooks folder");
  hooks.command("list").description("load each one, and say what it listens for").action(list);
}
