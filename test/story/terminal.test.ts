import { expect, onTestFinished, test } from "vitest";
import { startSlack } from "../stand-ins/slack.ts";
import { freshHome } from "../support/profiles.ts";
import { launch, reprise, repriseJson, startProgram } from "../support/program.ts";
import { startReceiver } from "../support/receiver.ts";
import { freePort } from "../support/servers.ts";

const FEED = `<?xml version="1.0"?><rss version="2.0"><channel><title>Releases</title>
<item><title>Old</title><link>https://example.com/1</link><pubDate>Mon, 04 Jan 2027 09:00:00 GMT</pubDate></item>
<item><title>New</title><link>https://example.com/2</link><pubDate>Tue, 05 Jan 2027 09:00:00 GMT</pubDate></item>
</channel></rss>`;

test("asking three times in a sitting brings the offer, and a time accepts it", async () => {
  const [home, site] = [await freshHome(), await startReceiver((response) => response.end(FEED))];
  const lines = [
    `check ${site.url}`,
    `Check ${site.url} please`,
    "",
    `what's new at ${site.url}?`,
    "every weekday at 9am",
    "list",
  ];
  const { code, stdout, stderr } = await reprise(home, ["chat"], { input: `\ufeff${lines.join("\r\n")}` });

  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(
    /Releases.*2 items.*New.*Old.*Want this on a schedule\? Tell me when.*\[1\] Schedule it.*every weekday at 9:00 \(UTC\).*Test run/s,
  );
  expect(stdout.match(/Want this/g)).toHaveLength(1);
  expect(await repriseJson(home, "automations", "list")).toMatchObject([{ enabled: true, version: 1 }]);
});

test("the example workflow runs with no set-up, and its buttons work in a later chat", async () => {
  const home = await freshHome();
  expect((await reprise(home, ["chat"], { input: "run review\nredraft, shorter\n" })).stdout).toMatch(
    /Publish the new draft\?.*\[1\] Approve/s,
  );

  const { stdout } = await reprise(home, ["chat"], { input: "1\n" });
  expect(stdout).toMatch(/Approved by the operator.*Note from the review: shorter/s);
  expect(stdout).not.toContain("Publish the new draft?");
});

test("a reminder set in one chat is delivered by the gateway, and waits for the next chat", async () => {
  const home = await freshHome();
  await startProgram(home);
  await reprise(home, ["chat"], { input: "remind me in 8 seconds to stretch\n" });
  await expect
    .poll(() => repriseJson(home, "automations", "runs", "remind-stretch"), { interval: 1000 })
    .toMatchObject([{ delivery: "delivered" }]);

  expect((await reprise(home, ["chat"])).stdout).toContain("Reminder: stretch");
});

test.each([
  [{ PORT: "eighty" }, /^PORT must be a number/],
  [{ REPRISE_ADMINS: "U1" }, /^REPRISE_ADMINS must list people as platform:id/],
  [{ SLACK_APP_TOKEN: "xapp-1" }, /SLACK_BOT_TOKEN/],
  [{ REDIS_URL: "redis://127.0.0.1:CLOSED" }, /^Cannot reach Redis.*REDIS_URL/],
  [{ DATABASE_URL: "postgres://me:hunter2hunter2@127.0.0.1:CLOSED/db" }, /^Cannot reach PostgreSQL.*DATABASE_URL/],
])("starting with %j says what is wrong in one line", async (settings, expected) => {
  const port = String(await freePort());
  const env = JSON.parse(JSON.stringify(settings).replace("CLOSED", port));
  const { code, stderr } = await launch(await freshHome(), ["start"], env).ended;

  expect(code).toBe(1);
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(expected)]);
  expect(stderr).not.toContain("hunter2");
});

test("so does a port in use, and a revoked token", async () => {
  const taken = (await startReceiver()).host.split(":")[1];
  expect(await launch(await freshHome(), ["start"], { PORT: taken }).ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Port \d+ is already in use; .*PORT.*\n$/),
  });

  const slack = await startSlack({ mode: "socket" });
  onTestFinished(() => slack.close());
  slack.revokeToken();
  expect(await launch(await freshHome(), ["start"], slack.env).ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^[^\n]*SLACK_BOT_TOKEN[^\n]*\n$/),
  });
});

test("settings are read from a .env as Windows saves it", async () => {
  const home = await freshHome();
  home.write(".env", "\ufeffREPRISE_ADMINS=nobody\r\n\r\nOTHER=1\r\n");
  expect((await reprise(home, ["pairing", "list"])).stderr).toMatch(/^REPRISE_ADMINS must/);
});
