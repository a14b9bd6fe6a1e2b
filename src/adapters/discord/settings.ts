import { readApiUrl, readToken } from "../variables.ts";

export interface Settings {
  token: string;
  /** Ends in `/api`; the SDK adds the version. */
  api: string;
}

/** Null when Discord is not set up. */
export function readSettings(env: NodeJS.ProcessEnv): Settings | null {
  const token = readToken({ DISCORD_TOKEN: env.DISCORD_TOKEN?.replace(/^\s*Bot\s+/i, "") }, "DISCORD_TOKEN");
  if (!token) return null;
  const url = readApiUrl(env, "DISCORD_API_URL", "https://discord.com/api");
  return { token, api: url.replace(/(\/api)?(\/v\d+)?$/, "/api") };
}
