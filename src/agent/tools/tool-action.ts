import { z } from "zod";
import type { Json, JsonObject } from "../../core/json.ts";
import { type Action, defineAction } from "../../flows/action.ts";
import { urlsIn } from "../model/links.ts";
import { TOOL_ACTION } from "../model/pin.ts";
import { withAbsoluteTimes } from "../model/relative-times.ts";
import type { AgentServices } from "../model/services.ts";
import { combined } from "../sessions/exposure.ts";

export function toolAction(services: AgentServices): Action {
  return defineAction({
    name: TOOL_ACTION,
    summary:
      "Calls one of the model's tools with fixed arguments, and gives what it read as evidence. Stdin is its text.",
    input: z.object({ tool: z.string(), input: z.record(z.string(), z.json()).default({}) }),
    mode: "composite",
    async perform({ run, key, input: { tool, input: fixed }, stdin, signal }) {
      const { useTool } = await import("./use-tool.ts");
      const timed = withAbsoluteTimes(fixed as JsonObject, {
        now: run.flow.scheduledFor,
        tz: run.flow.tz,
      }) as JsonObject;
      const input = typeof stdin === "string" ? { ...timed, text: stdin } : timed;
      // No model chose the arguments in this run, but one may have drafted the text.
      const exposure = combined(typeof stdin === "string" ? { tainted: true, seen: urlsIn(stdin) } : {});
      const { result } = await useTool({ services, run, signal, exposure, ownWords: "" }, key, { tool, input });
      if (!result.evidence) return { stdout: "" };
      return { json: result.evidence as unknown as Json, stdout: result.evidence.map(({ text }) => text).join("\n") };
    },
  });
}
