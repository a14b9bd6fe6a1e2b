import TelegramServer from "telegram-test-api";
import { describe, expect, onTestFinished, test } from "vitest";
import { splitMessage } from "../../src/adapters/split.ts";
import { telegramModule } from "../../src/adapters/telegram/module.ts";
import { MINUTE } from "../../src/core/clock.ts";
import { newId } from "../../src/core/ids.ts";
import { say } from "../../src/core/message.ts";
import { startTelegram, WEBHOOK_SECRET } from "../stand-ins/telegram.ts";
import { freePort } from "../support/servers.ts";
import { recordingHost, rig } from "./contract-rig.ts";

const start = (options = {}) => rig(telegramModule, () => startTelegram(options));
const always = { from: 0, to: Number.MAX_SAFE_INTEGER, limit: 100 };

describe("receiving", () => {
  test("commands become phrases, and other bots' commands are left alone", async () => {
    const { standIn, state, ana, general, listen } = await start();
    await listen();
    const phrases = {
      "/start": "help",
      "/list@Reprise_Bot": "list",
      "/summarize": "summarize here",
      "/pause  morning digest": "pause morning digest",
      "/ask@reprise_bot remind me in 5 minutes": "remind me in 5 minutes",
      "/stop@reprise_bot": "/stop",
      "hey @reprise_bot, waiting": "hey waiting",
    };
    for (const typed of [...Object.keys(phrases), "/list@other_bot", "/roll", "@reprise_bot_fan hi"]) {
      await standIn.say(ana, typed, { in: general, mention: false });
    }
    expect(state.events.map((event) => event.text)).toEqual(Object.values(phrases));
    await expect.poll(() => standIn.api.commands.map(({ command }) => command)).toContain("summarize");
  });

  test("in a forum the answer replies inside the topic, and scheduled results go to the topic", async () => {
    const { standIn, adapter, state, ana, general, listen, received, post } = await start();
    await listen();
    const topic = standIn.addTopic(general, "Release Notes", ana);
    await standIn.say(ana, "chatter", { in: topic, mention: false });
    const said = await standIn.say(ana, "list", { in: topic });
    const event = await received({ kind: "message" });
    expect(state.events).toHaveLength(1);
    expect(event.replyTo).toBeUndefined();
    expect(event.origin).toEqual({ place: said.place, top: topic.place, direct: false });
    for (const place of [event.origin.place, event.origin.top])
      expect((await post(place, say("Hi"))).posted.place).toEqual(place);
    expect(await adapter.channel({ name: "release-notes", near: general.place })).toMatchObject(topic);
  });

  test("a reply to one's own request, and a press on its answer, are in that request's conversation", async () => {
    const { standIn, ana, general, listen, received, post } = await start();
    await listen();
    const said = await standIn.say(ana, "run review", { in: general });
    const { posted, ref } = await post(said.place, { ...say("Publish?"), buttons: [{ label: "Yes", action: "y" }] });
    await standIn.say(ana, "redraft", { in: general, under: said });
    await standIn.press(ana, posted, "Yes");
    const origin = { place: said.place };
    expect(await received({ kind: "message", text: "redraft" })).toMatchObject({ addressed: false, origin });
    expect(await received({ kind: "click" })).toMatchObject({ card: ref, origin });
    await expect.poll(() => standIn.api.presses.size).toBe(0);
  });

  test("a reply to a card whose send got no answer is still in its request's conversation", async () => {
    const { standIn, ana, general, listen, received, trySend } = await start();
    await listen();
    const { place } = await standIn.say(ana, "run review", { in: general });
    standIn.failNext("post", { kind: "drop" });
    await trySend(place, { ...say("Publish?"), buttons: [{ label: "Yes", action: "y" }] });
    await standIn.say(ana, "redraft", { in: general, under: standIn.posts()[0] });
    expect(await received({ kind: "message", text: "redraft" })).toMatchObject({ origin: { place } });
  });

  test("a typed @username is resolved once the bot has seen that person", async () => {
    const { standIn, ana, ben, general, listen, received } = await start();
    await listen();
    await standIn.say(ben, "morning", { in: general, mention: false });
    await standIn.say(ana, "give it to @ben or @nobody", { in: general });
    expect((await received({ kind: "message" })).mentions).toEqual([{ kind: "person", text: "@ben", person: ben.id }]);
  });

  test("forwards, anonymous admins and unreadable updates ask for nothing and block nothing", async () => {
    const { standIn, state, ana, general, listen } = await start();
    await listen();
    const chat = { id: Number(general.place.channel), type: "supergroup" };
    const message = { chat, from: standIn.user(ana), date: 1, text: "@reprise_bot delete digest" };
    await standIn.deliver({ message: { ...message, message_id: 90, forward_origin: { type: "user" } } });
    await standIn.deliver({ message: { ...message, message_id: 91, sender_chat: chat } });
    await standIn.deliver({ message: { text: 5 } });
    expect(state.events).toEqual([]);
  });

  test("an update that could not be stored comes again", async () => {
    const { standIn, state, ana, general, listen } = await start();
    await listen();
    state.storeFails = true;
    const said = standIn.say(ana, "keep this", { in: general });
    await expect.poll(() => state.arrivals).toBeGreaterThan(1);
    state.storeFails = false;
    await said;
    expect(state.events).toMatchObject([{ text: "keep this" }]);
  });

  test("polling survives a leftover webhook, faults, and ids that restart lower", async () => {
    const { standIn, adapter, state, ana, listen, received } = await start();
    standIn.api.webhook = { url: "https://old.example/hook", secret: "" };
    standIn.failNext("getUpdates", { kind: "rate-limit", retryAfterSeconds: 1 });
    standIn.failNext("setMyCommands", { kind: "server-error", accepted: false });
    await listen();
    await standIn.say(ana, "before", { in: "dm" });
    await adapter.stopListening();
    await listen();
    standIn.api.nextUpdateId = 3;
    await standIn.say(ana, "after", { in: "dm" });
    await received({ kind: "message", text: "after" });
    expect(state.problem).toBeNull();
  });

  test("a second poller is named as the problem, until it has been gone for a minute", async () => {
    const { standIn, state, ana, listen } = await start();
    await listen();
    const { TELEGRAM_API_URL, TELEGRAM_BOT_TOKEN } = standIn.env;
    await expect
      .poll(() => fetch(`${TELEGRAM_API_URL}/bot${TELEGRAM_BOT_TOKEN}/getUpdates`).then(() => state.problem))
      .toMatch(/Another program is receiving/);
    await standIn.say(ana, "one", { in: "dm" });
    expect(state.problem).toMatch(/Another program is receiving/);
    state.aheadMs = MINUTE;
    await standIn.say(ana, "two", { in: "dm" });
    expect(state.problem).toBeNull();
  });
});

