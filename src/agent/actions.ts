import { z } from "zod";
import { digestAction } from "../actions/digest.ts";
import { Forbidden } from "../core/errors.ts";
import { type Action, defineAction } from "../flows/action.ts";
import type { Services } from "../flows/services.ts";
import { converse } from "./chat/converse.ts";
import { type PersonEvent, Turn } from "./chat/turn.ts";
import { TURN_ACTION } from "./route.ts";

function turnAction(services: Services): Action {
  return defineAction({
    name: TURN_ACTION,
    summary: "Answers one chat message. Only Reprise itself starts it.",
    input: z.object({}),
    mode: "composite",
    async perform({ run }) {
      // Its event says who is speaking, so it must be one that the router stored.
      if (run.flow.cause !== "turn") throw new Forbidden(`${TURN_ACTION} cannot be used in a workflow.`);
      await converse(new Turn(services, run, run.flow.args.event as unknown as PersonEvent));
      return {};
    },
  });
}

/** The steps that belong to the session core. */
export function chatActions(services: Services): Action[] {
  return [turnAction(services), digestAction(services, async () => [])];
}
