import { z } from "zod";
import { SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import type { InboundClick, InboundMessage, Mention } from "../../core/inbound.ts";
import { hashOf } from "../../core/json.ts";
import { FORM_ACTION } from "../../core/message.ts";
import { type Origin, personId } from "../../core/places.ts";
import type { AdapterHost } from "../adapter.ts";
import { ifQuick, type SlackApi } from "./api.ts";
import type { Directory } from "./directory.ts";
import type { HomeTab } from "./home.ts";
import { type Command, type Press, type Shortcut, Spot, type Submission } from "./payloads.ts";
import { mentionedUsers, readText, sourceOf, unnamedChannels, withoutMentionOf } from "./read-text.ts";
import { FIELD_ACTION, modalView } from "./views.ts";
import { instantOf, isDirect, isSpoken, originOf, parentOf, type SlackMessage, slackPlace } from "./wire.ts";

/** Slack wants its acknowledgement within three seconds, look-ups and the store included. */
const LOOK_UP_MS = SECOND;

/** What goes back to Slack with the acknowledgement. */
export type Reply = { text: string } | undefined;

/** Turns what people do in Slack into stored events. A method that throws must not be acknowledged. */
export class Intake {
  private lastRead: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly api: SlackApi,
    private readonly directory: Directory,
    private readonly home: HomeTab,
    private readonly host: AdapterHost,
  ) {}

  async message(channel: string, message: SlackMessage): Promise<void> {
    const reading = this.readMessage(channel, message);
    // A message that waits for a name must not be overtaken by the next one.
    const turn = Promise.allSettled([this.lastRead, reading]).then(() => {});
    this.lastRead = turn;
    await turn;
    const event = await reading;
    if (event) await this.host.receive(event);
  }

  async press(press: Press): Promise<void> {
    const [{ value, action_ts }] = press.actions;
    const ts = press.container?.message_ts ?? press.message?.ts;
    const spot: Spot = {
      action: value,
      channel: press.container?.channel_id ?? press.channel?.id,
      thread: press.message?.thread_ts ?? press.container?.thread_ts,
      // A whisper cannot be updated or replied to.
      card: press.container?.is_ephemeral ? undefined : ts,
    };
    const key = `slack:click:${hashOf([press.user.id, spot, action_ts ?? press.trigger_id ?? newId("c")])}`;
    const click = await this.clickAt(spot, press.user.id, key, action_ts);
    if (value.startsWith(FORM_ACTION) && (await this.openForm(click, spot, press.trigger_id))) return;
    await this.host.receive(click);
    if (!spot.channel) this.home.clicked(press.user.id);
  }

  async submission({ user, view }: Submission): Promise<void> {
    const spot = Spot.parse(JSON.parse(view.private_metadata));
    const values = Object.fromEntries(
      Object.entries(view.state.values).flatMap(([name, { [FIELD_ACTION]: state }]) => {
        const value = state?.selected_option?.value ?? state?.value;
        return value === undefined ? [] : [[name, value]];
      }),
    );
    const click = await this.clickAt(spot, user.id, `slack:form:${hashOf([user.id, view.id ?? "", spot, values])}`);
    await this.host.receive({ ...click, values });
    if (!spot.channel) this.home.clicked(user.id);
  }

  async command({ user_id, channel_id, text = "", trigger_id }: Command): Promise<Reply> {
    const [origin, content] = await Promise.all([
      this.reachable(user_id, channel_id),
      this.read(text.trim() || "help"),
    ]);
    await this.host.receive({
      kind: "message",
      key: `slack:command:${user_id}:${trigger_id ?? newId("c")}`,
      at: this.host.clock.now(),
      person: personId("slack", user_id),
      origin,
      id: null,
      addressed: true,
      ...content,
    });
    if (origin.top.channel !== channel_id)
      return { text: "I am not in this conversation, so I will answer in our DM." };
  }

  async shortcut({ user, channel, message, action_ts, trigger_id }: Shortcut): Promise<void> {
    const [origin, content] = await Promise.all([
      this.reachable(user.id, channel.id, message.thread_ts ?? message.ts),
      this.read(sourceOf(message)),
    ]);
    await this.host.receive({
      kind: "repeat",
      key: `slack:repeat:${user.id}:${action_ts ?? trigger_id ?? newId("c")}`,
      at: action_ts ? instantOf(action_ts) : this.host.clock.now(),
      person: personId("slack", user.id),
      origin,
      ...content,
    });
  }

  private async readMessage(channel: string, message: SlackMessage): Promise<InboundMessage | null> {
    const { user, ts } = message;
    const bot = await this.directory.bot();
    // Answering other bots is how loops start.
    if (!user || [bot.user_id, "USLACKBOT"].includes(user) || message.bot_id || !isSpoken(message)) return null;
    const source = sourceOf(message);
    const replyTo = parentOf(message);
    const addressed =
      isDirect(channel) || message.type === "app_mention" || mentionedUsers(source).includes(bot.user_id);
    if (!addressed && !replyTo) return null;
    return {
      kind: "message",
      // Not `event_id`: a mention comes as both `message` and `app_mention`, and once more when caught up on.
      key: `slack:message:${channel}:${ts}`,
      at: instantOf(ts),
      person: personId("slack", user),
      origin: originOf(channel, replyTo ?? ts),
      id: ts,
      addressed,
      ...(replyTo ? { replyTo } : {}),
      ...(await this.read(source)),
    };
  }

  private async read(source: string): Promise<{ text: string; mentions: Mention[] }> {
    const request = withoutMentionOf((await this.directory.bot()).user_id, source);
    return readText(
      request,
      await this.directory.namesOf([...mentionedUsers(request), ...unnamedChannels(request)], LOOK_UP_MS),
    );
  }

  /** Commands and shortcuts also work where the bot is no member and cannot post. Those are answered in a DM. */
  private async reachable(user: string, channel: string, thread?: string): Promise<Origin> {
    const info = await ifQuick(this.directory.channelById(channel), LOOK_UP_MS);
    if (info === undefined || info?.botIsMember) return originOf(channel, thread);
    return originOf(await this.directory.directChannel(user));
  }

  private async clickAt(
    { action, channel, thread, card }: Spot,
    user: string,
    key: string,
    ts?: string,
  ): Promise<InboundClick> {
    return {
      kind: "click",
      key,
      at: ts ? instantOf(ts) : this.host.clock.now(),
      person: personId("slack", user),
      origin: channel ? originOf(channel, thread ?? card) : originOf(await this.directory.directChannel(user)),
      action,
      ...(channel && card
        ? { card: { place: slackPlace(channel, parentOf({ ts: card, thread_ts: thread })), id: card } }
        : {}),
    };
  }

  /** False when no form opened. The click is then stored like any other, and the bot asks in the thread. */
  private async openForm(click: InboundClick, spot: Spot, trigger: string | undefined): Promise<boolean> {
    const form = await this.host.formFor(click);
    const view = form && modalView(form, JSON.stringify(spot));
    if (!view || !trigger) return false;
    try {
      await this.api.read("views.open", { trigger_id: trigger, view }, z.unknown(), { ms: 0 });
      return true;
    } catch (error) {
      this.host.log.warn({ reason: messageOf(error) }, "A Slack form could not be opened");
      return false;
    }
  }
}
