import { describe, expect, test } from "vitest";
import { playCase } from "../../bench/lobster-cases.ts";
import { driveFlow } from "../../src/app/drive.ts";
import { startFlow } from "../../src/flows/flows.ts";
import { freshHome, profiles } from "../support/profiles.ts";
import { launch, reprise } from "../support/program.ts";
import { startReceiver } from "../support/receiver.ts";
import { openDesk } from "./desk.ts";

async function tool(home, args, env = {}) {
  const { code, stdout } = await reprise(home, args, { env });
  return { code, ...JSON.parse(stdout) };
}
const run = (home, ...args) => tool(home, ["run", "--mode", "tool", ...args]);
const resume = (home, ...args) => tool(home, ["resume", ...args]);

test("a bad answer leaves the checkpoint open, and a good one leads to the next", async () => {
  const home = await freshHome();
  const asked = await run(home, "ask --prompt Verdict? | approve");
  expect(asked).toMatchObject({
    code: 0,
    protocolVersion: 1,
    status: "needs_input",
    output: [],
    requiresApproval: null,
  });
  const token = ["--token", asked.requiresInput.resumeToken];
  for (const bad of [
    ["--response-json", '{"decision":"maybe"}'],
    ["--approve", "yes"],
    ["--approve", "no", "--cancel"],
    ["--bogus"],
  ]) {
    expect(await resume(home, ...token, ...bad)).toMatchObject({ code: 2, ok: false, error: { type: "parse_error" } });
  }
  const next = await resume(home, ...token, "--response-json", '{"decision":"approve"}');
  expect(next.requiresApproval.items).toEqual([{ decision: "approve" }]);
  expect(await resume(home, "--id", next.requiresApproval.approvalId, "--approve", "no")).toMatchObject({
    code: 0,
    status: "cancelled",
  });
});

describe.each(profiles)("on %s", (profile) => {
  test("of four simultaneous resumes, one runs", async () => {
    const home = await freshHome(profile);
    const { requiresApproval } = await run(home, `approve | exec "${home.tally()}; sleep 1"`);
    const all = await Promise.all(
      [1, 2, 3, 4].map(() => resume(home, "--token", requiresApproval.resumeToken, "--approve", "yes")),
    );
    expect(all.map(({ code }) => code).sort()).toEqual([0, 1, 1, 1]);
    expect(home.tallied()).toBe(1);
  });
});

test("after kill -9 in a resume, the same command carries on and asks about the cut step", async () => {
  const home = await freshHome();
  const steps = [
    { id: "gate", approval: true },
    { id: "done", run: home.tally("done") },
    { id: "cut", run: `${home.tally("cut")}; sleep 300` },
    { id: "last", run: "echo skipped=$cut.skipped" },
  ];
  const { requiresApproval } = await run(home, "--file", home.write("w.json", JSON.stringify({ steps })));
  const approve = ["--token", requiresApproval.resumeToken, "--approve", "yes"];
  const first = launch(home, ["resume", ...approve]);
  await expect.poll(() => home.tallied("cut")).toBe(1);
  await first.kill();

  expect((await resume(home, ...approve.slice(0, 3), "no")).ok).toBe(false);
  const { requiresInput } = await resume(home, ...approve);
  expect(requiresInput.prompt).toMatch(/result is unknown/);
  const last = await resume(home, "--token", requiresInput.resumeToken, "--response-json", '{"decision":"skip"}');
  expect([last.output, home.tallied("done"), home.tallied("cut")]).toEqual([["skipped=true\n"], 1, 1]);
  expect((await resume(home, "--id", last.flowId, "--continue")).output).toEqual(last.output);
});

test("a flow driven with no gateway delivers what it sends", async () => {
  const [{ app }, hook] = [await openDesk(), await startReceiver((response) => response.end())];
  const facts = { cause: "command", owner: "operator", trusted: true, target: { kind: "webhook", url: hook.url } };
  const { id } = await app.store.write((tx) => startFlow(tx, { steps: [{ id: "a", run: "echo hi" }] }, facts));
  await driveFlow(app, id);
  expect(hook.received.map(({ body }) => JSON.parse(body).text)).toEqual(["hi"]);
});

test("Ctrl-C cancels the flow, past on_error", async () => {
  const home = await freshHome();
  const steps = [
    { id: "a", run: `${home.tally("a")}; sleep 300`, on_error: "continue" },
    { id: "b", run: home.tally("b") },
  ];
  const running = launch(home, ["run", home.write("w.json", JSON.stringify({ steps }))]);
  await expect.poll(() => home.tallied("a")).toBe(1);
  running.child.kill("SIGINT");
  expect(await running.ended).toMatchObject({ code: 130, stdout: "Cancelled.\n" });
  expect(home.tallied("b")).toBe(0);
});

test("the command line does not pass for a named approver", async () => {
  const home = await freshHome();
  const file = home.write("w.lobster", "steps: [{id: gate, approval: {required_approver: slack:U7}}]");
  const approve = ["--id", (await run(home, file)).requiresApproval.approvalId, "--approve", "yes"];
  expect((await tool(home, ["resume", ...approve], { LOBSTER_APPROVAL_APPROVED_BY: "slack:U7" })).ok).toBe(false);
  expect((await resume(home, ...approve, "--as-admin")).status).toBe("ok");
});

test("a command gets its flow's ids and none of Reprise's secrets", async () => {
  const home = await freshHome();
  const env = { REPRISE_ADMIN_TOKEN: "short", OPENAI_API_KEY: "short", MINE: "kept" };
  const { output, flowId } = await tool(home, ["run", "--json", "exec env"], env);
  expect(output).toEqual(
    expect.arrayContaining(["MINE=kept", `REPRISE_FLOW_ID=${flowId}`, `REPRISE_OPERATION_ID=${flowId}`]),
  );
  expect(output.join("\n")).not.toContain("=short");
});

test("each LOBSTER_STATE_DIR has its own saved state", async () => {
  const home = await freshHome();
  const inFolder = async (folder, pipeline) =>
    (await tool(home, ["run", "--json", pipeline], { LOBSTER_STATE_DIR: folder })).output;
  await inFolder("one", "exec echo v | state.set k");
  expect([await inFolder("one", "state.get k"), await inFolder("two", "state.get k")]).toEqual([["v"], [null]]);
});

test("people get plain output, and errors on standard error", async () => {
  const home = await freshHome();
  const table = await reprise(home, ["run", `exec --json echo '[{"id":1,"name":"Ana"}]' | table`]);
  expect(table.stdout).toBe("id   name\n---  ----\n1    Ana \n");
  expect(await reprise(home, ["run", "exec echo 'open"])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(/never closed/),
  });
});

test("workflows in the home folder are listed, checked and run by name", async () => {
  const home = await freshHome();
  home.write("workflows/hello.lobster", "description: Greets.\nsteps: [{id: a, run: echo hi}]");
  home.write("workflows/broken.lobster", "steps:\n  - id: a\n");
  expect((await reprise(home, ["workflows", "list"])).stdout).toMatch(/broken +Broken.*\nhello +Greets/);
  expect(await reprise(home, ["workflows", "check"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("broken.lobster:2: error:"),
  });
  expect((await reprise(home, ["run", "hello"])).stdout).toBe("hi\n");
});

test("the case runner tells a matching case from one that differs", async () => {
  const row = (output) => ({
    id: "echo",
    pipeline: "exec echo a",
    turns: [{ expect: { ok: true, status: "ok", output } }],
  });
  expect(await playCase(row(["a"]))).toBeNull();
  expect(await playCase(row(["b"]))).toMatch(/turn 1: expected/);
});
