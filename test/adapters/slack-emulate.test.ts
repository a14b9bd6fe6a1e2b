import { createEmulator } from "emulate";
import { expect, onTestFinished, test } from "vitest";
import { slackModule } from "../../src/adapters/slack/module.ts";
import { HOUR } from "../../src/core/clock.ts";
import { say } from "../../src/core/message.ts";
import { recordingHost } from "./contract-rig.ts";

/** `emulate` is a Slack Web API that others wrote, so it does not share our stand-in's assumptions. */
async function onEmulator() {
  const slack = {
    users: [{ name: "ana" }, { name: "reprise" }],
    channels: [{ name: "incidents" }],
    tokens: [
      { token: "xoxb-reprise", user: "reprise" },
      { token: "xoxp-ana", user: "ana" },
    ],
  };
  const emulator = await createEmulator({ service: "slack", port: 0, seed: { slack } });
  const env = { SLACK_API_URL: `${emulator.url}/api/`, SLACK_BOT_TOKEN: "xoxb-reprise", SLACK_SIGNING_SECRET: "s" };
  const adapter = await slackModule.load(env, recordingHost().host);
  onTestFinished(async () => {
    await adapter.close();
    await emulator.close();
  });
  const asAna = async (method: string, args: Record<string, string> = {}) => {
    const request = { method: "POST", headers: { authorization: "Bearer xoxp-ana" }, body: new URLSearchParams(args) };
    return (await fetch(`${emulator.url}/api/${method}`, request)).json();
  };
  const { place } = (await adapter.channel({ name: "incidents" })) ?? expect.unreachable();
  return { adapter, asAna, place, ana: `slack:${(await asAna("auth.test")).user_id}` };
}

const thisHour = () => ({ from: Date.now() - HOUR, to: Date.now() + HOUR, limit: 1000 });

test("posts, looks up, updates and whispers", async () => {
  const { adapter, asAna, place, ana } = await onEmulator();
  const { ts } = await asAna("chat.postMessage", { channel: place.channel, text: "status?" });
  for (const where of [place, { ...place, thread: ts }, await adapter.openDirect(ana)]) {
    const attempt = {
      place: where,
      message: { ...say("a < b"), buttons: [{ label: "OK", action: "ok" }] },
      firstTriedAt: Date.now(),
    };
    const sent = await adapter.send({ kind: "post", ...attempt }, "d1");
    const receipt = sent.kind === "sent" ? sent.receipt : expect.unreachable(sent.reason);
    expect(await adapter.lookUp?.({ ...attempt, deliveryId: "d1" })).toEqual({ kind: "found", receipt });
    expect(await adapter.lookUp?.({ ...attempt, deliveryId: "d2" })).toEqual({ kind: "absent" });
    await adapter.send(
      { kind: "update", of: receipt.message ?? expect.unreachable(), message: say("done & dusted") },
      "d3",
    );
    expect((await adapter.history(where, thisHour())).messages.at(-1)).toMatchObject({
      text: "done & dusted",
      own: true,
    });
  }
  expect(await adapter.send({ kind: "whisper", place, person: ana, message: say("psst") }, "d4")).toMatchObject({
    kind: "sent",
  });
});

test("reads people, membership and more than a page of history", async () => {
  const { adapter, asAna, place, ana } = await onEmulator();
  const { channel } = place;
  const { ts } = await asAna("chat.postMessage", { channel, text: "db is down" });
  await asAna("chat.postMessage", { channel, text: "on it", thread_ts: ts });
  await asAna("reactions.add", { channel, timestamp: ts, name: "eyes" });
  for (let n = 0; n < 210; n++) await asAna("chat.postMessage", { channel, text: `m${n}` });
  const { messages } = await adapter.history(place, thisHour());
  expect(messages).toHaveLength(211);
  expect(messages[0]).toMatchObject({ text: "db is down", author: ana, authorName: "ana", replies: 1, reactions: 1 });
  expect(await adapter.person(ana)).toMatchObject({ standing: "member" });
  expect(await adapter.may(ana, "read", place)).toBe(true);
  await asAna("conversations.leave", { channel });
  expect(await adapter.may(ana, "read", place)).toBe(false);
});

test("an unknown channel is a permanent refusal", async () => {
  const { adapter, place } = await onEmulator();
  const result = await adapter.send({ kind: "post", place: { ...place, channel: "C404" }, message: say("hi") }, "d1");
  expect(result).toMatchObject({ kind: "permanent", blame: "target" });
});
