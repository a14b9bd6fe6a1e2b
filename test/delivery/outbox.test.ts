import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { HOUR, SECOND } from "../../src/core/clock.ts";
import { say } from "../../src/core/message.ts";
import { reply } from "../../src/delivery/outbox.ts";
import { Pacer } from "../../src/delivery/pacer.ts";
import { moveChannel } from "../../src/scheduler/move-channel.ts";
import { secretsOf } from "../../src/scheduler/secrets.ts";
import { scheduler, slackScheduler } from "../scheduler/rig.ts";
import { profiles } from "../support/profiles.ts";
import { startReceiver } from "../support/receiver.ts";

describe.each(profiles)("the outbox on %s", (profile) => {
  test("a webhook is signed, and its URL's password is sent but is in no record", async () => {
    const s = await scheduler(profile);
    const hook = await startReceiver();
    const automation = await s.add({
      name: "a",
      at: "1s",
      say: "héllo",
      to: `http://ana:p%40ssw0rd-x@${hook.host}/in?a=1`,
    });
    await s.advance(SECOND);

    const [{ headers, body, path }] = hook.received;
    const reference = new Webhook((await secretsOf(s.app, automation)).signingSecret);
    const now = s.clock.now();
    expect(headers["webhook-timestamp"]).toBe(`${Math.floor(now / SECOND)}`);
    expect(headers["webhook-signature"]).toBe(reference.sign(headers["webhook-id"], new Date(now), body));
    expect([path, headers.authorization]).toEqual(["/in?a=1", `Basic ${btoa("ana:p@ssw0rd-x")}`]);
    for (const table of ["automations", "automation_versions", "flows", "steps", "deliveries", "audit"] as const) {
      expect(JSON.stringify(await s.store.db.selectFrom(table).selectAll().execute())).not.toContain("ssw0rd");
    }
  });

  test("Retry-After holds back every delivery to that target, and no other", async () => {
    const s = await scheduler(profile);
    const hook = await startReceiver((response, _request, count) =>
      response.writeHead(count === 1 ? 429 : 200, { "retry-after": "30" }).end(),
    );
    await s.add({ name: "first", at: "1s", say: "x", to: `${hook.url}/busy` });
    await s.add({ name: "second", at: "2s", say: "x", to: `${hook.url}/busy` });
    await s.add({ name: "other", at: "2s", say: "x", to: `${hook.url}/free` });
    await s.advance(SECOND, 2);
    await s.advance(28 * SECOND);
    expect(hook.received.map(({ path }) => path)).toEqual(["/busy", "/free"]);
    expect(await s.why("first", "delivery-pending")).toMatch(/answered 429/);
    await s.advance(SECOND);
    expect(hook.received).toHaveLength(4);
    expect(await s.listed()).toEqual([]);
  });

  test("a host that does not answer gets 64 at once, and holds up no other", async () => {
    const s = await scheduler(profile);
    const held = [];
    let holding = true;
    const slow = await startReceiver((response) => (holding ? held.push(response) : response.end()));
    const quick = await startReceiver();
    for (let n = 0; n < 70; n++) await s.add({ name: `slow ${n}`, at: "1s", say: "x", to: slow.url });
    await s.add({ name: "quick", at: "2s", say: "x", to: quick.url });
    await s.tickTo("2027-01-11T08:00:01Z");
    await expect.poll(() => held.length).toBe(64);
    await s.tickTo("2027-01-11T08:00:02Z");
    await expect.poll(() => quick.received.length).toBe(1);
    expect(held).toHaveLength(64);
    holding = false;
    for (const response of held) response.end();
    await expect.poll(() => s.listed()).toEqual([]);
  });

  test("a reply does not wait behind scheduled posts, which keep their order", async () => {
    const s = await slackScheduler(profile);
    await s.add({ name: "a", at: "1s", say: "first", to: s.to });
    await s.add({ name: "b", at: "1100ms", say: "second", to: s.to });
    s.slack.failNext("post", { kind: "server-error", accepted: false });
    await s.advance(SECOND);
    await s.advance(100);
    await s.store.write((tx) => reply(tx, s.channel.place, say("reply")));
    await s.settle();
    expect(s.texts()).toEqual(["reply"]);
    await s.advance(3 * SECOND, 3);
    expect(s.texts().map((text) => text.split("\n")[0])).toEqual(["reply", "first", "second"]);
  });

  test("when a channel gets a new id, its automations and owed posts follow", async () => {
    const s = await slackScheduler(profile);
    const successor = s.slack.addChannel("successor").place;
    await s.addAsAna({ name: "a", every: "1h", say: "x" });
    s.slack.failNext("post", { kind: "rate-limit", retryAfterSeconds: 5 });
    await s.advance(HOUR);
    await s.store.write((tx) => moveChannel(tx, s.channel.place, successor));
    await s.advance(5 * SECOND);
    await s.advanceTo("2027-01-11T10:00:00Z");
    expect([s.texts().length, s.texts(successor).length]).toEqual([0, 2]);
  });
});

test("past a burst, only a patient post waits for the channel's rate", async () => {
  const pacer = new Pacer({ now: () => 0 });
  const order: string[] = [];
  const admit = (name: string, channel: string, patient: boolean) =>
    pacer.admit(channel, 20, patient).then(() => order.push(name));
  const scheduled = ["1", "2", "3", "4"].map((name) => admit(name, "busy", true));
  await Promise.all([...scheduled, admit("reply", "busy", false), admit("elsewhere", "quiet", true)]);
  expect(order).toEqual(["1", "2", "3", "reply", "elsewhere", "4"]);
});
