import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { discordModule } from "../../src/adapters/discord/module.ts";
import { render } from "../../src/adapters/discord/render.ts";
import { HOUR, MINUTE } from "../../src/core/clock.ts";
import { newId } from "../../src/core/ids.ts";
import { code, note, quote, say, text } from "../../src/core/message.ts";
import { userIdOf } from "../../src/core/places.ts";
import { startDiscord } from "../stand-ins/discord.ts";
import {
  BOT,
  GUILD,
  HISTORY,
  SEND,
  SEND_IN_THREADS,
  STAFF_ROLE,
  START_THREADS,
  VIEW,
} from "../stand-ins/discord-guild.ts";
import { appearance } from "../stand-ins/discord-markup.ts";
import { rig } from "./contract-rig.ts";

const start = () => rig(discordModule, startDiscord);

describe("threads", () => {
  test("the first answer starts a thread named after the request, with no gateway connection", async () => {
    const { standIn, ana, general, leads, load, post } = await start();
    const { place } = await standIn.say(ana, ["summarize ", leads], { in: general, missed: true });
    await post(place, say("One"));
    await (await load()).send({ kind: "post", place, message: say("Two") }, newId("d"));
    expect(standIn.room(place).name).toBe("summarize #leads");
    expect(standIn.posts(place).map((posted) => posted.text)).toEqual(["One", "Two"]);
    expect(standIn.gateway.logins).toEqual([]);
  });

  test.each([START_THREADS, SEND_IN_THREADS])("without permission %s the answer is a reply", async (deny) => {
    const { standIn, adapter, ana, general, post } = await start();
    standIn.overwrite(general, BOT.id, { deny });
    const said = await standIn.say(ana, "list", { in: general, missed: true });
    const { ref } = await post(said.place, say("None"));
    expect(standIn.guild.messages.at(-1)).toMatchObject({ channel_id: general.place.channel, replyTo: said.id });
    await adapter.send({ kind: "update", of: ref, message: say("Still none") }, newId("d"));
    expect(standIn.posts()).toMatchObject([{ text: "Still none", pinged: [] }]);
  });

  test("an answer for a deleted private thread never lands in its channel", async () => {
    const { standIn, ana, general, trySend } = await start();
    const { place } = standIn.addThread(general, "secret", [ana]);
    standIn.guild.channels.delete(place.thread);
    expect(await trySend(place, say("Salaries"))).toMatchObject({ kind: "permanent", blame: "target" });
    expect(standIn.posts()).toEqual([]);
  });

  test("a failure before the post is retryable, never unknown", async () => {
    const { standIn, ana, general, trySend } = await start();
    const { place } = await standIn.say(ana, "list", { in: general, missed: true });
    standIn.failNext("POST /channels/:id/messages/:id/threads", { kind: "drop" });
    expect(await trySend(place, say("None"))).toMatchObject({ kind: "retryable" });
    await trySend(place, say("None"));
    expect(standIn.posts()).toMatchObject([{ place }]);
  });

  test("a card in an archived thread can still be changed", async () => {
    const { standIn, adapter, general, post } = await start();
    const { place } = standIn.addThread(general, "old");
    const { ref } = await post(place, say("Post?"));
    standIn.room(place).thread_metadata.archived = true;
    await adapter.send({ kind: "update", of: ref, message: say("Expired.") }, newId("d"));
    expect(standIn.posts()).toMatchObject([{ text: "Expired." }]);
  });

  test("a whisper whose interaction has expired becomes a reply", async () => {
    const { standIn, adapter, ana, general } = await start();
    const replyHandle = `${Date.now() - MINUTE} 100000000000000004 token-1`;
    const whisper = {
      kind: "whisper",
      place: general.place,
      person: ana.id,
      message: say("No."),
      replyHandle,
    } as const;
    expect(await adapter.send(whisper, newId("d"))).toMatchObject({ kind: "sent" });
    expect(standIn.posts(general.place)).toMatchObject([{ text: "No." }]);
  });
});

