import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { readDotEnv } from "../../core/config.ts";
import { messageOf, UserError } from "../../core/errors.ts";

function textOf(path: string): string {
  return existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : "";
}

export function readEnvFile(path: string): NodeJS.Dict<string> {
  try {
    return readDotEnv(path);
  } catch (error) {
    throw new UserError(`Cannot read ${path} (${messageOf(error)}). Name another file with --file.`);
  }
}

function withVariable(text: string, name: string, value: string): string {
  const quote = value.includes("'") ? '"' : "'";
  const setting = `${name}=${/^[\w.:/@+=-]*$/.test(value) ? value : quote + value + quote}`;
  const existing = new RegExp(`^([ \\t]*(?:export[ \\t]+)?)${name}[ \\t]*=.*$`, "gm");
  if (existing.test(text)) return text.replace(existing, (_line, opening: string) => opening + setting);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return `${text}${text === "" || text.endsWith("\n") ? "" : newline}${setting}${newline}`;
}

/** Sets these variables and keeps every other line. The file is replaced in one step, and only its owner can read it. */
export function writeEnvFile(path: string, values: Record<string, string>): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.new`;
  const text = Object.entries(values).reduce((all, [name, value]) => withVariable(all, name, value), textOf(target));
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new UserError(`Cannot write ${path} (${messageOf(error)}). Name another file with --file.`);
  }
}
