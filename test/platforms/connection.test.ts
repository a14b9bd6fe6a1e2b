import { EventEmitter, once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { Connection } from "../../src/app/connection.ts";
import { createApp } from "../../src/app/create-app.ts";
import { MINUTE } from "../../src/core/clock.ts";
import { readConfig } from "../../src/core/config.ts";
import { silentLog } from "../../src/core/log.ts";
import { holdLease } from "../../src/store/leases.ts";
import { startDiscord } from "../stand-ins/discord.ts";
import { manualClock } from "../support/bot.ts";
import { homeOn, populate } from "./rig.ts";

async function gateway() {
  const platform = await populate(startDiscord);
  const clock = manualClock();
  const app = await createApp(readConfig((await homeOn(platform)).env), { clock, log: silentLog });
  const connection = new Connection(app, "discord");
  onTestFinished(() => connection.stop().then(app.close));
  async function loseLease() {
    clock.set(clock.now() + MINUTE);
    await app.store.write((tx) => holdLease(tx, connection.name, "another gateway"));
    await connection.round();
  }
  return { chat: platform.chat, app, connection, loseLease };
}

test("a gateway that loses its lease while it connects does not go on to listen", async () => {
  const { chat, app, connection, loseLease } = await gateway();
  const discord = new EventEmitter();
  chat.rest.wire.fail(["GET /users/@me"], { kind: "slow", until: once(discord, "answers") }, 1);
  await connection.round();
  const attempt = connection.attempted();
  await loseLease();
  discord.emit("answers");
  await attempt;
  expect(chat.gateway.logins).toEqual([]);
  expect([...app.connections]).toEqual([]);
});

test("a gateway that stands by no longer reports its own failure", async () => {
  const { chat, app, connection, loseLease } = await gateway();
  chat.revokeToken();
  await connection.round();
  await connection.attempted();
  expect(app.connections.get("discord")).toMatch(/DISCORD_TOKEN/);
  await loseLease();
  expect([...app.connections]).toEqual([]);
});

test("a second attempt that reaches the API and not the gateway is not reported as connected", async () => {
  const { chat, app, connection } = await gateway();
  chat.failNext("GET /users/@me", { kind: "server-error", accepted: false });
  chat.failNext("GET /gateway/bot", { kind: "server-error", accepted: false }, 100);
  const states: unknown[] = [];
  await expect
    .poll(async () => {
      await connection.round();
      await connection.attempted();
      states.push(app.connections.get("discord"));
      return states.at(-1);
    })
    .toMatch(/gateway cannot be reached/);
  expect(states).not.toContain(null);
});
