import { describe, test } from "vitest";
import { startSlack } from "../stand-ins/slack.ts";
import { profiles } from "../support/profiles.ts";
import { mainStory } from "./story.ts";

describe.each(profiles)("the main story on Slack and %s", (profile) => {
  test.each(["socket", "http"] as const)(
    "over %s",
    async (mode) => mainStory(await startSlack({ mode }), profile),
    300_000,
  );
});
