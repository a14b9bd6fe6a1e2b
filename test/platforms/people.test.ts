import { describe, expect, test } from "vitest";
import { startDiscord } from "../stand-ins/discord.ts";
import { startTelegram } from "../stand-ins/telegram.ts";
import { reprise, repriseJson, startProgram } from "../support/program.ts";
import { DISCORD_AND_TELEGRAM, homeOn, populate } from "./rig.ts";

describe.each(DISCORD_AND_TELEGRAM)("on %s", (_, start) => {
  test("a stranger gets only a code, until the operator approves it", async () => {
    const platform = await populate(start);
    const { chat, sam, posted } = platform;
    const home = await homeOn(platform);
    await startProgram(home);
    await chat.say(sam, "remind me in 20 minutes to call back", { in: "dm" });
    const code = /pairing approve (\w+)/.exec((await posted(/pairing code/)).text)?.[1];
    expect(await repriseJson(home, "automations", "list")).toEqual([]);

    expect(await repriseJson(home, "pairing", "approve", code)).toMatchObject({ person: sam.id });
    await posted(/You are in/, chat.directPlace(sam));
    await chat.say(sam, "remind me in 20 minutes to call back", { in: "dm" });
    await posted(/call back/);
    expect(await repriseJson(home, "automations", "list")).toHaveLength(1);

    const revoked = await reprise(home, ["pairing", "revoke", sam.id], { env: { REPRISE_ALLOW: sam.id } });
    expect(revoked).toMatchObject({ code: 0, stderr: expect.stringContaining("still admitted") });
    await chat.say(sam, "list", { in: "dm" });
    await expect.poll(() => platform.matching(/pairing code/)).toHaveLength(2);
  });

  test("the zone is asked for once, and only when a schedule needs it", async () => {
    const platform = await populate(start);
    const { chat, ana, general, posted, matching } = platform;
    const home = await homeOn(platform);
    await startProgram(home);
    await chat.say(ana, "remind me in 20 minutes to call back", { in: general });
    await posted(/call back/);
    expect(matching(/Which time zone/)).toEqual([]);

    await chat.say(ana, "every weekday at 9am remind me to stretch", { in: general });
    await chat.say(ana, "Tokyo", { in: general, under: await posted(/Which time zone/) });
    await posted(/Asia\/Tokyo/);
    const later = await chat.say(ana, "every Monday at 10am remind me to plan", { in: general });
    await posted(/Asia\/Tokyo/, later.place);
    expect(matching(/Which time zone/)).toHaveLength(1);
  });
});

test("Discord is not asked about each stranger who replies to someone", async () => {
  const platform = await populate(startDiscord);
  const { chat, sam, general, posted } = platform;
  await startProgram(await homeOn(platform));
  const opening = await chat.say(sam, "lunch?", { in: general, mention: false });
  await chat.say(sam, "anyone?", { in: general, replyTo: opening });
  await chat.say(sam, "help", { in: general });
  await posted(/pairing code/);
  expect(chat.rest.wire.calls).not.toContain("GET /users/:id");
});

test("a question that follows a Discord slash command is answered by replying to it", async () => {
  const platform = await populate(startDiscord);
  const { chat, ana, general, posted } = platform;
  await startProgram(await homeOn(platform));
  await chat.command(ana, "every weekday at 9am remind me to stretch", general.place);
  await chat.say(ana, "Tokyo", { in: general, replyTo: await posted(/Which time zone/) });
  await posted(/Asia\/Tokyo/);
});

test("a private Discord thread's digest needs no approval there, and never shows in its channel unasked", async () => {
  const platform = await populate(startDiscord);
  const { chat, ana, general, posted, matching } = platform;
  const secret = chat.addThread(general, "salaries", [ana]);
  await chat.seed(secret, [{ from: ana, text: "Raise for Sam", at: Date.now() - 5000 }]);
  await startProgram(await homeOn(platform));
  await chat.say(ana, "summarize here", { in: secret, mention: true });
  expect((await posted(/Digest of #salaries.*Raise for Sam/s, secret.place)).buttons).toEqual([]);
  await chat.say(ana, ["summarize ", secret], { in: general });
  expect((await posted(/Raise for Sam/, chat.directPlace(ana))).buttons).toContain("Approve");
  expect(matching(/Raise for Sam/)).toHaveLength(2);
});

test("a Telegram topic is summarized by its name, and apart from the rest of its group", async () => {
  const platform = await populate(startTelegram);
  const { chat, ana, general, posted } = platform;
  const topic = chat.addTopic(general, "Release Notes", ana);
  await startProgram(await homeOn(platform));
  await chat.seed(topic, [{ from: ana, text: "2.0 is out", at: Date.now() - 5000 }]);
  await chat.seed(general, [{ from: ana, text: "Lunch?", at: Date.now() - 5000 }]);
  const { place } = await chat.say(ana, "/summarize #release-notes", { in: general, mention: false });
  expect((await posted(/Digest of #Release Notes.*2\.0 is out/s, place)).text).not.toContain("Lunch?");
});

test("a Telegram group's automation follows it when it becomes a supergroup", async () => {
  const platform = await populate(startTelegram);
  const { chat, ana, posted } = platform;
  const group = chat.addChannel("ops", { basic: true });
  const home = await homeOn(platform);
  await startProgram(home);
  await chat.say(ana, "every 2 hours remind me to stretch", { in: group });
  await posted(/Test run/);
  const upgraded = await chat.upgrade(group);
  await chat.say(ana, "what runs in this channel?", { in: upgraded }).then(({ place }) => posted(/stretch/, place));
  const [{ name }] = await repriseJson(home, "automations", "list");
  await repriseJson(home, "automations", "run", name);
  await posted(/stretch/, upgraded.place);
});

test("an unknown Telegram post is sent again only when its owner says so", async () => {
  const platform = await populate(startTelegram);
  const { chat, ana, general, posted, matching } = platform;
  const home = await homeOn(platform);
  await startProgram(home);
  chat.failNext("post", { kind: "rate-limit", retryAfterSeconds: 1 });
  await chat.say(ana, "remind me in 20 minutes to call back", { in: general });
  await posted(/call back/);
  const [{ name }] = await repriseJson(home, "automations", "list");
  chat.failNext("post", { kind: "server-error", accepted: false });
  await reprise(home, ["automations", "run", name]);
  const question = await posted(/cannot tell whether/, chat.directPlace(ana));
  expect(matching(/call back/, general.place)).toEqual([]);
  await chat.press(ana, question, "Run again");
  await posted(/call back/, general.place);
  expect(matching(/call back/, general.place)).toHaveLength(1);
});
