import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface Arrival {
  key: string;
  path: string;
  body: string;
  at: number;
}

/** A webhook on loopback that honours `Idempotency-Key`. */
export class Receiver {
  /** The first request that was accepted under each key. */
  readonly accepted = new Map<string, Arrival>();
  /** Later ones, which had no effect. */
  readonly repeats: Arrival[] = [];
  lastAcceptedAt = 0;
  url = "";
  /** Decides what becomes of each request. It calls `accept` to let it take effect. */
  answer = (response: ServerResponse, accept: () => void, _arrival: Arrival): void => {
    accept();
    response.end();
  };

  private createServer(): Server {
    return createServer((request, response) => {
      let body = "";
      request.on("data", (chunk) => (body += chunk));
      request.on("end", () => {
        const arrival = {
          key: String(request.headers["idempotency-key"]),
          path: request.url ?? "",
          body,
          at: Date.now(),
        };
        this.answer(response, () => this.accept(arrival), arrival);
      });
    });
  }

  static async with<T>(work: (receiver: Receiver) => Promise<T>): Promise<T> {
    const receiver = new Receiver();
    const server = receiver.createServer();
    await once(server.listen(0, "127.0.0.1"), "listening");
    receiver.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    try {
      return await work(receiver);
    } finally {
      server.close();
      server.closeAllConnections();
    }
  }

  private accept(arrival: Arrival): void {
    if (this.accepted.has(arrival.key)) this.repeats.push(arrival);
    else {
      this.accepted.set(arrival.key, arrival);
      this.lastAcceptedAt = arrival.at;
    }
  }
}
