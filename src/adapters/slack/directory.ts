import { z } from "zod";
import { type Clock, HOUR, SECOND } from "../../core/clock.ts";
import { Transient } from "../../core/errors.ts";
import type { ChannelInfo, PersonInfo } from "../adapter.ts";
import { ifQuick, type SlackApi } from "./api.ts";
import { refusedWith } from "./failures.ts";
import { isDirect, maybeFlag, maybeText, optional, type SlackMessage, slackPlace } from "./wire.ts";

export const Identity = z.object({
  user_id: z.string(),
  user: maybeText,
  bot_id: maybeText,
  team: maybeText,
  team_id: maybeText,
  enterprise_id: maybeText,
  url: maybeText,
  response_metadata: optional(z.object({ scopes: optional(z.array(z.string())) })),
});
export type Identity = z.infer<typeof Identity>;

const User = z.object({
  name: maybeText,
  real_name: maybeText,
  profile: optional(z.object({ display_name: maybeText, real_name: maybeText })),
  tz: maybeText,
  team_id: maybeText,
  enterprise_user: optional(z.object({ enterprise_id: maybeText })),
  deleted: maybeFlag,
  is_restricted: maybeFlag,
  is_ultra_restricted: maybeFlag,
  is_stranger: maybeFlag,
});

const Conversation = z.object({
  id: z.string(),
  name: maybeText,
  /** The other side of a DM. */
  user: maybeText,
  is_private: maybeFlag,
  is_mpim: maybeFlag,
  is_member: maybeFlag,
});
type Conversation = z.infer<typeof Conversation>;

const OneUser = z.object({ user: User });
const OneConversation = z.object({ channel: Conversation });
const ConversationPage = z.object({ channels: z.array(Conversation) });
const MemberPage = z.object({ members: z.array(z.string()) });

const LIST_PATIENCE_MS = 30 * SECOND;
const NAME_LOOK_UPS_AT_ONCE = 8;

export function isOwn(message: SlackMessage, bot: Identity): boolean {
  return message.user === bot.user_id || (message.bot_id !== undefined && message.bot_id === bot.bot_id);
}

/** Who and what is in the workspace. Names and ids are remembered; standing and membership never are. */
export class Directory {
  private identity: Promise<Identity> | undefined;
  private readonly names = new Map<string, { name: string; at: number }>();
  private readonly channelIds = new Map<string, string>();
  private readonly directChannels = new Map<string, string>();

  constructor(
    private readonly api: SlackApi,
    private readonly clock: Clock,
  ) {}

  bot(): Promise<Identity> {
    this.identity ??= this.api.read("auth.test", {}, Identity).catch((error: unknown) => {
      this.identity = undefined;
      throw error;
    });
    return this.identity;
  }

  async person(id: string): Promise<PersonInfo> {
    const bot = await this.bot();
    try {
      const { user } = await this.api.read("users.info", { user: id }, OneUser);
      const name = user.profile?.display_name || user.real_name || user.profile?.real_name || user.name || id;
      this.names.set(id, { name, at: this.clock.now() });
      return { name, standing: standingOf(user, bot), ...(user.tz ? { tz: user.tz } : {}) };
    } catch (error) {
      if (refusedWith(error, "user_not_found", "user_not_visible")) return { name: id, standing: "stranger" };
      throw error;
    }
  }

  /** The names that can be had within `ms`. */
  async namesOf(ids: string[], ms: number): Promise<Map<string, string>> {
    const fresh = this.clock.now() - HOUR;
    const wanted = [...new Set(ids)].filter((id) => (this.names.get(id)?.at ?? fresh) <= fresh);
    const lookUp = async (): Promise<void> => {
      for (let id = wanted.pop(); id; id = wanted.pop())
        await (/^[CG]/.test(id) ? this.learnName(id) : this.person(id));
    };
    if (wanted.length > 0) await ifQuick(Promise.allSettled(Array.from({ length: NAME_LOOK_UPS_AT_ONCE }, lookUp)), ms);
    wanted.length = 0;
    return new Map(
      ids.flatMap((id) => {
        const known = this.names.get(id);
        return known ? [[id, known.name] as const] : [];
      }),
    );
  }

