import type { Clock } from "../core/clock.ts";
import type { Finding } from "../core/finding.ts";
import type { Inbound, InboundClick, Outbound } from "../core/inbound.ts";
import type { Log } from "../core/log.ts";
import type { Form, Message } from "../core/message.ts";
import type { MessageRef, PersonId, Place, Platform } from "../core/places.ts";
import type { LookUp, SendResult } from "../core/sending.ts";

export interface PersonInfo {
  name: string;
  /** Only a `member` is admitted without being listed or paired. */
  standing: "member" | "guest" | "stranger" | "departed";
  tz?: string;
}

/**
 * By id, or by name as seen from `near`. With `thread`, the answer's place keeps that thread only when fewer people may
 * read it than its channel.
 */
export type ChannelSearch = { id: string; thread?: string } | { name: string; near?: Place };

export interface ChannelInfo {
  place: Place;
  name: string;
  /** Not everyone in the workspace may read it: a private channel, a group or a DM. */
  private: boolean;
  botIsMember: boolean;
}

export interface HistoryMessage {
  id: string;
  at: number;
  author: PersonId;
  authorName?: string;
  /** As a person reads it, with no markup. */
  text: string;
  replies: number;
  reactions: number;
  /** Written by this bot, or a request to it. Other bots' messages, such as alerts, are ordinary content. */
  own: boolean;
  link?: string;
}

export interface History {
  /** Oldest first. */
  messages: HistoryMessage[];
  /** Why this may not be everything, as a sentence. */
  partial?: string;
}

export interface HistoryRange {
  /** Epoch milliseconds: `from` is included, `to` is not. */
  from: number;
  to: number;
  limit: number;
}

interface Remembered {
  get(key: string): Promise<string | null>;
  list(prefix: string): Promise<{ key: string; value: string }[]>;
}

/** What an adapter is given. It keeps nothing durable of its own. */
export interface AdapterHost {
  clock: Clock;
  log: Log;
  /** Resolves once the event is durable; only then may the platform hear "ok". A duplicate is harmless. */
  receive(event: Inbound): Promise<void>;
  /** The form behind a `FORM_ACTION` button. On null, `receive` the click like any other. */
  formFor(click: InboundClick): Promise<Form | null>;
  /** A person's automations and what waits for them. Its buttons' clicks go to `receive`. */
  overview(person: PersonId): Promise<Message[]>;
  /** Conversations in which the bot waits for a reply, to catch up on after downtime. */
  awaitedPlaces(): Promise<Place[]>;
  /** Small durable values, such as names, private to this platform. */
  memory: Remembered & { set(key: string, value: string): Promise<void> };
  /** The same for values that there is no end of, such as one a thread. Each is forgotten after `keepMs`. */
  recent: Remembered & { set(key: string, value: string, keepMs: number): Promise<void> };
  /** For a platform with no history call: the messages that the bot has seen. */
  seen: {
    add(place: Place, message: HistoryMessage, replyTo?: string): Promise<void>;
    /** Oldest first, with `replies` counted. */
    read(place: Place, range: HistoryRange): Promise<HistoryMessage[]>;
  };
  /** The state of the inbound connection, for `status` and `doctor`: null when well, else cause and fix. */
  report(problem: string | null): void;
}

/**
 * One platform. Reads throw `UserError` when refused (naming the cause and the fix) and `Transient` when the platform
 * is unreachable or rate-limited. `send` and `lookUp` never throw.
 */
export interface ChatAdapter {
  readonly platform: Platform;
  /** Only one process at a time may `listen`; the others stand by. */
  readonly exclusive: boolean;
  /** The least time between two posts to one channel that the platform's rate limit allows in the long run. */
  readonly postGapMs: number;

  /** Checks the credentials and learns who the bot is. Other methods call it themselves when they need to. */
  connect(): Promise<void>;
  /** Starts receiving, catches up on what was missed, and reconnects by itself until `stopListening`. */
  listen(): Promise<void>;
  stopListening(): Promise<void>;
  close(): Promise<void>;
  /** Present when events arrive over HTTP. The gateway routes POSTs on `path` here. */
  readonly webhook?: { path: string; handle(request: Request): Promise<Response> };

  /** One attempt, with no retries, over within `SEND_TIMEOUT_MS`. The message already fits the platform. */
  send(outbound: Outbound, deliveryId: string): Promise<SendResult>;
  /** Settles a post whose result is unknown. Absent where the platform offers no way to. */
  lookUp?(post: { place: Place; message: Message; deliveryId: string; firstTriedAt: number }): Promise<LookUp>;
  /** Shows that a reply is on its way. Best effort. */
  showProgress?(place: Place): Promise<void>;

  openDirect(person: PersonId): Promise<Place>;
  person(person: PersonId): Promise<PersonInfo>;
  /** Null when the bot can see no such channel. */
  channel(query: ChannelSearch): Promise<ChannelInfo | null>;
  /** Asked of the platform each time, never cached. */
  may(person: PersonId, right: "read" | "post", place: Place): Promise<boolean>;
  /** A channel's top-level messages or, when `place` has a thread, that thread. Keeps the newest when over `limit`. */
  history(place: Place, range: HistoryRange): Promise<History>;
  link(message: MessageRef): Promise<string | null>;
  /** Live checks of the token, scopes and settings. */
  check(): Promise<Finding[]>;
}

/** What the rest of Reprise knows of a platform without loading its SDK. */
export interface PlatformModule {
  platform: Platform;
  label: string;
  /** Whether one message is within all of the platform's limits once rendered. */
  fits(message: Message): boolean;
  /** Whether it has a workspace, whose full members are admitted without being listed or paired. */
  hasMembers: boolean;
  /** The variables that hold its secrets. */
  secretVariables: string[];
  /** Whether `env` sets it up. Throws `UserError` when it is set up by halves. */
  configured(env: NodeJS.ProcessEnv): boolean;
  /** Imports the SDK. Opens no connection. */
  load(env: NodeJS.ProcessEnv, host: AdapterHost): Promise<ChatAdapter>;
}
