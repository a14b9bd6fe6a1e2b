import { expect, test } from "vitest";
import { workbench } from "../flows/workbench.ts";

const FROM_CHAT = { cause: "request", owner: "slack:U1", trusted: false, target: { kind: "none" } };
const BY_MODEL = { ...FROM_CHAT, trusted: true };
const BY_EVENT = { cause: "slot", automation: { id: "a_1", name: "hook", version: 1 }, target: { kind: "none" } };
const REFUSED = expect.stringMatching(/Only the operator can name a file/);

const reading = (source, more = {}) => ({ id: "read", uses: "alerts.snapshot", with: { source }, ...more });
const calling = (file) => ({ id: "call", workflow: { steps: [reading("${file}")] }, workflow_args: { file } });

test.each([
  ["written in the file", [reading("alerts.json")], { note: "hi" }, null],
  ["an argument's default", [reading("${path}")], { note: "hi" }, null],
  ["written in a pipeline", [{ id: "read", pipeline: "alerts.snapshot --source alerts.json" }], { note: "hi" }, null],
  ["a default passed to a sub-workflow", [calling("${path}")], { file: "other" }, null],
  ["an argument", [reading("${path}")], { path: "alerts.json" }, REFUSED],
  ["partly an argument", [reading("${note}.json")], { note: "alerts" }, REFUSED],
  ["an argument in a pipeline", [{ id: "read", pipeline: "alerts.snapshot --source ${path}" }], { path: "x" }, REFUSED],
  ["an argument passed to a sub-workflow", [calling("${path}")], { path: "alerts.json" }, REFUSED],
  ["in a folder that an argument names", [reading("alerts.json", { cwd: "${note}" })], { note: "." }, REFUSED],
  ["a command's output", [{ id: "a", run: "printf $LOBSTER_ARG_NOTE" }, reading("$a.stdout")], { note: "x" }, REFUSED],
])("started from chat, a file name that is %s", async (_what, steps, args, reason) => {
  const { home, run } = await workbench();
  home.write("alerts.json", "[]");
  const workflow = { args: { path: { default: "alerts.json" }, note: {}, file: {} }, steps };
  for (const facts of [FROM_CHAT, BY_MODEL]) {
    expect(await run(workflow, { ...facts, args })).toMatchObject({ status: reason ? "failed" : "succeeded", reason });
  }
});

test("in the operator's automation, an event is not the operator's word", async () => {
  const { home, run } = await workbench();
  home.write("alerts.json", "[]");
  const facts = { ...BY_EVENT, args: { path: "alerts.json", event: "alerts.json" } };
  expect((await run({ steps: [reading("${path}")] }, facts)).status).toBe("succeeded");
  expect((await run({ steps: [reading("${event}")] }, facts)).reason).toEqual(REFUSED);

  const change = { repository: ".", edit: "format ${event}", test: "true" };
  const { reason } = await run({ steps: [{ id: "change", uses: "git.change", with: change }] }, facts);
  expect(reason).toMatch(/only the operator can set its "edit"/);
});

test("a private address is reached when the operator wrote it, and not when a model passed it", async () => {
  const { run, answer, hook, sent } = await workbench();
  const sending = (to) => ({ steps: [{ id: "send", uses: "send", with: { to, text: "hi", confirm: true } }] });
  const byModel = { ...BY_MODEL, args: { url: hook.url } };
  expect((await run(sending("${url}"), byModel)).status).toBe("failed");
  expect((await run({ steps: [{ id: "c", uses: "web.check", with: { url: "${url}" } }] }, byModel)).status).toBe(
    "failed",
  );
  expect(hook.received).toEqual([]);

  await answer((await run(sending(hook.url), FROM_CHAT)).id, "approved", FROM_CHAT.owner);
  expect(sent()).toEqual(["hi"]);
});

test("a person's argument picks a template only inside the folder that the operator wrote", async () => {
  const { home, run } = await workbench();
  home.write("texts/fr.txt", "bonjour");
  home.write("private.txt", "secret");
  const workflow = { steps: [{ id: "greet", stdin: "x", pipeline: "template --file texts/${lang}.txt" }] };
  expect((await run(workflow, { ...FROM_CHAT, args: { lang: "fr" } })).status).toBe("succeeded");
  expect((await run(workflow, { ...FROM_CHAT, args: { lang: "../private" } })).reason).toMatch(/lead out of/);
});
