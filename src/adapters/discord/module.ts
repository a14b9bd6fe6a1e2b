import type { PlatformModule } from "../adapter.ts";
import { fits } from "./render.ts";
import { readSettings } from "./settings.ts";

export const discordModule: PlatformModule = {
  platform: "discord",
  label: "Discord",
  fits,
  hasMembers: false,
  secretVariables: ["DISCORD_TOKEN"],
  configured: (env) => readSettings(env) !== null,
  async load(env, host) {
    const { DiscordAdapter } = await import("./adapter.ts");
    return new DiscordAdapter(env, host);
  },
};
