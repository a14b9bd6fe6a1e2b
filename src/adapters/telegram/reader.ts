import type { ChatFullInfo, ChatMember } from "grammy/types";
import { UserError } from "../../core/errors.ts";
import { type PersonId, type Place, platformOf, userIdOf } from "../../core/places.ts";
import type { AdapterHost, ChannelInfo, History, HistoryRange } from "../adapter.ts";
import { failedWith, wasRefused } from "../refusal.ts";
import { ChatMoved, type TelegramClient } from "./client.ts";
import type { Directory } from "./directory.ts";
import { isDirect, placeOf, spotOf } from "./places.ts";

const ONLY_SEEN = "Telegram gives bots no history, so this covers only the messages that I have seen.";

function isPresent(member: ChatMember | null): member is ChatMember {
  if (member?.status === "restricted") return member.is_member;
  return member !== null && ["creator", "administrator", "member"].includes(member.status);
}

/** What Telegram says of chats and of who may use them. */
export class Reader {
  constructor(
    private readonly host: AdapterHost,
    private readonly client: TelegramClient,
    private readonly directory: Directory,
  ) {}

  async channel(place: Place): Promise<ChannelInfo | null> {
    const remembered = await this.directory.titleOf(place);
    const chat = await this.chat(place.channel).catch((error: unknown) => {
      // A name is only a convenience: `may` and the send itself decide what is allowed.
      if (failedWith(error, 401) || !(remembered || isDirect(place.channel))) throw error;
      return undefined;
    });
    if (chat === undefined) return { place, name: remembered ?? place.channel, private: true, botIsMember: true };
    if (chat === null) return remembered ? { place, name: remembered, private: true, botIsMember: false } : null;
    const id = String(chat.id);
    const name = (place.thread && remembered) || chat.title || chat.first_name || id;
    const botIsMember = isDirect(id) || isPresent(await this.member(id, (await this.client.me()).id));
    // Anyone can read a group or channel that has a public address.
    return { place: { ...place, channel: id }, name, private: isDirect(id) || !chat.username, botIsMember };
  }

  /** A group that the bot has left keeps its name, but gives way to one that it is in. */
  async called(name: string, near?: Place): Promise<ChannelInfo | null> {
    const known = await Promise.all((await this.directory.placesCalled(name, near)).map((one) => this.channel(one)));
    const [joined, ...others] = known.filter((channel) => channel?.botIsMember);
    // Anyone can add the bot to a group and give it any title, so a tie is never guessed.
    if (others.some((other) => other?.place.channel !== joined?.place.channel)) {
      throw new UserError(`More than one Telegram chat is called "${name}". Rename one of them.`);
    }
    return joined ?? known[0] ?? null;
  }

  async may(person: PersonId, right: "read" | "post", place: Place): Promise<boolean> {
    if (platformOf(person) !== "telegram") return false;
    if (isDirect(place.channel)) return place.channel === userIdOf(person);
    const member = await this.member(place.channel, Number(userIdOf(person)));
    if (!isPresent(member)) return false;
    if (right === "read" || member.status === "creator") return true;
    // Only a channel's admins have this right, and only they can lack it.
    if (member.status === "administrator") return member.can_post_messages !== false;
    if (member.status === "restricted") return member.can_send_messages;
    const chat = await this.chat(place.channel);
    return chat !== null && chat.type !== "channel" && chat.permissions?.can_send_messages !== false;
  }

  async history(place: Place, range: HistoryRange): Promise<History> {
    const { topic, replyTo } = spotOf(place);
    const chat = await this.directory.currentId(place.channel);
    const former = topic ? null : await this.directory.formerId(chat);
    const earlier = former ? await this.host.seen.read(placeOf({ chat: former }), range) : [];
    const later = await this.host.seen.read(placeOf({ chat, topic }), range);
    // Telegram's times are whole seconds, and its ids count up.
    const seen = [earlier, later].flatMap((part) =>
      part.toSorted((a, b) => a.at - b.at || Number(a.id) - Number(b.id)),
    );
    // A reply chain has no bounds of its own, so it reads as the chat from its first message on.
    const start = replyTo ? seen.findLastIndex(({ id }) => id === String(replyTo)) : 0;
    return { messages: seen.slice(Math.max(0, start)).slice(-range.limit), partial: ONLY_SEEN };
  }

  private chat(id: string): Promise<ChatFullInfo | null> {
    return this.ask(id, (chat) => this.client.call((api, signal) => api.getChat({ chat_id: chat }, signal)));
  }

  private member(id: string, user: number): Promise<ChatMember | null> {
    return this.ask(id, (chat) =>
      this.client.call((api, signal) => api.getChatMember({ chat_id: chat, user_id: user }, signal)),
    );
  }

  /** Null when Telegram refuses. Follows a group to its new id. */
  private async ask<T>(id: string, question: (chat: number | string) => Promise<T>): Promise<T | null> {
    try {
      return await question(Number(id) || id);
    } catch (error) {
      if (wasRefused(error)) return null;
      if (!(error instanceof ChatMoved)) throw error;
      await this.directory.move(id, error.to);
      return this.ask(error.to, question);
    }
  }
}
