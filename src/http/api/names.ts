import { z } from "zod";
import type { App } from "../../app/create-app.ts";
import { Transient, UserError } from "../../core/errors.ts";
import { placeOfKey, platformOf } from "../../core/places.ts";
import { endpoint } from "./endpoint.ts";
import { id } from "./shapes.ts";

async function lookUp({ platforms }: App, kind: "person" | "channel", key: string): Promise<string | null> {
  const platform = platformOf(key);
  if (!platform) return null;
  const adapter = await platforms.adapter(platform);
  const found = await (kind === "person" ? adapter.person(key) : adapter.channel({ id: placeOfKey(key).channel }));
  return found?.name ?? null;
}

export const nameEndpoints = {
  // Apart from the lists, so that a platform that is slow or down holds no page up.
  "GET /names/{kind}": endpoint({
    summary: "What its platform calls a person or a channel, such as slack:U123",
    input: z.object({ kind: z.enum(["person", "channel"]), id }),
    output: z.object({ name: z.string().nullable().describe("Null when the platform does not say.") }),
    handle: async (app, { kind, id }) => ({
      name: await lookUp(app, kind, id).catch((error: unknown) =>
        error instanceof UserError || error instanceof Transient ? null : Promise.reject(error),
      ),
    }),
  }),
};
