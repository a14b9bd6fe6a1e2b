import { test } from "vitest";
import { startTelegram } from "../stand-ins/telegram.ts";
import { profiles } from "../support/profiles.ts";
import { mainStory } from "./story.ts";

test.each([
  ["polling", "sqlite"],
  ["webhook", profiles.at(-1)],
] as const)(
  "the main story on Telegram by %s, on %s",
  async (mode, profile) => mainStory(await startTelegram({ mode }), profile),
  300_000,
);
