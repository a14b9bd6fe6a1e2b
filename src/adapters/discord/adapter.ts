import { Routes } from "discord.js";
import type { Finding } from "../../core/finding.ts";
import type { Outbound } from "../../core/inbound.ts";
import { type MessageRef, type PersonId, type Place, platformOf, userIdOf } from "../../core/places.ts";
import type { LookUp, SendResult } from "../../core/sending.ts";
import type {
  AdapterHost,
  ChannelInfo,
  ChannelSearch,
  ChatAdapter,
  History,
  HistoryRange,
  PersonInfo,
} from "../adapter.ts";
import { reading, wasRefused } from "../refusal.ts";
import { type Channel, Channels, placeOf } from "./channels.ts";
import { DiscordClient } from "./client.ts";
import { Listener } from "./listener.ts";
import { lookUp } from "./look-up.ts";
import { Permissions } from "./permissions.ts";
import { Reader } from "./reader.ts";
import { Sender } from "./sender.ts";
import { check } from "./setup.ts";

/** Only `listen` opens the gateway. Everything else is REST, so a worker needs no connection. */
export class DiscordAdapter implements ChatAdapter {
  readonly platform = "discord";
  readonly exclusive = true;
  readonly postGapMs = 1000;

  private readonly client: DiscordClient;
  private readonly channels: Channels;
  private readonly permissions: Permissions;
  private readonly reader: Reader;
  private readonly sender: Sender;
  private listener?: Promise<Listener>;

  constructor(
    env: NodeJS.ProcessEnv,
    private readonly host: AdapterHost,
  ) {
    this.client = new DiscordClient(env);
    this.channels = new Channels(this.client);
    this.permissions = new Permissions(this.client, this.channels, () => host.clock.now());
    this.reader = new Reader(host, this.client, this.channels, this.permissions);
    this.sender = new Sender(host.clock, this.client, this.channels);
  }

  async connect(): Promise<void> {
    await reading(() =>
      // Short of a bad token or an outage, the gateway can still say who the bot is.
      this.client.me().catch((error: unknown) => {
        if (!wasRefused(error)) throw error;
      }),
    );
  }

  async listen(): Promise<void> {
    this.listener ??= this.firstListened().then((since) => new Listener(this.host, this.client, this.channels, since));
    const listener = await this.listener.catch((error: unknown) => {
      this.listener = undefined;
      throw error;
    });
    await listener.attempted;
  }

  async stopListening(): Promise<void> {
    const starting = this.listener;
    this.listener = undefined;
    await (await starting?.catch(() => undefined))?.stop();
  }

  async close(): Promise<void> {
    await this.stopListening();
    this.client.close();
  }

  send(outbound: Outbound, deliveryId: string): Promise<SendResult> {
    return this.sender.send(outbound, deliveryId);
  }

  lookUp(post: Parameters<typeof lookUp>[1]): Promise<LookUp> {
    return lookUp({ clock: this.host.clock, client: this.client, reader: this.reader, sender: this.sender }, post);
  }

  async showProgress({ channel, thread }: Place): Promise<void> {
    // A request's thread is not there until the answer starts it.
    const id = thread && this.channels.cached(thread) ? thread : channel;
    await this.client.post(Routes.channelTyping(id)).catch(() => {});
  }

  async openDirect(person: PersonId): Promise<Place> {
    const body = { recipient_id: userIdOf(person) };
    const channel = await reading(() => this.client.post<Channel>(Routes.userChannels(), { body }));
    this.channels.learn(channel);
    return placeOf(channel);
  }

  person(person: PersonId): Promise<PersonInfo> {
    return reading(() => this.reader.person(person));
  }

  channel(query: ChannelSearch): Promise<ChannelInfo | null> {
    return reading(() => this.reader.channel(query));
  }

  async may(person: PersonId, right: "read" | "post", place: Place): Promise<boolean> {
    return platformOf(person) === "discord" && reading(() => this.permissions.may(userIdOf(person), right, place));
  }

  history(place: Place, range: HistoryRange): Promise<History> {
    return reading(() => this.reader.history(place, range));
  }

  link(message: MessageRef): Promise<string | null> {
    return reading(() => this.channels.link(message));
  }

  check(): Promise<Finding[]> {
    return check(this.client);
  }

  private async firstListened(): Promise<number> {
    const saved = await this.host.memory.get("since");
    if (saved) return Number(saved);
    const now = this.host.clock.now();
    await this.host.memory.set("since", String(now));
    return now;
  }
}
