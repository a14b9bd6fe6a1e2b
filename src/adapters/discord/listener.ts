import { EventEmitter, once } from "node:events";
import { GatewayDispatchEvents as Event, type GatewayDispatchPayload, Routes } from "discord.js";
import { messageOf } from "../../core/errors.ts";
import type { AdapterHost } from "../adapter.ts";
import type { Channel, Channels } from "./channels.ts";
import type { DiscordClient } from "./client.ts";
import { Gateway } from "./gateway.ts";
import { Inbox } from "./inbox.ts";
import { COMMANDS, type Interaction, Interactions } from "./interactions.ts";

/** One spell of listening: hands each gateway event to the part that stores it. */
export class Listener {
  /** Resolves when the first attempt to connect has worked or failed, and been reported. */
  readonly attempted: Promise<unknown>;
  private readonly stopping = new AbortController();
  private readonly inbox: Inbox;
  private readonly interactions: Interactions;
  private readonly done: Promise<void>;
  private registered = false;

  constructor(
    host: AdapterHost,
    private readonly client: DiscordClient,
    private readonly channels: Channels,
    since: number,
  ) {
    const stop = this.stopping.signal;
    this.inbox = new Inbox(host, client, channels, since, stop);
    this.interactions = new Interactions(host, client, channels);
    const dispatch = (event: GatewayDispatchPayload): void => {
      this.dispatch(event).catch((error: unknown) => {
        host.log.warn({ event: event.t, cause: messageOf(error) }, "Could not finish with a Discord event");
      });
    };
    const reported = new EventEmitter();
    const report = (problem: string | null): void => {
      host.report(problem);
      reported.emit("state");
    };
    this.done = new Gateway({ log: host.log, report }, client, dispatch, stop).run();
    this.attempted = Promise.race([once(reported, "state"), this.done]);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([this.done, this.inbox.drained()]);
  }

  private async dispatch(event: GatewayDispatchPayload): Promise<void> {
    switch (event.t) {
      case Event.Ready:
        this.client.identify(event.d.user);
        this.inbox.restart();
        await Promise.all([this.inbox.catchUpOnKnown(), this.registerCommands(event.d.application.id)]);
        return;
      case Event.GuildCreate: {
        const { id, roles = [], channels = [], threads = [] } = event.d;
        for (const role of roles) if (role.tags?.bot_id) this.inbox.botRoles.set(role.id, role.tags.bot_id);
        const all: Channel[] = [...channels, ...threads].map((channel) => ({ ...channel, guild_id: id }));
        for (const channel of all) this.channels.learn(channel);
        return this.inbox.catchUpOn(all);
      }
      case Event.ChannelCreate:
      case Event.ChannelUpdate:
      case Event.ThreadCreate:
      case Event.ThreadUpdate:
        return this.channels.learn(event.d);
      case Event.MessageCreate:
        return this.inbox.take(event.d);
      case Event.InteractionCreate:
        return this.interactions.take(event.d as Interaction);
    }
  }

  private async registerCommands(application: string): Promise<void> {
    if (this.registered) return;
    await this.client.put(Routes.applicationCommands(application), { body: COMMANDS });
    this.registered = true;
  }
}
