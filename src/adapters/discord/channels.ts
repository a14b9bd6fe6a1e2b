import { type APIOverwrite, ChannelType, Routes } from "discord.js";
import type { MessageRef, Origin, Place } from "../../core/places.ts";
import { wasRefused } from "../refusal.ts";
import type { DiscordClient } from "./client.ts";

/** The fields that Reprise reads, of any kind of channel. A thread is a channel too. */
export interface Channel {
  id: string;
  type: ChannelType;
  name?: string | null;
  guild_id?: string;
  parent_id?: string | null;
  last_message_id?: string | null;
  message_count?: number;
  permission_overwrites?: APIOverwrite[];
  recipients?: { id: string; username: string }[];
  thread_metadata?: { locked?: boolean };
}

const THREADS = [ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread];
const FORUMS = [ChannelType.GuildForum, ChannelType.GuildMedia];
const MAX_CACHED = 20_000;

export function isThread(channel: Channel): channel is Channel & { parent_id: string } {
  return THREADS.includes(channel.type) && Boolean(channel.parent_id);
}

export function isDirect(channel: Channel): boolean {
  return channel.type === ChannelType.DM;
}

export function placeOf(channel: Channel): Place {
  return isThread(channel)
    ? { platform: "discord", channel: channel.parent_id, thread: channel.id }
    : { platform: "discord", channel: channel.id };
}

/** The id that Discord's routes take. */
export function idOf(place: Place): string {
  return place.thread ?? place.channel;
}

export function messageLink(channel: Channel, id: string): string {
  return `https://discord.com/channels/${channel.guild_id ?? "@me"}/${channel.id}/${id}`;
}

/** What kind of channel an id is, and where. Permissions are never taken from here: they use `fetch`. */
export class Channels {
  private readonly cache = new Map<string, Channel>();

  constructor(private readonly client: DiscordClient) {}

  learn({ id, type, name, guild_id, parent_id }: Channel): void {
    if (this.cache.size >= MAX_CACHED) this.cache.clear();
    this.cache.set(id, { id, type, name, guild_id, parent_id });
  }

  cached(id: string): Channel | undefined {
    return this.cache.get(id);
  }

  /** Null when the bot can see no such channel. */
  async fetch(id: string, signal?: AbortSignal): Promise<Channel | null> {
    if (!/^\w+$/.test(id)) return null;
    try {
      const channel = await this.client.get<Channel>(Routes.channel(id), { signal });
      if (channel.id !== id) return null;
      this.learn(channel);
      return channel;
    } catch (error) {
      if (wasRefused(error)) return null;
      throw error;
    }
  }

  async get(id: string, signal?: AbortSignal): Promise<Channel | null> {
    return this.cache.get(id) ?? this.fetch(id, signal);
  }

  /** At a channel's top level the answer goes in the thread that `request` starts, which takes that message's id. */
  originOf(channel: Channel, request?: string): Origin {
    const here = placeOf(channel);
    if (isDirect(channel)) return { place: here, top: here, direct: true };
    if (!isThread(channel)) return { place: request ? { ...here, thread: request } : here, top: here, direct: false };
    // A forum has no top level to post at, and a private thread's results must not leave it.
    const parent = this.cache.get(channel.parent_id);
    const enclosed = channel.type === ChannelType.PrivateThread || (parent && FORUMS.includes(parent.type));
    return { place: here, top: enclosed ? here : { platform: "discord", channel: channel.parent_id }, direct: false };
  }

  async link({ place, id }: MessageRef, signal?: AbortSignal): Promise<string | null> {
    const channel = await this.get(place.channel, signal);
    // The message that starts a thread lives in the channel.
    return channel && messageLink({ ...channel, id: id === place.thread ? place.channel : idOf(place) }, id);
  }
}
