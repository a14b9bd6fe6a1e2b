import { messageOf } from "../../core/errors.ts";
import type { Finding } from "../../core/finding.ts";
import type { TelegramClient } from "./client.ts";
import type { Settings } from "./settings.ts";

const subject = "Telegram";

const PRIVACY_MODE: Finding = {
  subject,
  level: "warning",
  text: "Privacy mode is on: in groups the bot sees only its commands and replies to it, so digests will be empty.",
  fix: "Make the bot a group admin, or send /setprivacy to @BotFather, choose Disable, and add the bot to the group again.",
};

async function checkWebhook(client: TelegramClient, settings: Settings): Promise<Finding[]> {
  const info = await client.call((api, signal) => api.getWebhookInfo(signal)).catch(() => null);
  if (!info) return [];
  if ((info.url ?? "") !== (settings.webhook?.url ?? "")) {
    const text = info.url ? "Telegram sends this bot's updates to another address." : "The webhook is not set yet.";
    return [{ subject, level: "warning", text, fix: "`reprise start` takes the updates over." }];
  }
  // Telegram keeps its last error long after deliveries have recovered.
  if (!info.url || !info.last_error_message || info.pending_update_count === 0) return [];
  const text = `Telegram cannot deliver to the webhook (${info.last_error_message}).`;
  return [{ subject, level: "problem", text, fix: "Check that REPRISE_URL reaches this gateway over HTTPS." }];
}

export async function check(client: TelegramClient, settings: Settings): Promise<Finding[]> {
  try {
    const me = await client.call((api, signal) => api.getMe(signal));
    return [
      { subject, level: "ok", text: `The token works, for @${me.username}.` },
      ...(me.can_read_all_group_messages === false ? [PRIVACY_MODE] : []),
      ...(await checkWebhook(client, settings)),
    ];
  } catch (error) {
    return [{ subject, level: "problem", text: messageOf(error) }];
  }
}
