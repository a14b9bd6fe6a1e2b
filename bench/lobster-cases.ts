import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";

const PROGRAM = fileURLToPath(new URL("../dist/bin.js", import.meta.url));

const resume = z.union([
  z.object({ responseJson: z.string() }),
  z.object({ approve: z.boolean() }),
  z.object({ cancel: z.literal(true) }),
]);

export const caseSchema = z
  .object({
    id: z.string(),
    pipeline: z.string().optional(),
    files: z.record(z.string(), z.string()).optional(),
    args: z.record(z.string(), z.unknown()).optional(),
    turns: z.array(z.object({ resume: resume.optional(), expect: z.looseObject({ ok: z.boolean() }) })).min(1),
  })
  .refine((row) => row.pipeline !== undefined || row.files !== undefined, 'A row needs "pipeline" or "files".');

export type Case = z.infer<typeof caseSchema>;

const request = z.object({ prompt: z.string(), resumeToken: z.string() }).nullable();
const envelopeSchema = z.discriminatedUnion("ok", [
  z.object({
    protocolVersion: z.literal(1),
    ok: z.literal(false),
    error: z.object({ type: z.enum(["parse_error", "runtime_error"]), message: z.string() }),
  }),
  z.object({
    protocolVersion: z.literal(1),
    ok: z.literal(true),
    status: z.string(),
    output: z.array(z.unknown()),
    requiresApproval: request,
    requiresInput: request,
  }),
]);

const EXIT_CODES = { parse_error: 2, runtime_error: 1 };

/** Plays a case against the built program in a fresh folder. Gives the first difference, or null if there is none. */
export async function playCase(row: Case): Promise<string | null> {
  const root = await mkdtemp(join(tmpdir(), "reprise-lobster-"));
  try {
    await mkdir(join(root, "work"));
    for (const [name, text] of Object.entries(row.files ?? {})) {
      await mkdir(dirname(join(root, "work", name)), { recursive: true });
      await writeFile(join(root, "work", name), text);
    }
    return await playTurns(row, root);
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

async function playTurns(row: Case, root: string): Promise<string | null> {
  let token = "";
  for (const [index, turn] of row.turns.entries()) {
    const args = turn.resume ? ["resume", "--token", token, ...answerFlags(turn.resume)] : startFlags(row);
    const { code, stdout, stderr } = await reprise(args, root);
    const differs = (what: string): string => `turn ${index + 1}: ${what}, got ${stdout.trim()} ${stderr.trim()}`;
    const envelope = envelopeIn(stdout);
    if (!envelope) return differs("expected an envelope");

    const asked = envelope.ok ? (envelope.requiresApproval ?? envelope.requiresInput) : null;
    const seen = envelope.ok
      ? { ok: true, status: envelope.status, output: envelope.output, ...(asked && { prompt: asked.prompt }) }
      : { ok: false };
    if (!isDeepStrictEqual(seen, turn.expect)) return differs(`expected ${JSON.stringify(turn.expect)}`);
    if (code !== (envelope.ok ? 0 : EXIT_CODES[envelope.error.type])) return differs(`wrong exit code ${code}`);
    token = asked?.resumeToken ?? token;
  }
  return null;
}

function envelopeIn(stdout: string): z.infer<typeof envelopeSchema> | undefined {
  try {
    return envelopeSchema.parse(JSON.parse(stdout));
  } catch {
    return undefined;
  }
}

function startFlags({ pipeline, files = {}, args = {} }: Case): string[] {
  const main = Object.keys(files).find((name) => name.startsWith("main.")) ?? "main.lobster";
  const what = pipeline === undefined ? ["--file", main, "--args-json", JSON.stringify(args)] : [pipeline];
  return ["run", "--mode", "tool", ...what];
}

function answerFlags(answer: z.infer<typeof resume>): string[] {
  if ("responseJson" in answer) return ["--response-json", answer.responseJson];
  return "approve" in answer ? ["--approve", answer.approve ? "yes" : "no"] : ["--cancel"];
}

function reprise(args: string[], root: string): Promise<{ code: unknown; stdout: string; stderr: string }> {
  const env = { PATH: process.env.PATH, REPRISE_HOME: join(root, "home"), LOBSTER_STATE_DIR: join(root, "state") };
  const options = { cwd: join(root, "work"), env, timeout: 120_000, maxBuffer: 64 * 1024 * 1024 };
  return new Promise((resolve) => {
    execFile(process.execPath, [PROGRAM, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}
