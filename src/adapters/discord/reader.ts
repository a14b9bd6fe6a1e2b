import { type APIMessage, type APIUser, ChannelType, RESTJSONErrorCodes as Code, Routes } from "discord.js";
import { MINUTE } from "../../core/clock.ts";
import { UserError } from "../../core/errors.ts";
import { type PersonId, type Place, personId, topLevel, userIdOf } from "../../core/places.ts";
import type {
  AdapterHost,
  ChannelInfo,
  ChannelSearch,
  History,
  HistoryMessage,
  HistoryRange,
  PersonInfo,
} from "../adapter.ts";
import { failedWith, wasRefused } from "../refusal.ts";
import { type Channel, type Channels, idOf, messageLink, placeOf } from "./channels.ts";
import type { DiscordClient } from "./client.ts";
import { isRequest, isSpoken, nameOf, newestFirst, readable, timeOf, wordsOf } from "./messages.ts";
import type { Permissions } from "./permissions.ts";

const TEXT_CHANNELS = [ChannelType.GuildText, ChannelType.GuildAnnouncement];
const NO_CONTENT = "Discord withheld the text of some messages, which it does unless the Message Content intent is on.";

/** What Discord says of people, channels and their history. */
export class Reader {
  constructor(
    private readonly host: AdapterHost,
    private readonly client: DiscordClient,
    private readonly channels: Channels,
    private readonly permissions: Permissions,
  ) {}

  async person(person: PersonId): Promise<PersonInfo> {
    try {
      const user = await this.client.get<APIUser>(Routes.user(userIdOf(person)));
      return {
        name: nameOf(user),
        standing: /^deleted_user_[\da-f]{12}$/.test(user.username) ? "departed" : "stranger",
      };
    } catch (error) {
      if (!wasRefused(error)) throw error;
      return { name: person, standing: error.code === Code.UnknownUser ? "departed" : "stranger" };
    }
  }

  async channel(query: ChannelSearch): Promise<ChannelInfo | null> {
    const thread = "id" in query && query.thread ? await this.channels.fetch(query.thread) : null;
    const channel =
      thread ?? ("id" in query ? await this.channels.fetch(query.id) : await this.called(query.name, query.near));
    if (!channel) return null;
    return {
      place: thread && thread.type !== ChannelType.PrivateThread ? topLevel(placeOf(thread)) : placeOf(channel),
      name: channel.name ?? channel.recipients?.[0]?.username ?? channel.id,
      private: !(await this.permissions.isOpen(channel)),
      // A server lists all its channels, but gives the bot only those it may view.
      botIsMember: "id" in query || (await this.channels.fetch(channel.id)) !== null,
    };
  }

  async history(place: Place, range: HistoryRange): Promise<History> {
    const me = await this.client.me();
    const parent = await this.channels.get(place.channel);
    const channel: Channel = { type: ChannelType.GuildText, ...parent, id: idOf(place) };
    const found = await this.within(place, range);
    const namesRoles = found.some(({ content }) => content.includes("<@&"));
    const roles = namesRoles && channel.guild_id ? await this.permissions.rolesMadeFor(me.id, channel.guild_id) : [];
    const replies = new Map<string | undefined, number>();
    for (const { message_reference: to } of found) replies.set(to?.message_id, (replies.get(to?.message_id) ?? 0) + 1);
    const all = found.map(
      (message): HistoryMessage => ({
        id: message.id,
        at: timeOf(message),
        author: personId("discord", message.author.id),
        authorName: nameOf(message.author),
        text: readable(wordsOf(message), message.mentions ?? [], this.channels).text,
        replies: ((message.thread as Channel | undefined)?.message_count ?? 0) + (replies.get(message.id) ?? 0),
        reactions: (message.reactions ?? []).reduce((sum, { count }) => sum + count, 0),
        own: message.author.id === me.id || isRequest(message, me.id, roles),
        link: messageLink({ ...channel, id: message.channel_id ?? channel.id }, message.id),
      }),
    );
    const messages = all.slice(0, range.limit).reverse();
    if (all.length > range.limit) return { messages, partial: `This covers only the newest ${range.limit} messages.` };
    const withheld = found.some((m) => !wordsOf(m) && !m.sticker_items && !m.poll && !m.message_snapshots);
    return withheld ? { messages, partial: NO_CONTENT } : { messages };
  }

  /** Newest first, and one more than the limit when there are that many. */
  private async within(place: Place, { from, to, limit }: HistoryRange): Promise<APIMessage[]> {
    const found: APIMessage[] = [];
    let empty = true;
    try {
      const until = to < this.host.clock.now() - MINUTE ? to : undefined;
      for await (const message of newestFirst(this.client, idOf(place), until)) {
        empty = false;
        if (timeOf(message) < from || found.length > limit) break;
        if (timeOf(message) < to && isSpoken(message)) found.push(message);
      }
    } catch (error) {
      // A request's thread exists only once it has been answered.
      if (!place.thread || !failedWith(error, Code.UnknownChannel)) throw error;
    }
    if (empty) await this.requireHistory(place);
    const opening = place.thread ? await this.opening(place.channel, place.thread) : null;
    return opening && timeOf(opening) >= from && timeOf(opening) < to ? [...found, opening] : found;
  }

  /** Without Read Message History, Discord answers with an empty page instead of an error. */
  async requireHistory(place: Place): Promise<void> {
    if (!(await this.channels.get(place.channel))?.guild_id) return;
    if (await this.permissions.may((await this.client.me()).id, "read", place)) return;
    throw new UserError("The bot may not read that Discord channel. Give its role Read Message History there.");
  }

  private opening(channel: string, thread: string): Promise<APIMessage | null> {
    return this.client.get<APIMessage>(Routes.channelMessage(channel, thread)).catch((error: unknown) => {
      if (wasRefused(error)) return null;
      throw error;
    });
  }

  /** Looks in the server that `near` is in or, from a DM or another platform, in all of the bot's. */
  private async called(name: string, near?: Place): Promise<Channel | null> {
    const home = near?.platform === "discord" ? (await this.channels.get(near.channel))?.guild_id : undefined;
    const guilds = home ? [{ id: home }] : await this.client.get<{ id: string }[]>(Routes.userGuilds());
    const wanted = name.replace(/^#/, "").toLowerCase();
    const matches: Channel[] = [];
    for (const { id } of guilds) {
      for (const channel of await this.client.get<Channel[]>(Routes.guildChannels(id))) {
        if (TEXT_CHANNELS.includes(channel.type) && channel.name?.toLowerCase() === wanted) {
          matches.push({ ...channel, guild_id: id });
        }
      }
    }
    if (matches.length > 1) {
      throw new UserError(`More than one Discord channel is called #${wanted}. Pick it from the list that # opens.`);
    }
    return matches[0] ?? null;
  }
}
