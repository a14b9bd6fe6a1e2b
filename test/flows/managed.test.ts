import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { findFlow, startFlow } from "../../src/flows/flows.ts";
import { Conflict, NotFound, openReprise } from "../../src/index.ts";
import { isAlive } from "../../src/scheduler/uptime.ts";
import { startBot } from "../support/bot.ts";
import { freshHome, profiles } from "../support/profiles.ts";

const hello = { label: "greet", workflow: { steps: [{ id: "say", uses: "say", with: { text: "hello" } }] } };

describe.each(profiles)("managed flows on %s", (profile) => {
  async function library() {
    const home = await freshHome(profile);
    const reprise = await openReprise(home.env);
    onTestFinished(reprise.close);
    return { home, ...reprise };
  }

  test("of two writers on one revision, one wins and the other gets a typed conflict", async () => {
    const { flows } = await library();
    const flow = await flows.create({ name: "triage", state: { n: 0 }, key: "k" });
    const results = await Promise.allSettled([flows.advance(flow, { n: 1 }), flows.advance(flow, { n: 2 })]);
    const [won, lost] = results.sort((a, b) => a.status.localeCompare(b.status));

    expect(lost.reason).toBeInstanceOf(Conflict);
    expect(lost.reason).toMatchObject({ expected: flow.revision, actual: flow.revision + 1 });
    expect(await flows.create({ name: "triage", key: "k" })).toEqual(won.value);
  });

  test("it waits, goes on and ends, with bounded state, and no worker touches it", async () => {
    const { flows, home } = await library();
    const bot = await startBot(home, { now: Date.now });
    const large = await flows.advance(await flows.create({ name: "triage" }), "x".repeat(60_000));
    await expect(flows.advance(large, "x".repeat(70_000))).rejects.toThrow(/at most 65536 bytes/);
    const waiting = await flows.wait(large, "a reply from legal", "small");
    await bot.settle();

    expect(await flows.get(waiting.id)).toMatchObject({
      revision: waiting.revision,
      status: "waiting",
      state: "small",
    });
    const failed = await flows.fail(waiting, "Legal said no.");
    await expect(flows.finish(failed)).rejects.toThrow(/has ended as failed/);
  });

  test("a task's workflow is checked as a file is", async () => {
    const { startTask } = await library();
    const steps = [...hello.workflow.steps, ...hello.workflow.steps];
    await expect(startTask({ label: "twice", workflow: { steps } })).rejects.toThrow(/steps\[1\].*already in use/);
  });

  test("a child that finishes before it is linked leaves nothing to wait for", async () => {
    const { flows, startTask, runTask } = await library();
    const flow = await flows.create({ name: "triage" });
    await expect(flows.link(flow, "t_nothing")).rejects.toBeInstanceOf(NotFound);
    const task = await startTask(hello);
    await runTask(task);

    const linked = await flows.waitForTasks(await flows.link(flow, task));
    expect(linked).toMatchObject({ status: "running", tasks: [{ id: task, status: "succeeded", output: ["hello"] }] });
    await expect(flows.link(await flows.create({ name: "rival" }), task)).rejects.toThrow(/already belongs/);
    expect((await flows.finish(linked)).status).toBe("succeeded");
  });

  test("a child that is linked while it runs ends the wait", async () => {
    const { flows, startTask, runTask, home } = await library();
    const run = `${home.tally()}; until [ -e release ]; do sleep 0.05; done`;
    const task = await startTask({ label: "slow", workflow: { steps: [{ id: "slow", run }] } });
    const running = runTask(task);
    await expect.poll(home.tallied).toBe(1);
    const waiting = await flows.waitForTasks(await flows.link(await flows.create({ name: "triage" }), task));
    expect(waiting.status).toBe("waiting");

    home.write("release", "");
    await running;
    expect(await flows.get(waiting.id)).toMatchObject({ status: "running", revision: waiting.revision + 1 });
  });

  test("cancel reaches a grandchild through a child that has ended", async () => {
    const { flows, startTask, runTask, home } = await library();
    const { store } = await startBot(home, { now: Date.now }, { work: false });
    const task = await startTask(hello);
    await runTask(task);
    const facts = { cause: "command", owner: "operator", parentId: (await findFlow(store.db, task)).id };
    const grandchild = await store.write((tx) => startFlow(tx, hello.workflow, facts));

    const root = await flows.cancel(await flows.link(await flows.create({ name: "root" }), task));
    expect(root.tasks).toMatchObject([{ status: "succeeded" }]);
    expect((await findFlow(store.db, grandchild.id)).status).toBe("cancelled");
  });

  test("cancel reaches a child in another process, and kills its process group", async () => {
    const { flows, startTask, home } = await library();
    await startBot(home, { now: Date.now });
    const run = `sleep 600 & echo $! > pid; ${home.tally()}; wait`;
    const task = await startTask({ label: "slow", workflow: { steps: [{ id: "slow", run }] } });
    const flow = await flows.link(await flows.create({ name: "triage" }), task);
    await expect.poll(home.tallied).toBe(1);
    const pid = Number(readFileSync(join(home.path, "pid"), "utf8"));

    expect(await flows.cancel(flow)).toMatchObject({ status: "cancelled", tasks: [{ status: "cancelled" }] });
    await expect.poll(() => isAlive(pid)).toBe(false);
  });
});
