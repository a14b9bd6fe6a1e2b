import { describe, expect, test } from "vitest";
import { startBot } from "../support/bot.ts";
import { matching, slackWorkspace } from "../support/conversation.ts";
import { profiles } from "../support/profiles.ts";

const SLOT = "2027-01-11T09:00:00Z";

async function withStandup(profile) {
  const space = await slackWorkspace({ profile });
  await space.ask("every day at 10:00 say standup");
  const [automation] = await space.automations();
  return {
    ...space,
    automation,
    results: () => matching(space.slack, /^standup/, space.general.place),
    slotFlows: () => space.bot.store.db.selectFrom("flows").select("id").where("cause", "=", "slot").execute(),
  };
}

describe.each(profiles)("on %s", (profile) => {
  test("a duplicate trigger makes no second flow", async () => {
    const { bot, home, clock, automation, results, slotFlows } = await withStandup(profile);
    const rival = await startBot(home, clock, { role: "worker" });
    clock.set(SLOT);
    await Promise.all([bot.settle(), rival.settle()]);

    // As if the record of the slot were lost, which leaves the operation id as the only guard.
    const { id, next_slot, next_run_at, last_slot } = automation;
    await bot.store.write((tx) =>
      tx.updateMany("automations", [{ where: { id }, set: { next_slot, next_run_at, last_slot } }]),
    );
    await Promise.all([bot.advance(1000), rival.settle()]);

    expect(await slotFlows()).toHaveLength(1);
    expect(results()).toHaveLength(1);
  });

  test.each([true, false])("a send that times out is looked up first (it had arrived: %s)", async (accepted) => {
    const { bot, slack, results } = await withStandup(profile);
    const state = async () =>
      (await bot.store.db.selectFrom("deliveries").select("state").orderBy("id", "desc").executeTakeFirst()).state;
    slack.failNext("post", { kind: "hang", accepted });

    await bot.advanceTo(SLOT);
    expect([await state(), results().length]).toEqual(["unknown", accepted ? 1 : 0]);
    await bot.advance(30_000);
    expect([await state(), results().length]).toEqual(["delivered", 1]);
  });
});
