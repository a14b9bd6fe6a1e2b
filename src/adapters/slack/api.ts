import { type Logger, LogLevel, webApi } from "@slack/bolt";
import { z } from "zod";
import { SECOND } from "../../core/clock.ts";
import { Transient } from "../../core/errors.ts";
import { SEND_TIMEOUT_MS } from "../../core/sending.ts";
import { pause } from "../backoff.ts";
import { classify, readError } from "./failures.ts";
import type { SlackSettings } from "./settings.ts";

/** The part of a send's time that may go on the look-ups before it. */
export const PREPARE_MS = 2 * SECOND;
const CALL_TIMEOUT_MS = SEND_TIMEOUT_MS - PREPARE_MS - SECOND / 2;
const MAX_PAGES = 1000;

/** The SDK's log lines quote requests and raw errors. Failures are logged where they are handled instead. */
export const silentLogger: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

/** By default the SDK retries for half an hour with no timeout, which posts twice after a hang-up. */
export function clientOptions(settings: SlackSettings): webApi.WebClientOptions {
  return {
    slackApiUrl: settings.apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: CALL_TIMEOUT_MS,
    // Time spent in the SDK's own queue would not count against the timeout.
    maxRequestConcurrency: Number.POSITIVE_INFINITY,
    logger: silentLogger,
  };
}

type Arguments = Record<string, unknown>;

/** How much longer a read, or a series of reads, may wait out rate limits. */
export interface Patience {
  ms: number;
}

const Paged = z.object({
  has_more: z.boolean().nullish(),
  response_metadata: z.object({ next_cursor: z.string().nullish() }).nullish(),
});

export class SlackApi {
  private readonly client: webApi.WebClient;
  private readonly closing = new AbortController();

  constructor(settings: SlackSettings) {
    this.client = new webApi.WebClient(settings.botToken, clientOptions(settings));
  }

  /** One attempt. Throws the SDK's errors, for `classify`. */
  attempt(method: string, args: Arguments): Promise<unknown> {
    return this.client.apiCall(method, args);
  }

  /** A call that is safe to repeat. Throws `Refused` or `Transient`. */
  async read<T>(method: string, args: Arguments, shape: z.ZodType<T>, patience = { ms: 3 * SECOND }): Promise<T> {
    return parse(method, shape, await this.patiently(method, args, patience));
  }

  /** Every page. It throws rather than end early, so a loop that finishes has seen everything. */
  async *pages<T>(method: string, args: Arguments, shape: z.ZodType<T>, patience: Patience): AsyncGenerator<T> {
    let cursor: string | undefined;
    for (let count = 0; count < MAX_PAGES; count++) {
      const answer = await this.patiently(method, { limit: 200, ...args, cursor }, patience);
      yield parse(method, shape, answer);
      const { has_more, response_metadata } = parse(method, Paged, answer);
      const next = response_metadata?.next_cursor || undefined;
      if (!next && !has_more) return;
      if (!next || next === cursor) break;
      cursor = next;
    }
    throw new Transient(`Slack did not give the last page of ${method}.`);
  }

  close(): void {
    this.closing.abort();
  }

  private async patiently(method: string, args: Arguments, patience: Patience): Promise<unknown> {
    for (;;) {
      try {
        return await this.attempt(method, args);
      } catch (cause) {
        const error = readError(classify(cause));
        if (!(error instanceof Transient) || error.retryAfterMs === undefined) throw error;
        const wait = Math.max(error.retryAfterMs, SECOND / 4);
        if (wait > patience.ms) throw error;
        await pause(wait, this.closing.signal);
        if (this.closing.signal.aborted) throw error;
        patience.ms -= wait;
      }
    }
  }
}

function parse<T>(method: string, shape: z.ZodType<T>, answer: unknown): T {
  const parsed = shape.safeParse(answer);
  if (!parsed.success) throw new Transient(`Slack's answer to ${method} could not be read.`);
  return parsed.data;
}

/** For look-ups that improve a result but must not delay or fail it. */
export async function ifQuick<T>(work: Promise<T>, ms: number): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  return Promise.race([work.catch(() => undefined), late]).finally(() => clearTimeout(timer));
}
