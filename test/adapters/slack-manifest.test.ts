import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { packagePath } from "../../src/core/package-root.ts";

function manifest(flags: string[], env = {}) {
  const args = [packagePath("dist/bin.js"), "slack", "manifest", ...flags];
  return spawnSync(process.execPath, args, { env, cwd: tmpdir(), encoding: "utf8" });
}

test("the manifest is for Socket Mode by default, and its instructions stay out of the JSON", () => {
  const { stdout, stderr } = manifest([]);
  expect(JSON.parse(stdout)).toMatchObject({
    settings: { socket_mode_enabled: true, interactivity: { is_enabled: true } },
    features: { app_home: { messages_tab_read_only_enabled: false }, slash_commands: [{ command: "/reprise" }] },
  });
  expect(stderr).toContain("SLACK_APP_TOKEN");
  expect(manifest(["--socket", "--json"], { REPRISE_URL: "https://bot.example" })).toMatchObject({
    stdout,
    stderr: "",
  });
});

test.each([
  [[], { REPRISE_URL: "https://bot.example/" }],
  [["--url", "https://bot.example/slack/events"], {}],
])("with an address (%j, %j), events, clicks and commands go there", (flags, env) => {
  const url = "https://bot.example/slack/events";
  expect(JSON.parse(manifest(flags, env).stdout)).toMatchObject({
    settings: {
      socket_mode_enabled: false,
      event_subscriptions: { request_url: url },
      interactivity: { request_url: url },
    },
    features: { slash_commands: [{ url }] },
  });
});

test("an address with no scheme is refused with the fix", () => {
  expect(manifest(["--url", "bot.example"])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("https://"),
  });
});