describe("webhook mode", () => {
  test("takes an update only with the secret, and any gateway may", async () => {
    const { standIn, adapter, state, ana, listen } = await start({ mode: "webhook" });
    await listen();
    expect(standIn.api.webhook.url).toBe("https://reprise.example/telegram/events");
    expect(adapter.exclusive).toBe(false);
    const message = { message_id: 1, date: 1, from: standIn.user(ana), chat: { id: 1, type: "private" }, text: "list" };
    const status = async (secret, body = JSON.stringify({ update_id: 1, message })) => {
      const headers = secret ? { "x-telegram-bot-api-secret-token": secret } : {};
      return (await adapter.webhook.handle(new Request("http://127.0.0.1/", { method: "POST", headers, body }))).status;
    };
    expect([await status(), await status("wrong"), await status(WEBHOOK_SECRET, "{")]).toEqual([401, 401, 400]);
    expect(state.events).toEqual([]);
    expect(await status(WEBHOOK_SECRET)).toBe(200);
    expect(state.events).toHaveLength(1);
  });

  test.each([
    [{ TELEGRAM_WEBHOOK_SECRET: "s" }, /TELEGRAM_BOT_TOKEN/],
    [{ TELEGRAM_BOT_TOKEN: "t", TELEGRAM_WEBHOOK_SECRET: "s" }, /REPRISE_URL/],
    [{ TELEGRAM_BOT_TOKEN: "t", TELEGRAM_WEBHOOK_SECRET: "a b", REPRISE_URL: "https://r.example" }, /letters, digits/],
  ])("set up by halves, %j says what is missing", (env, message) => {
    expect(() => telegramModule.configured(env)).toThrow(message);
  });
});

describe("a group that becomes a supergroup", () => {
  test("moves once, and keeps its name and what the bot saw there", async () => {
    const { standIn, adapter, state, ana, listen } = await start();
    await listen();
    const group = standIn.addChannel("Ops Team", { basic: true });
    await standIn.say(ana, "before", { in: group, mention: false });
    const upgraded = await standIn.upgrade(group);
    await standIn.say(ana, "after", { in: upgraded, mention: false });
    expect(state.events).toMatchObject([{ kind: "moved", from: group.place, to: upgraded.place }]);
    expect(await adapter.channel({ name: "ops-team" })).toMatchObject({ place: upgraded.place });
    for (const { place } of [group, upgraded]) {
      expect((await adapter.history(place, always)).messages.map(({ text }) => text)).toEqual(["before", "after"]);
    }
  });

  test("is followed by a send or a permission check, when the notice was missed", async () => {
    const { standIn, adapter, state, ana, trySend } = await start();
    const group = standIn.addChannel("ops", { basic: true });
    const upgraded = await standIn.upgrade(group, { missed: true });
    expect(await adapter.may(ana.id, "post", group.place)).toBe(true);
    expect(await trySend(group.place, say("Digest"))).toMatchObject({
      receipt: { target: `telegram:${group.place.channel}`, message: { place: upgraded.place } },
    });
    expect(standIn.posts()).toMatchObject([{ place: upgraded.place }]);
    expect(state.events).toMatchObject([{ kind: "moved", to: upgraded.place }]);
  });
});