describe("settling an unknown send", () => {
  async function unknownAt(ago: number, accepted: boolean) {
    const clock = { now: () => Date.now() - ago };
    const rigged = await rig(discordModule, () => startDiscord({ clock }));
    const attempt = {
      place: rigged.general.place,
      message: say("Stand up"),
      deliveryId: newId("d"),
      firstTriedAt: clock.now(),
    };
    rigged.standIn.failNext("post", { kind: "server-error", accepted });
    await rigged.trySend(attempt.place, attempt.message, attempt.deliveryId);
    return { ...rigged, attempt };
  }

  test("another delivery with the same words is not taken for this one", async () => {
    const { standIn, adapter, attempt, post } = await unknownAt(0, false);
    const other = await post(attempt.place, attempt.message);
    const settled = await adapter.lookUp(attempt);
    expect(standIn.posts()).toHaveLength(2);
    expect(settled.receipt.message.id).not.toBe(other.ref.id);
  });

  test.each([
    [true, "found"],
    [false, "absent"],
  ])("an hour later, history decides (accepted: %s)", async (accepted, kind) => {
    const { standIn, adapter, attempt, ben, general } = await unknownAt(HOUR, accepted);
    await standIn.seed(
      general,
      Array.from({ length: 120 }, () => ({ from: ben, text: "Stand up", at: Date.now() })),
    );
    expect(await adapter.lookUp(attempt)).toMatchObject({ kind });
    expect(standIn.posts()).toHaveLength(Number(accepted));
  });

  test("an hour later, two look-alikes leave it unsure", async () => {
    const { adapter, attempt, post } = await unknownAt(HOUR, true);
    await post(attempt.place, attempt.message);
    expect(await adapter.lookUp(attempt)).toMatchObject({ kind: "unsure" });
  });

  test("the empty page that a missing permission gives proves nothing", async () => {
    const { standIn, adapter, attempt, general } = await unknownAt(HOUR, true);
    standIn.overwrite(general, BOT.id, { deny: HISTORY });
    expect(await adapter.lookUp(attempt)).toMatchObject({ kind: "unsure" });
    await expect(adapter.history(general.place, { from: 0, to: Date.now(), limit: 9 })).rejects.toThrow(
      /Read Message History/,
    );
  });
});

describe("permissions", () => {
  test("a member's overwrite beats a role's, which beats @everyone's; an administrator beats all", async () => {
    const { standIn, adapter, ana, general } = await start();
    const id = userIdOf(ana.id);
    const rights = async () => [
      await adapter.may(ana.id, "read", general.place),
      await adapter.may(ana.id, "post", general.place),
    ];
    standIn.overwrite(general, BOT.id, { allow: VIEW });
    standIn.overwrite(general, GUILD, { deny: VIEW });
    expect(await rights()).toEqual([false, false]);
    standIn.overwrite(general, STAFF_ROLE, { allow: VIEW });
    expect(await rights()).toEqual([true, true]);
    standIn.overwrite(general, id, { deny: SEND });
    expect(await rights()).toEqual([true, false]);
    standIn.overwrite(general, id, { deny: HISTORY });
    expect(await rights()).toEqual([false, true]);
    standIn.guild.roles.push({ id: "1", name: "admin", permissions: "8" });
    standIn.guild.members.get(id).roles.push("1");
    expect(await rights()).toEqual([true, true]);
  });

  test("a time-out, a private thread, someone else's DM and another platform's id all refuse", async () => {
    const { standIn, adapter, ana, ben, general } = await start();
    const { place } = standIn.addThread(general, "secret", [ana]);
    for (const where of [place, standIn.directPlace(ana)]) {
      expect([await adapter.may(ana.id, "read", where), await adapter.may(ben.id, "read", where)]).toEqual([
        true,
        false,
      ]);
    }
    expect(await adapter.may(`telegram:${userIdOf(ana.id)}`, "read", general.place)).toBe(false);
    standIn.guild.members.get(userIdOf(ben.id)).communication_disabled_until = new Date(
      Date.now() + HOUR,
    ).toISOString();
    expect(await adapter.may(ben.id, "post", general.place)).toBe(false);
  });

  test("a channel is found by name in any letter case, and a tie is not guessed", async () => {
    const { standIn, adapter, ana, general } = await start();
    const hidden = standIn.addChannel("hidden", { botIsMember: false });
    const near = standIn.directPlace(ana);
    expect(await adapter.channel({ name: "General", near })).toEqual({ ...general, private: false, botIsMember: true });
    expect(await adapter.channel({ name: "hidden", near: general.place })).toMatchObject({
      ...hidden,
      botIsMember: false,
    });
    standIn.addChannel("general");
    await expect(adapter.channel({ name: "general", near })).rejects.toThrow(/More than one/);
  });
});

test.each(["", "/", "/api", "/api/", "/api/v10", "/api/v10/"])("DISCORD_API_URL may end in %j", async (ending) => {
  const { standIn, load } = await start();
  const adapter = await load({ DISCORD_API_URL: standIn.rest.wire.url + ending });
  expect(await adapter.check()).toMatchObject([{ level: "ok" }]);
});

test("any text is shown as it was written, in any block", () => {
  const pieces = [
    "*",
    "_",
    "~",
    "|",
    "`",
    "```",
    "\\",
    "# ",
    "> ",
    "-# ",
    "- ",
    "1. ",
    "[a]",
    "(b)",
    "<@1>",
    "<#2>",
    "\n",
    " ",
    "x",
  ];
  const words = fc
    .array(fc.constantFrom(...pieces, "https://e.example/a_b_c "), { maxLength: 14 })
    .map((all) => `${all.join("")}.`);
  fc.assert(
    fc.property(words, fc.constantFrom(text, quote, note, code), (typed, block) => {
      const { content, allowed_mentions } = render({ blocks: [block(typed)] });
      expect(appearance(content, allowed_mentions, () => "someone")).toMatchObject({ text: typed, pinged: [] });
    }),
    { seed: 7, numRuns: 2000 },
  );
});
