import { UserError } from "../../core/errors.ts";

export interface SlackSettings {
  botToken: string;
  /** Set for Socket Mode. */
  appToken?: string;
  /** Set for events over HTTP. */
  signingSecret?: string;
  apiUrl: string;
}

/** Null when Slack is not set up at all. */
export function readSettings(env: NodeJS.ProcessEnv): SlackSettings | null {
  const botToken = secret(env, "SLACK_BOT_TOKEN");
  const appToken = secret(env, "SLACK_APP_TOKEN");
  const signingSecret = secret(env, "SLACK_SIGNING_SECRET");
  if (!botToken && !appToken && !signingSecret) return null;
  if (!botToken) {
    throw new UserError("SLACK_BOT_TOKEN is missing: copy the xoxb- token from OAuth & Permissions in your Slack app.");
  }
  if (!appToken && !signingSecret) {
    throw new UserError(
      "SLACK_BOT_TOKEN alone cannot receive messages: also set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.",
    );
  }
  if (botToken.startsWith("xapp-") || appToken?.startsWith("xoxb-")) {
    throw new UserError("The Slack tokens are mixed up: put xoxb-… in SLACK_BOT_TOKEN and xapp-… in SLACK_APP_TOKEN.");
  }
  const apiUrl = env.SLACK_API_URL?.trim() || "https://slack.com/api/";
  if (!/^https?:\/\//i.test(apiUrl) || !URL.canParse(apiUrl)) {
    throw new UserError("SLACK_API_URL is not a web address: unset it, or use one such as https://slack.com/api/.");
  }
  return { botToken, appToken, signingSecret, apiUrl };
}

function secret(env: NodeJS.ProcessEnv, variable: string): string | undefined {
  const value = env[variable]?.trim();
  if (value && !/^[!-~]+$/.test(value)) {
    throw new UserError(`${variable} holds a space or a character that no token has: copy it from Slack again.`);
  }
  return value || undefined;
}
