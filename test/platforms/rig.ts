import { onTestFinished } from "vitest";
import { startDiscord } from "../stand-ins/discord.ts";
import type { StandIn } from "../stand-ins/stand-in.ts";
import { startTelegram } from "../stand-ins/telegram.ts";
import { matching, posted } from "../support/conversation.ts";
import { freshHome } from "../support/profiles.ts";

export const DISCORD_AND_TELEGRAM = [
  ["Discord", startDiscord],
  ["Telegram", startTelegram],
] as const;

/** A stand-in with Ana, who is listed, Sam, who is not, and one channel. */
export async function populate<S extends StandIn>(start: () => Promise<S>) {
  const chat = await start();
  onTestFinished(() => chat.close());
  const people = { ana: chat.addPerson("Ana"), sam: chat.addPerson("Sam", { standing: "guest" }) };
  return {
    chat,
    ...people,
    general: chat.addChannel("general"),
    posted: posted.bind(null, chat),
    matching: matching.bind(null, chat),
  };
}

export function homeOn(...platforms: Awaited<ReturnType<typeof populate>>[]) {
  const REPRISE_ALLOW = platforms.map(({ ana }) => ana.id).join();
  return freshHome("sqlite", Object.assign({ REPRISE_ALLOW }, ...platforms.map(({ chat }) => chat.env)));
}
