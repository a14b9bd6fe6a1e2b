import type { EventEmitter } from "node:events";
import {
  Client,
  Events,
  GatewayCloseCodes,
  type GatewayDispatchPayload,
  GatewayIntentBits as Intent,
  SimpleShardingStrategy,
} from "discord.js";
import { MINUTE, SECOND } from "../../core/clock.ts";
import type { AdapterHost } from "../adapter.ts";
import { backoffMs, pause } from "../backoff.ts";
import { BAD_TOKEN, type DiscordClient } from "./client.ts";

const INTENTS = Intent.Guilds | Intent.GuildMessages | Intent.DirectMessages;
const UNREACHABLE = "Discord's gateway cannot be reached. Reprise keeps trying.";
/** Discord resets a token after 1,000 logins in a day. */
const AFTER_REFUSAL_MS = 5 * MINUTE;

type Manager = ConstructorParameters<typeof SimpleShardingStrategy>[0];

/** Holds the gateway connection until `stop`. The SDK resumes a dropped session; this starts a new one when it gives up. */
export class Gateway {
  private failures = 0;

  constructor(
    private readonly host: Pick<AdapterHost, "log" | "report">,
    private readonly rest: DiscordClient,
    private readonly dispatch: (event: GatewayDispatchPayload) => void,
    private readonly stop: AbortSignal,
  ) {}

  async run(): Promise<void> {
    let intents = INTENTS | Intent.MessageContent;
    while (!this.stop.aborted) {
      const code = await this.session(intents);
      if (this.stop.aborted) return;
      if (code === GatewayCloseCodes.DisallowedIntents && intents !== INTENTS) {
        this.host.log.warn({}, "Discord's Message Content intent is off, so the bot reads only mentions and DMs");
        intents = INTENTS;
      } else if (code === null) {
        this.host.report(UNREACHABLE);
        await pause(backoffMs(++this.failures), this.stop);
      } else {
        const badToken = code === GatewayCloseCodes.AuthenticationFailed;
        this.host.report(badToken ? BAD_TOKEN : `Discord's gateway refused the bot (${GatewayCloseCodes[code]}).`);
        await pause(AFTER_REFUSAL_MS, this.stop);
      }
    }
  }

  /** Resolves when the session is over for good, with Discord's close code if it was refused. */
  private async session(intents: number): Promise<number | null> {
    const over = new AbortController();
    const dial = { settled: Promise.resolve() };
    const client = new Client({
      intents,
      shards: "auto",
      rest: { api: this.rest.api, retries: 0 },
      ws: { buildStrategy: (manager) => this.paced(manager as Manager, over.signal, dial) },
    });
    // Events are read raw. The SDK's own reading would only fill caches, and one that it cannot read ends the process.
    Object.assign(client.ws, { handlePacket: () => true });
    const code = await new Promise<number | null>((resolve) => {
      this.stop.addEventListener("abort", () => resolve(null), { signal: over.signal });
      client.on(Events.Raw, (event: GatewayDispatchPayload) => {
        if (event.t === "READY" || event.t === "RESUMED") {
          this.failures = 0;
          this.host.report(null);
        }
        this.dispatch(event);
      });
      client.on(Events.ShardDisconnect, (closed) => resolve(closed.code));
      client.login(this.rest.token).catch((error: { code?: unknown }) => {
        resolve(error.code === "TokenInvalid" ? GatewayCloseCodes.AuthenticationFailed : null);
      });
    });
    over.abort();
    // Destroyed in mid-handshake, the SDK leaves a socket whose next error nothing catches.
    const destroyed = dial.settled.then(() => client.destroy()).catch(() => {});
    const waited = new AbortController();
    await Promise.race([destroyed, pause(2 * SECOND, waited.signal)]);
    waited.abort();
    return code;
  }

  /**
   * The SDK redials twice a second without end, even after `destroy`. It asks for its saved session before each
   * dial, which is the one place to slow it down and to stop it.
   */
  private paced(manager: Manager, over: AbortSignal, dial: { settled: Promise<void> }): SimpleShardingStrategy {
    const dropped = new Set<number>();
    const connected = new Set<number>();
    const dialling = new Map<number, () => void>();
    const savedSession = manager.options.retrieveSessionInfo;
    manager.options.handshakeTimeout = 10 * SECOND;
    // discord.js exports other events under the name of the manager's own.
    const shards = manager as unknown as EventEmitter<Record<"hello" | "closed", [{ shardId: number }]>>;
    shards.on("hello", ({ shardId }) => {
      connected.add(shardId);
      dialling.get(shardId)?.();
    });
    shards.on("closed", ({ shardId }) => {
      connected.delete(shardId);
      dropped.add(shardId);
      dialling.get(shardId)?.();
    });
    manager.options.retrieveSessionInfo = async (shardId) => {
      if (dropped.delete(shardId) && !over.aborted && this.failures++ > 0) {
        this.host.report(UNREACHABLE);
        await pause(backoffMs(this.failures - 1), over);
      }
      if (over.aborted) return new Promise(() => {});
      if (!connected.has(shardId)) dial.settled = new Promise((resolve) => dialling.set(shardId, resolve));
      return savedSession(shardId);
    };
    return new SimpleShardingStrategy(manager);
  }
}
