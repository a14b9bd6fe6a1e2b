import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { messageOf, UserError } from "../core/errors.ts";
import { loadCommandHook } from "./command-hook.ts";
import { GUARD_EVENT, type Hook } from "./hook.ts";
import { loadModuleHook } from "./module-hook.ts";

/** Never throws. A file that cannot be loaded, and may have been meant as a guard, refuses every tool call. */
export async function loadHook(path: string, home: string, wasGuard: boolean): Promise<Hook> {
  const kind = /\.ya?ml$/i.test(path) ? "command" : "module";
  try {
    return await (kind === "command" ? loadCommandHook : loadModuleHook)(path, home);
  } catch (error) {
    const problem = messageOf(error);
    const source = await readFile(path, "utf8").catch(() => GUARD_EVENT);
    return {
      name: basename(path),
      kind,
      events: wasGuard || /tool.?before|before.?tool/i.test(source) ? [GUARD_EVENT] : [],
      problem,
      call: () => Promise.reject(new UserError(problem)),
      close() {},
    };
  }
}
