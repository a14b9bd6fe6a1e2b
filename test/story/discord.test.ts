import { test } from "vitest";
import { startDiscord } from "../stand-ins/discord.ts";
import { profiles } from "../support/profiles.ts";
import { mainStory } from "./story.ts";

test.each(profiles)(
  "the main story on Discord and %s",
  async (profile) => mainStory(await startDiscord(), profile),
  300_000,
);
