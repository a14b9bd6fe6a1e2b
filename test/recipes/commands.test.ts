import { describe, expect, test } from "vitest";
import { freshHome } from "../support/profiles.ts";
import { reprise, repriseJson } from "../support/program.ts";
import { startReceiver } from "../support/receiver.ts";
import { calendar, event } from "./ics.ts";
import { noDovecot, PASSWORD, startImap } from "./mail-servers.ts";

describe("reprise recipes", () => {
  test("lists five, each a valid workflow file with a contract", async () => {
    const home = await freshHome();
    const recipes = await repriseJson(home, "recipes", "list");
    expect(recipes.map(({ name }) => name)).toEqual([
      "incident-digest",
      "mail-triage",
      "repo-maintenance",
      "research-brief",
      "morning-brief",
    ]);
    const checked = await reprise(home, ["workflows", "check", ...recipes.map(({ file }) => file)]);
    expect([checked.code, checked.stdout + checked.stderr]).toEqual([
      0,
      expect.stringContaining("0 errors, 0 warnings"),
    ]);
    expect((await repriseJson(home, "recipes", "show", "Incident-Digest")).contract).toMatchObject({
      dedupe: ["date", "target", "version"],
      timeout: "10m",
    });
  });

  test("names everything that is missing in one error", async () => {
    const home = await freshHome();
    const { code, stderr } = await reprise(home, ["recipes", "add", "morning-brief", "--owner", "slack:U1"]);
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /--set tz=[\s\S]*accounts add calendar[\s\S]*accounts add mail --name mail --owner slack:U1/,
    );
  });

  test("adds nothing when the shadow run fails, and sends nothing when it works", async () => {
    const [home, hook] = [await freshHome(), await startReceiver()];
    const add = [
      "recipes",
      "add",
      "incident-digest",
      "--set",
      "alerts=alerts.json",
      "--set",
      "owners=owners.json",
      "--set",
      `to=${hook.url}`,
    ];
    home.write("owners.json", '{"db": "ana"}');
    expect(await reprise(home, add)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/nothing was added.*alerts.json/),
    });
    expect(await repriseJson(home, "automations", "list")).toEqual([]);

    home.write("alerts.json", '[{"name": "Lag", "service": "db", "severity": "low"}]');
    const added = await repriseJson(home, ...add);

    expect(added).toMatchObject({
      name: "incident-digest",
      enabled: true,
      nextRunAt: expect.stringMatching(/T09:00:00/),
    });
    expect(added.shadow.effects).toMatchObject([{ target: hook.url, text: expect.stringContaining("owner ana") }]);
    expect(hook.received).toEqual([]);
    await repriseJson(home, "automations", "run", "incident-digest");
    expect(hook.received).toHaveLength(1);
  });
});

describe.skipIf(noDovecot)("reprise accounts", () => {
  test("tries a secret from stdin or a variable before it stores it, never prints it, and revokes one alone", async () => {
    const [home, imap] = [await freshHome(), await startImap()];
    const feed = await startReceiver((response) => response.end(calendar(event("a", "DTSTART:20270101T090000Z"))));
    const addMail = [
      "accounts",
      "add",
      "mail",
      "--owner",
      "slack:U1",
      "--address",
      "ana@example.com",
      "--imap",
      imap.url,
    ];
    const addCalendar = ["accounts", "add", "calendar", "--owner", "Slack:U1", "--from-env", "ICS"];

    expect((await reprise(home, addMail, { input: "wrong-password\n" })).stderr).toMatch(/refused the password/);
    expect((await reprise(home, addMail, { input: `${PASSWORD}\r\n` })).code).toBe(0);
    expect((await reprise(home, addCalendar, { env: { ICS: `${feed.url}/hidden-token.ics` } })).code).toBe(0);
    await repriseJson(home, "recipes", "add", "morning-brief", "--owner", "slack:U1", "--tz", "Asia/Tokyo");
    const printed = [
      await reprise(home, ["accounts", "list", "--json"]),
      await reprise(home, ["automations", "export"]),
    ];

    expect(JSON.stringify(printed)).not.toMatch(new RegExp(`${PASSWORD}|hidden-token`));
    expect(await repriseJson(home, "accounts", "revoke", "mail")).toMatchObject({ automations: ["morning-brief"] });
    expect(await repriseJson(home, "accounts", "list")).toMatchObject([
      { name: "calendar", revokedAt: null, usedBy: ["morning-brief"] },
      { name: "mail", revokedAt: expect.any(String) },
    ]);
  });
});
