import { messageOf } from "../../core/errors.ts";
import { type Message, plainText } from "../../core/message.ts";
import { channelKey, OPERATOR, type Place } from "../../core/places.ts";
import type { ChatAdapter } from "../adapter.ts";
import { BOT, type Transcript } from "./transcript.ts";

/** The one channel of the terminal or web chat. */
export function localChannel(platform: "terminal" | "web"): Place {
  return { platform, channel: "chat" };
}

export function localAdapter(platform: "terminal" | "web", transcript: Transcript): ChatAdapter {
  const nothing = async (): Promise<void> => {};
  const home = localChannel(platform);
  return {
    platform,
    exclusive: false,
    postGapMs: 0,
    connect: nothing,
    listen: nothing,
    stopListening: nothing,
    close: nothing,
    async send(outbound, deliveryId) {
      const message = outbound.kind === "update" ? outbound.of : { place: outbound.place, id: deliveryId };
      try {
        if (outbound.kind === "update") await transcript.replace(message.id, outbound.message);
        else await transcript.add(message.id, message.place, BOT, outbound.message);
        return { kind: "sent", receipt: { target: channelKey(message.place), message } };
      } catch (error) {
        return { kind: "retryable", reason: messageOf(error) };
      }
    },
    // A message takes its delivery's id, so sending it again cannot double it.
    lookUp: async () => ({ kind: "absent" }),
    openDirect: async () => home,
    person: async () => ({ name: "you", standing: "member", tz: await transcript.zone(home) }),
    channel: async (query) =>
      ("id" in query ? query.id : query.name) === home.channel
        ? { place: home, name: home.channel, private: true, botIsMember: true }
        : null,
    may: async (person) => person === OPERATOR,
    async history(place, { from, to, limit }) {
      const rows = await transcript.changedSince(place, from, limit);
      const messages = rows
        .filter((row) => row.at >= from && row.at < to && (place.thread === undefined || row.thread === place.thread))
        .map(({ id, at, author, message }) => {
          const text = plainText(JSON.parse(message) as Message);
          return { id, at, author: OPERATOR, authorName: "you", text, replies: 0, reactions: 0, own: author === BOT };
        });
      return { messages };
    },
    link: async () => null,
    check: async () => [],
  };
}
