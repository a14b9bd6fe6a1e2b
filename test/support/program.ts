import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import type { Home } from "./profiles.ts";

export const BIN = fileURLToPath(new URL("../../dist/bin.js", import.meta.url));

/** The built program as a child process, killed when the test ends. */
export function launch(home: Home, args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd: home.path, env: { ...home.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk) => (output[stream] += chunk));
  }
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...output }));
  const signal = (name: NodeJS.Signals) => {
    child.kill(name);
    return ended;
  };
  onTestFinished(async () => void (await signal("SIGKILL")));
  return { child, output, ended, kill: () => signal("SIGKILL"), stop: () => signal("SIGTERM") };
}

/** Runs one command to its end. */
export function reprise(home: Home, args: string[], { input = "", env = {} } = {}) {
  const { child, ended } = launch(home, args, env);
  child.stdin.on("error", () => {}).end(input);
  return ended;
}

/** Runs a command that must succeed, with `--json`. */
export async function repriseJson(home: Home, ...args: string[]) {
  const { code, stdout, stderr } = await reprise(home, [...args, "--json"]);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** `reprise start`, or `worker`, once it is ready. */
export async function startProgram(home: Home, args = ["start"], env: Record<string, string> = {}) {
  const program = launch(home, args, env);
  const ready = await new Promise<string>((resolve, reject) => {
    program.child.stdout.on("data", () => {
      const line = /^\{.*"msg":"ready"\}$/m.exec(program.output.stdout);
      if (line) resolve(line[0]);
    });
    void program.ended.then(({ stderr }) => reject(new Error(`It ended before it was ready: ${stderr}`)));
  });
  return { ...program, url: JSON.parse(ready).url as string };
}
