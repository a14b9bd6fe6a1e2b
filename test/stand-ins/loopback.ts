import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Fault } from "./stand-in.ts";

export async function until<T>(find: () => T, what: string): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 45_000; Date.now() < deadline; await sleep(10)) {
    const found = find();
    if (found) return found;
  }
  throw new Error(`The stand-in gave up waiting for ${what}.`);
}

/** An answer other than 200. Handlers throw it. */
export class Answer {
  constructor(
    readonly status: number,
    readonly body: unknown,
    readonly headers: Record<string, string> = {},
  ) {}
}

export interface Routed {
  /** What faults are set on. */
  name: string;
  run(): unknown;
}

export interface Dialect {
  route(request: IncomingMessage, body: string, response: ServerResponse): Routed;
  rateLimited(seconds: number): Answer;
  refused: Answer;
  serverError: Answer;
}

/** The call waits, and then goes through. */
interface Delay {
  kind: "slow";
  until: Promise<unknown>;
}

/** A JSON API on loopback that can fail in each way that a real one does. */
export class Loopback {
  readonly faults: { names: string[]; fault: Fault | Delay }[] = [];
  /** The name of every call, in order. */
  readonly calls: string[] = [];
  readonly http = createServer((request, response) => {
    this.serve(request, response).catch((error) => {
      if (!request.errored) console.error(error);
      response.destroy();
    });
  });
  port = 0;

  constructor(private readonly dialect: Dialect) {}

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  fail(names: string[], fault: Fault | Delay, times: number): void {
    for (let count = 0; count < times; count++) this.faults.push({ names, fault });
  }

  async up(): Promise<void> {
    await once(this.http.listen(this.port, "127.0.0.1"), "listening");
    this.port = (this.http.address() as AddressInfo).port;
  }

  async down(): Promise<void> {
    const closed = new Promise((resolve) => this.http.close(resolve));
    this.http.closeAllConnections();
    await closed;
    // Lets clients in this process notice that their idle connections are gone.
    await sleep(20);
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { name, run } = this.dialect.route(request, await text(request), response);
    this.calls.push(name);
    const index = this.faults.findIndex(({ names }) => names.includes(name));
    const fault = index < 0 ? undefined : this.faults.splice(index, 1)[0]?.fault;
    let answer = this.dialect.refused;
    if (fault?.kind === "slow") await fault.until;
    if (!fault || fault.kind === "slow" || fault.kind === "drop" || ("accepted" in fault && fault.accepted)) {
      try {
        answer = new Answer(200, await run());
      } catch (error) {
        if (!(error instanceof Answer)) throw error;
        answer = error;
      }
    }
    if (fault?.kind === "hang") return;
    if (fault?.kind === "drop") return void response.destroy();
    if (fault?.kind === "server-error") answer = this.dialect.serverError;
    if (fault?.kind === "rate-limit") answer = this.dialect.rateLimited(fault.retryAfterSeconds);
    if (answer.body === undefined) return void response.writeHead(204).end();
    response.writeHead(answer.status, { "content-type": "application/json", ...answer.headers });
    response.end(JSON.stringify(answer.body));
  }
}
