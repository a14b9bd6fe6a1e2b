import { mkdir, readdir, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { newId } from "../../core/ids.ts";
import { sha256 } from "../../core/json.ts";
import { childEnvironment } from "../../flows/shell/environment.ts";
import { type Finished, runProcess } from "../../flows/shell/process.ts";
import { oneLine } from "../sources/report.ts";

// The operator's credentials apply, but no hook, signer or automatic clean-up does.
const SETTINGS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.quotePath=false", "gc.auto=0"];
const VARIABLES = { GIT_TERMINAL_PROMPT: "0", GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh", LC_ALL: "C" };

export const repositoryAddress = z
  .string()
  .regex(/^[^-\s]/, "must be a repository's URL or path")
  .refine(
    (address) => !/^(https?:\/\/[^/]*|\w+:\/\/[^/:]*:[^/]*)@/i.test(address),
    "must hold no credentials; use an SSH key or a git credential helper",
  );

export const branchName = z
  .string()
  .regex(/^(?![-/.])(?!.*(\.\.|\/\/|\/\.|\.lock$|[/.]$))[\p{L}\p{N}_./-]+$/u, "must be a branch name, such as main");

export interface GitOptions {
  stdin?: string;
  env?: Record<string, string>;
}

export class Git {
  constructor(
    private readonly cwd: string,
    private readonly signal: AbortSignal,
  ) {}

  attempt(args: string[], { stdin, env }: GitOptions = {}): Promise<Finished> {
    const argv = ["git", ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
    return runProcess({
      argv,
      cwd: this.cwd,
      env: childEnvironment({ ...VARIABLES, ...env }),
      stdin,
      signal: this.signal,
    });
  }

  async run(args: string[], options?: GitOptions): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args, options);
    if (code !== 0) throw new Error(`git ${args[0]} failed: ${oneLine(stderr, 500)}`);
    return stdout.trimEnd();
  }

  /** The commit of each of these branches that the remote has. */
  async tips(remote: string, branches: string[]): Promise<(string | undefined)[]> {
    const refs = branches.map((branch) => `refs/heads/${branch}`);
    const lines = (await this.run(["ls-remote", "--", remote, ...refs])).split("\n").map((line) => line.split("\t"));
    return refs.map((ref) => lines.find(([, name]) => name === ref)?.[0]);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

const inUse = new Set<string>();

/** Gives `work` an empty bare repository in a folder that is removed afterwards, as are those of killed processes. */
export async function withScratchRepository<T>(
  home: string,
  signal: AbortSignal,
  work: (git: Git, folder: string) => Promise<T>,
): Promise<T> {
  const root = join(home, "worktrees");
  const host = sha256(hostname()).slice(0, 8);
  const remove = (name: string): Promise<void> => rm(join(root, name), { recursive: true, force: true, maxRetries: 3 });
  await mkdir(root, { recursive: true });
  for (const name of await readdir(root)) {
    const [itsHost, pid] = name.split("-");
    // In a container, the process before this one had the same id.
    const abandoned = Number(pid) === process.pid ? !inUse.has(name) : !isRunning(Number(pid));
    if (itsHost === host && abandoned) await remove(name);
  }
  const name = `${host}-${process.pid}-${newId("w")}`;
  const folder = join(root, name);
  inUse.add(name);
  try {
    await mkdir(join(folder, "git"), { recursive: true, mode: 0o700 });
    const git = new Git(join(folder, "git"), signal);
    await git.run(["init", "--quiet", "--bare", "--template="]);
    return await work(git, folder);
  } finally {
    await remove(name);
    inUse.delete(name);
  }
}
