import { describe, expect, test } from "vitest";
import { openCheckpointOf } from "../../src/approvals/checkpoints.ts";
import { decide } from "../../src/approvals/decide.ts";
import { findFlow, startFlow } from "../../src/flows/flows.ts";
import { applyTransition } from "../../src/flows/transitions.ts";
import { createAutomation } from "../../src/scheduler/automations.ts";
import { startBot } from "../support/bot.ts";
import { freshHome, profiles } from "../support/profiles.ts";
import { startReceiver } from "../support/receiver.ts";

const hello = { steps: [{ id: "say", uses: "say", with: { text: "hello" } }] };

describe.each(profiles)("the spine on %s", (profile) => {
  test("a slot becomes one flow and one webhook, repeated under its key after a dropped connection", async () => {
    const hook = await startReceiver((response, _request, count) =>
      count === 1 ? response.destroy() : response.end(),
    );
    const bot = await startBot(await freshHome(profile));
    const schedule = { kind: "cron", expr: "0 9 * * *", tz: "UTC" } as const;
    const work = { task: "say hello", workflow: hello, args: {}, plan: null, policy: {}, lang: "en" } as const;
    const target = { kind: "webhook", url: hook.url } as const;
    const draft = { ...work, name: "greet", owner: "operator", origin: null, trusted: true, target };
    const { id } = await bot.store.write((tx) =>
      createAutomation(tx, { ...draft, trigger: { kind: "schedule", schedule } }, "operator"),
    );

    await bot.advanceTo("2027-01-11T09:00:00Z");
    await bot.advance(5000);

    const operationId = `${id}@2027-01-11T09:00:00.000Z`;
    expect(hook.received.map(({ headers }) => headers["idempotency-key"])).toEqual([operationId, operationId]);
    expect(JSON.parse(hook.received[1].body)).toEqual({
      text: "hello",
      automation: "greet",
      operationId,
      scheduledFor: "2027-01-11T09:00:00.000Z",
    });
    expect(await bot.store.db.selectFrom("deliveries").select("state").execute()).toEqual([{ state: "delivered" }]);
    expect(bot.errors).toEqual([]);
  });

  test("an approval resumes the flow where it stopped, once", async () => {
    const home = await freshHome(profile);
    const bot = await startBot(home);
    const steps = [
      { id: "a", run: home.tally("a") },
      { id: "ok", approval: "Go on?" },
      { id: "b", run: home.tally("b") },
    ];
    const { id } = await bot.store.write((tx) => startFlow(tx, { steps }, { cause: "command", owner: "slack:U1" }));
    await bot.settle();
    const { code } = await openCheckpointOf(bot.store.db, id);
    const approve = (by) =>
      bot.store.write((tx) => decide(tx, bot.app.config, { checkpoint: code, by, decision: { kind: "approved" } }));

    await expect(approve("slack:U2")).rejects.toThrow(/Only/);
    const answers = await Promise.allSettled([approve("slack:U1"), approve("slack:U1"), approve("slack:U1")]);
    await bot.settle();

    expect(answers.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
    expect([home.tallied("a"), home.tallied("b")]).toEqual([1, 1]);
    expect(await findFlow(bot.store.db, id)).toMatchObject({ status: "succeeded", outcome: "success" });
  });

  test("a step goes on when its own process wakes to find the lease run out", async () => {
    const home = await freshHome(profile);
    const bot = await startBot(home);
    const steps = [{ id: "a", run: `${home.tally()}; until test -e go; do sleep 0.05; done` }];
    const { id } = await bot.store.write((tx) => startFlow(tx, { steps }, { cause: "command", owner: "operator" }));
    await expect.poll(home.tallied).toBe(1);

    const flows = bot.runtime.sweeps.find(({ duty }) => duty.name === "flows");
    bot.clock.set(bot.clock.now() + 60_000);
    flows.wake();
    await flows.rested();
    home.write("go", "");
    await bot.settle();

    expect([(await findFlow(bot.store.db, id)).status, home.tallied()]).toEqual(["succeeded", 1]);
  });

  test("a write on a stale revision changes nothing", async () => {
    const bot = await startBot(await freshHome(profile));
    const stale = await bot.store.write((tx) => startFlow(tx, hello, { cause: "command", owner: "operator" }));
    await bot.settle();

    expect(
      await bot.store.write((tx) => applyTransition(tx, { flow: stale, change: { status: "failed" } })),
    ).toBeNull();
    expect((await findFlow(bot.store.db, stale.id)).status).toBe("succeeded");
  });

  test("text with a NUL or half a character is stored, and fails no other write in its commit", async () => {
    const bot = await startBot(await freshHome(profile));
    const write = (key, value) => bot.store.write((tx) => tx.insertMany("settings", [{ key, value }]));
    const refused = bot.store.write(async (tx) => {
      await tx.insertMany("settings", [{ key: "t/rolled-back", value: "" }]);
      throw new Error("no");
    });
    await Promise.all([write("t/odd", "a\0b\ud83d"), expect(refused).rejects.toThrow("no"), write("t/plain", "c")]);

    const rows = await bot.store.db
      .selectFrom("settings")
      .select("key")
      .where("key", "like", "t/%")
      .orderBy("key")
      .execute();
    expect(rows.map(({ key }) => key)).toEqual(["t/odd", "t/plain"]);
  });
});