  async directChannel(user: string): Promise<string> {
    const known = this.directChannels.get(user);
    if (known) return known;
    const { channel } = await this.api.read("conversations.open", { users: user }, OneConversation);
    this.directChannels.set(user, channel.id);
    return channel.id;
  }

  async channelById(id: string): Promise<ChannelInfo | null> {
    const conversation = await this.conversation(id);
    return conversation && channelInfo(conversation);
  }

  async channelByName(typed: string): Promise<ChannelInfo | null> {
    const name = typed.replace(/^#/, "").toLowerCase();
    const knownId = this.channelIds.get(name) ?? (/^#?[CG][A-Z\d]*\d[A-Z\d]*$/.test(typed) ? name.toUpperCase() : "");
    const known = knownId ? await this.channelById(knownId) : null;
    // A channel may have been renamed since its id was learned.
    if (known && [known.name.toLowerCase(), knownId.toLowerCase()].includes(name)) return known;
    for await (const conversation of this.list("conversations.list", "public_channel,private_channel")) {
      const listed = conversation.name?.toLowerCase();
      if (listed) this.channelIds.set(listed, conversation.id);
      if (listed === name) return channelInfo(conversation);
    }
    return null;
  }

  async isMember(user: string, channel: string): Promise<boolean> {
    const partner = isDirect(channel) ? (await this.conversation(channel))?.user : undefined;
    if (partner === user) return true;
    const pages = this.api.pages("conversations.members", { channel, limit: 1000 }, MemberPage, { ms: 10 * SECOND });
    try {
      for await (const { members } of pages) if (members.includes(user)) return true;
    } catch (error) {
      if (!refusedWith(error, "channel_not_found")) throw error;
    }
    return false;
  }

  /** The ids of the channels and DMs that the bot is in. */
  async joined(): Promise<string[]> {
    const collect = async (method: string): Promise<string[]> => {
      const ids: string[] = [];
      for await (const { id, is_member } of this.list(method, "public_channel,private_channel,mpim,im")) {
        if (is_member !== false || isDirect(id)) ids.push(id);
      }
      return ids;
    };
    return collect("users.conversations").catch((error: unknown) => {
      if (error instanceof Transient && error.retryAfterMs !== undefined) throw error;
      // Not every Slack-compatible server has the shorter list.
      return collect("conversations.list");
    });
  }

  /** A private channel's name stays unsaid, as it does in Slack for those outside it. */
  private async learnName(id: string): Promise<void> {
    const channel = await this.channelById(id);
    this.names.set(id, { name: channel && !channel.private ? channel.name : id, at: this.clock.now() });
  }

  private async conversation(channel: string): Promise<Conversation | null> {
    try {
      return (await this.api.read("conversations.info", { channel }, OneConversation)).channel;
    } catch (error) {
      if (refusedWith(error, "channel_not_found")) return null;
      throw error;
    }
  }

  private async *list(method: string, types: string): AsyncGenerator<Conversation> {
    const args = { types, exclude_archived: true, limit: 999 };
    for await (const page of this.api.pages(method, args, ConversationPage, { ms: LIST_PATIENCE_MS })) {
      yield* page.channels;
    }
  }
}

function standingOf(user: z.infer<typeof User>, bot: Identity): PersonInfo["standing"] {
  if (user.deleted) return "departed";
  const sameOrganisation = bot.enterprise_id && user.enterprise_user?.enterprise_id === bot.enterprise_id;
  const otherTeam = user.team_id && bot.team_id && user.team_id !== bot.team_id;
  if (user.is_stranger || (otherTeam && !sameOrganisation)) return "stranger";
  return user.is_restricted || user.is_ultra_restricted ? "guest" : "member";
}

function channelInfo({ id, name, is_private, is_mpim, is_member }: Conversation): ChannelInfo {
  return {
    place: slackPlace(id),
    name: name ?? (isDirect(id) ? "DM" : id),
    private: Boolean(isDirect(id) || is_private || is_mpim),
    botIsMember: isDirect(id) || is_member !== false,
  };
}
