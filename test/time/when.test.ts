import { expect, test } from "vitest";
import { freshHome } from "../support/profiles.ts";
import { reprise, repriseJson } from "../support/program.ts";

const NOW = ["--now", "2027-03-12T12:00Z"];

test("when restates the words and lists the fires", async () => {
  const shown = await repriseJson(
    await freshHome(),
    "when",
    "en semaine à 9h",
    "--tz",
    "europe/paris",
    "--count",
    "2",
    ...NOW,
  );
  expect(shown).toMatchObject({
    description: "chaque jour de semaine à 9h00 (Europe/Paris)",
    next: ["2027-03-15T08:00:00.000Z", "2027-03-16T08:00:00.000Z"],
  });
});

test("when says that it assumed UTC, what it left unread, and how cron reads two day fields", async () => {
  const { stdout } = await reprise(await freshHome(), ["when", "0 9 15 * 1", "say", "hi", ...NOW]);
  expect(stdout).toContain("Mon 15 Mar 2027, 9:00");
  expect(stdout).toContain("To need both");
  expect(stdout).toContain("Not part of the schedule: say hi");
  expect(stdout).toContain("Times are in UTC");
});

test("when fails with the question, or with a suggested zone", async () => {
  const home = await freshHome();
  expect(await reprise(home, ["when", "every Monday"])).toEqual({ code: 1, stdout: "", stderr: "At what time?\n" });
  const { code, stderr } = await reprise(home, ["when", "noon", "--tz", "Paris"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Europe/Paris")]);
});
