import { SECOND } from "../../core/clock.ts";
import { platformOf, userIdOf } from "../../core/places.ts";
import type { AdapterHost, ChatAdapter } from "../adapter.ts";
import { SlackApi } from "./api.ts";
import { checkSlack } from "./check.ts";
import { Directory } from "./directory.ts";
import { readHistory } from "./history.ts";
import { Listener } from "./listener.ts";
import { EVENTS_PATH } from "./manifest.ts";
import { Sender } from "./sender.ts";
import type { SlackSettings } from "./settings.ts";
import { answerRequest } from "./webhook.ts";
import { permalink, slackPlace } from "./wire.ts";

export function createSlackAdapter(settings: SlackSettings, host: AdapterHost): ChatAdapter {
  const api = new SlackApi(settings);
  const directory = new Directory(api, host.clock);
  const sender = new Sender(api, directory);
  const listener = new Listener(settings, api, directory, host);
  const { signingSecret } = settings;
  return {
    platform: "slack",
    // Slack gives each event to one of an app's connections.
    exclusive: false,
    postGapMs: SECOND,

    async connect() {
      await directory.bot();
    },
    listen: () => listener.start(),
    stopListening: () => listener.stop(),
    async close() {
      api.close();
      await listener.close();
    },
    webhook: signingSecret
      ? {
          path: EVENTS_PATH,
          handle: (request) => answerRequest(request, signingSecret, (body) => listener.handle(body)),
        }
      : undefined,

    send: (outbound, deliveryId) => sender.send(outbound, deliveryId),
    lookUp: (post) => sender.lookUp(post),
    // Slack has a status only for threads, and clears it when the bot next posts there.
    async showProgress({ channel, thread }) {
      if (thread)
        await api
          .attempt("assistant.threads.setStatus", { channel_id: channel, thread_ts: thread, status: "is thinking…" })
          .catch(() => {});
    },

    openDirect: async (person) => slackPlace(await directory.directChannel(userIdOf(person))),
    person: (person) => directory.person(userIdOf(person)),
    channel: (query) => ("id" in query ? directory.channelById(query.id) : directory.channelByName(query.name)),
    // Slack does not tell apps who may post in a channel, so membership stands for both rights.
    may: async (person, _right, place) =>
      platformOf(person) === "slack" && directory.isMember(userIdOf(person), place.channel),
    history: (place, range) => readHistory(api, directory, place, range),
    link: async (message) => permalink((await directory.bot()).url, message),
    check: () => checkSlack(settings, api),
  };
}