describe("sending", () => {
  test("a message with more names than Telegram has entities for is split, and still pings nobody", async () => {
    const { standIn, general, post } = await start();
    for (const part of splitMessage(say("@Ana 👍\n".repeat(150)), telegramModule.fits)) await post(general.place, part);
    expect(standIn.posts()).toMatchObject([{ pinged: [] }, { pinged: [] }]);
  });

  test("a link that Telegram would refuse is spelled out, and a mention gets its person's name", async () => {
    const { standIn, ana, general, listen, post } = await start();
    await listen();
    await standIn.say(ana, "hi", { in: "dm" });
    const { posted } = await post(
      general.place,
      say({ person: ana.id }, " ", { link: "http://localhost:3000/", label: "run" }),
    );
    expect(posted).toMatchObject({ text: "Ana run (http://localhost:3000/)", pinged: [ana.id] });
  });

  test("a whisper too long for an alert is a reply", async () => {
    const { standIn, adapter, ana, general, listen, received, post } = await start();
    await listen();
    await standIn.press(
      ana,
      (await post(general.place, { ...say("Post?"), buttons: [{ label: "Yes", action: "y" }] })).posted,
      "Yes",
    );
    const { origin, replyHandle } = await received({ kind: "click" });
    const message = say("x".repeat(201));
    await adapter.send({ kind: "whisper", place: origin.place, person: ana.id, message, replyHandle }, newId("d"));
    expect(standIn.posts(origin.place)).toMatchObject([{ text: "x".repeat(201) }]);
  });
});

test("a muted member may read but not post, and a DM is its owner's alone", async () => {
  const { standIn, adapter, ana, ben, general } = await start();
  standIn.chat(general.place).muted.add(standIn.user(ben).id);
  expect([await adapter.may(ben.id, "read", general.place), await adapter.may(ben.id, "post", general.place)]).toEqual([
    true,
    false,
  ]);
  expect(await adapter.may(ben.id, "read", standIn.directPlace(ana))).toBe(false);
});

test("two groups with one title are not told apart by a guess", async () => {
  const { standIn, adapter, general, leads, listen } = await start();
  standIn.addChannel("Leads");
  await listen();
  await expect(adapter.channel({ name: "leads", near: general.place })).rejects.toThrow(/More than one/);
  expect(await adapter.channel({ name: "leads", near: leads.place })).toMatchObject(leads);
});

test("a group or a topic that is made again under its old name is found", async () => {
  const { standIn, adapter, ana, general, leads, listen } = await start();
  const again = standIn.addChannel("leads");
  await listen();
  standIn.removeMember(leads, "bot");
  expect(await adapter.channel({ name: "leads", near: general.place })).toMatchObject(again);

  const topics = [1, 2].map(() => standIn.addTopic(general, "Releases", ana));
  for (const topic of topics) await standIn.say(ana, "hello", { in: topic, mention: false });
  expect(await adapter.channel({ name: "releases", near: general.place })).toMatchObject(topics[1]);
});

test("privacy mode is a warning with its fix", async () => {
  const { standIn, load } = await start();
  standIn.api.privacyMode = true;
  const adapter = await load({ TELEGRAM_API_URL: `${standIn.env.TELEGRAM_API_URL}/` });
  expect(await adapter.check()).toMatchObject([{ level: "ok" }, { fix: expect.stringContaining("/setprivacy") }]);
});

test("a command, an answer, a press and an edit work against telegram-test-api", async () => {
  const server = new TelegramServer({ port: await freePort(), host: "127.0.0.1" });
  await server.start();
  const { host, state } = recordingHost();
  const adapter = await telegramModule.load(
    { TELEGRAM_BOT_TOKEN: "1:t", TELEGRAM_API_URL: server.config.apiURL },
    host,
  );
  onTestFinished(async () => {
    await adapter.close();
    await server.stop();
  });
  await adapter.listen();
  const client = server.getClient("1:t", { timeout: 45_000 });

  await client.sendCommand(client.makeCommand("/list"));
  await expect
    .poll(() => state.events)
    .toMatchObject([{ text: "list", person: "telegram:1", origin: { direct: true } }]);
  const { place } = state.events[0].origin;
  const message = { ...say({ bold: "Post" }, " this?"), buttons: [{ label: "Approve", action: "yes" }] };
  const { receipt } = await adapter.send({ kind: "post", place, message }, newId("d"));
  const [{ message: card }] = (await client.getUpdates()).result;
  expect(card).toMatchObject({ text: "Post this?", entities: [{ type: "bold", offset: 0, length: 4 }] });

  await client.sendCallback(client.makeCallbackQuery(card.reply_markup.inline_keyboard[0][0].callback_data));
  await expect.poll(() => state.events[1]).toMatchObject({ kind: "click", action: "yes" });
  await adapter.send({ kind: "update", of: receipt.message, message: say("Approved.") }, newId("d"));
  expect(server.storage.botMessages).toMatchObject([
    { message: { text: "Approved.", reply_markup: { inline_keyboard: [] } } },
  ]);
  expect(await adapter.channel({ id: "1" })).toMatchObject({ place });
  expect(await adapter.check()).toMatchObject([{ level: "ok" }]);
});
