import { SECOND } from "../../core/clock.ts";
import { Transient } from "../../core/errors.ts";
import { type Place, personId } from "../../core/places.ts";
import type { History, HistoryMessage, HistoryRange } from "../adapter.ts";
import type { SlackApi } from "./api.ts";
import { type Directory, isOwn } from "./directory.ts";
import { mentionedUsers, readText, sourceOf, unnamedChannels } from "./read-text.ts";
import { instantOf, isSpoken, MessagePage, permalink, type SlackMessage, timestampOf } from "./wire.ts";

const PATIENCE_MS = 30 * SECOND;
const NAMES_MS = 5 * SECOND;

/** A thread's messages, oldest first, or a channel's top level, newest first. */
export function messagePages(
  api: SlackApi,
  { channel, thread }: Place,
  filter: Record<string, unknown>,
  patienceMs: number,
): AsyncGenerator<{ messages: SlackMessage[]; is_limited?: boolean }> {
  const method = thread ? "conversations.replies" : "conversations.history";
  return api.pages(method, { channel, ts: thread, ...filter }, MessagePage, { ms: patienceMs });
}

export function oldestFirst(messages: Iterable<SlackMessage>): SlackMessage[] {
  return [...messages].sort((a, b) => instantOf(a.ts) - instantOf(b.ts) || (a.ts < b.ts ? -1 : 1));
}

export async function readHistory(
  api: SlackApi,
  directory: Directory,
  place: Place,
  range: HistoryRange,
): Promise<History> {
  const bot = await directory.bot();
  const { found, partial } = await collect(api, place, range);
  const ids = found.flatMap((message) =>
    [message.user ?? [], mentionedUsers(sourceOf(message)), unnamedChannels(sourceOf(message))].flat(),
  );
  const names = await directory.namesOf(ids, NAMES_MS);
  const messages = found.map(
    (message): HistoryMessage => ({
      id: message.ts,
      at: instantOf(message.ts),
      author: personId("slack", message.user ?? message.bot_id ?? "unknown"),
      authorName: message.username ?? names.get(message.user ?? "") ?? message.bot_profile?.name,
      text: readText(sourceOf(message), names).text,
      replies: message.reply_count ?? 0,
      reactions: (message.reactions ?? []).reduce((sum, { count = 1 }) => sum + count, 0),
      own: isOwn(message, bot) || (!message.bot_id && mentionedUsers(sourceOf(message)).includes(bot.user_id)),
      link: permalink(bot.url, { place, id: message.ts }),
    }),
  );
  return partial ? { messages, partial } : { messages };
}

async function collect(
  api: SlackApi,
  place: Place,
  { from, to, limit }: HistoryRange,
): Promise<{ found: SlackMessage[]; partial?: string }> {
  // By timestamp, because every page of a thread repeats its first message.
  const found = new Map<string, SlackMessage>();
  const filter = { oldest: timestampOf(from), latest: timestampOf(to), inclusive: true };
  let partial: string | undefined;
  try {
    for await (const page of messagePages(api, place, filter, PATIENCE_MS)) {
      for (const message of page.messages) {
        const at = instantOf(message.ts);
        if (isSpoken(message) && at >= from && at < to) found.set(message.ts, message);
      }
      if (page.is_limited) partial = "Older messages are hidden by the workspace's Slack plan.";
      if (!place.thread && found.size > limit) break;
    }
  } catch (error) {
    // Starting over would run into the same limit, so what was read is the best there is.
    if (!(error instanceof Transient && error.retryAfterMs !== undefined && found.size > 0)) throw error;
    partial = `Slack's rate limit stopped the reading after ${found.size} messages.`;
  }
  if (found.size > limit) partial = `Only the newest ${limit} messages were read.`;
  return { found: oldestFirst(found.values()).slice(Math.max(0, found.size - limit)), partial };
}
