import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { Credentials } from "../../src/http/credentials.ts";
import { startHttp } from "../../src/http/server.ts";
import type { Bot } from "../support/bot.ts";

type Headers = Record<string, string>;

/** Unlike `fetch`, it can send any Host header and leaves the path as it is. */
export async function send(url: string, route: string, headers: Headers = {}, body?: unknown) {
  const [method, path] = route.split(" ");
  const sent = request(url, { method, path, headers, agent: false });
  const [response] = await once(sent.end(typeof body === "object" ? JSON.stringify(body) : body), "response");
  const content = await text(response);
  const isJson = content !== "" && response.headers["content-type"]?.includes("json");
  return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(content) : content };
}

/** The HTTP server of a bot in this process, and so on its clock. */
export async function serveApi({ app, settle }: Bot) {
  const server = await startHttp(app, () => true);
  onTestFinished(server.close);
  const { token } = await Credentials.open(app);
  const bearer = { authorization: `Bearer ${token}` };
  const call = (route: string, body?: unknown) => send(server.url, route.replace(" ", " /api"), bearer, body);
  return {
    ...server,
    ...{ token, bearer, call },
    /** A call that must succeed. Gives its body once the bot has done all that follows from it. */
    async api(route: string, body?: unknown) {
      const answer = await call(route, body);
      if (answer.status !== 200) throw new Error(`${route}: ${answer.status} ${answer.body.error}`);
      await settle();
      return answer.body;
    },
  };
}
