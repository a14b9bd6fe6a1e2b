import type { ServerResponse } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { SEND_WINDOW_MS } from "../../src/delivery/claims.ts";
import { deliveryRow, enqueue } from "../../src/delivery/outbox.ts";
import { createFlows, saveWorkflow } from "../../src/flows/flows.ts";
import { type Bot, startBot } from "../support/bot.ts";
import { freshHome, profiles } from "../support/profiles.ts";
import { reprise, repriseJson } from "../support/program.ts";
import { startReceiver } from "../support/receiver.ts";
import { startPostgres } from "../support/servers.ts";

function queueWebhooks({ store }: Bot, url: string, count: number) {
  const route = { transport: "webhook", bucket: url, lane: null, target: url };
  const body = { text: "hi", automation: null, operationId: "", scheduledFor: "" };
  return store.write((tx) => {
    const row = (_: unknown, index: number) =>
      deliveryRow(tx.now, route, { kind: "webhook", url, key: `${index}`, body, trusted: true }, { role: "effect" });
    return enqueue(tx, Array.from({ length: count }, row));
  });
}

const results = ({ store }: Bot) =>
  store.db.selectFrom("deliveries").select(["state", "attempts", "doubted"]).distinct().execute();
const ONCE_EACH = [{ state: "delivered", attempts: 1, doubted: 0 }];

describe.each(profiles)("a burst of webhooks on %s", (profile) => {
  test("a target that turns slow gets 64 at a time, and what was claimed ahead loses no attempt", async () => {
    let held: ServerResponse[] | null = [];
    const hook = await startReceiver((response, _request, count) =>
      held && count > 900 ? held.push(response) : response.end(),
    );
    const bot = await startBot(await freshHome(profile));
    await queueWebhooks(bot, hook.url, 1500);
    await expect.poll(() => held.length).toBe(64);

    bot.clock.set(bot.clock.now() + SEND_WINDOW_MS + 1);
    expect(hook.received).toHaveLength(964);
    for (const response of held) response.end();
    held = null;
    await bot.settle();

    expect(await results(bot)).toEqual(ONCE_EACH);
    expect(hook.received).toHaveLength(1500);
  });
});

test("a webhook that answers without end counts as answered", async () => {
  const hook = await startReceiver((response) => response.write("x".repeat(200_000)));
  const bot = await startBot(await freshHome());
  await queueWebhooks(bot, hook.url, 1);
  await bot.settle();

  expect(await results(bot)).toEqual(ONCE_EACH);
});

describe.runIf(profiles.includes("postgres"))("on PostgreSQL", () => {
  test("a send that ends while the store is down is recorded once it is back, and is not in doubt", async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.remove);
    const held: ServerResponse[] = [];
    const hook = await startReceiver((response) => held.push(response));
    const bot = await startBot(await freshHome("sqlite", { DATABASE_URL: postgres.url }));
    await queueWebhooks(bot, hook.url, 1);
    await expect.poll(() => held.length).toBe(1);

    await postgres.stop();
    held[0].end();
    await expect.poll(() => bot.errors.length).toBeGreaterThan(0);
    await postgres.start();

    await expect.poll(() => results(bot).catch(() => null)).toEqual(ONCE_EACH);
  });

  test("ids keep their order when a host's clock runs ahead", async () => {
    const home = await freshHome("postgres");
    const preload = home.write("ahead.cjs", "const { now } = Date; Date.now = () => now() + 3_600_000;");
    const ahead = { ...home, env: { ...home.env, NODE_OPTIONS: `--require ${preload}` } };
    const add = ["automations", "add", "--every", "1h", "--say", "hi", "--name"];

    const [first, second] = [await repriseJson(ahead, ...add, "a"), await repriseJson(home, ...add, "b")];

    expect([second.id, first.id].sort()).toEqual([first.id, second.id]);
  });
});

test.each(profiles)("a list on %s stops counting at ten thousand runs", async (profile) => {
  const home = await freshHome(profile);
  const bot = await startBot(home, undefined, { work: false });
  const add = (length: number) =>
    bot.store.write(async (tx) => {
      const workflowHash = await saveWorkflow(tx, { steps: [] });
      await createFlows(tx, Array(length).fill({ cause: "command", owner: "operator", workflowHash }));
    });

  await add(10_000);
  expect((await reprise(home, ["flows", "list"])).stdout).toMatch(/and 9,?800 more/);
  await add(1);
  expect((await reprise(home, ["flows", "list"])).stdout).toContain("and thousands more");
});
