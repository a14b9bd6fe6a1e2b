import { UserError } from "../../core/errors.ts";
import { readApiUrl, readToken } from "../variables.ts";

export const WEBHOOK_PATH = "/telegram/events";

export interface Settings {
  token: string;
  apiRoot: string;
  /** Absent when polling. */
  webhook?: { url: string; secret: string };
}

/** Null when Telegram is not set up. */
export function readSettings(env: NodeJS.ProcessEnv): Settings | null {
  const token = readToken(env, "TELEGRAM_BOT_TOKEN");
  const secret = env.TELEGRAM_WEBHOOK_SECRET?.trim();
  if (!token && secret) {
    throw new UserError("TELEGRAM_WEBHOOK_SECRET is set but TELEGRAM_BOT_TOKEN is not. Set the token from @BotFather.");
  }
  if (!token) return null;
  const settings = { token, apiRoot: readApiUrl(env, "TELEGRAM_API_URL", "https://api.telegram.org") };
  if (!secret) return settings;
  if (!/^[\w-]{1,256}$/.test(secret)) {
    throw new UserError("TELEGRAM_WEBHOOK_SECRET may hold only letters, digits, _ and -, and at most 256 of them.");
  }
  if (!env.REPRISE_URL) {
    throw new UserError(
      "TELEGRAM_WEBHOOK_SECRET asks for webhook mode, which needs the public address in REPRISE_URL. Set that, or unset the secret to poll.",
    );
  }
  return { ...settings, webhook: { url: env.REPRISE_URL.trim().replace(/\/+$/, "") + WEBHOOK_PATH, secret } };
}
