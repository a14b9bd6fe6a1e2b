import { UserError } from "../core/errors.ts";
import type { Services } from "../flows/services.ts";
import type { Authoring } from "../scheduler/input-work.ts";

/** For the operator's faces: the command line passes its working folder, and the API the home folder. */
export function authoringFor(services: Services, cwd: string = services.config.home): Authoring {
  return {
    services,
    cwd,
    async plan(request, { target, tz, model, session }) {
      if (!model && !session) return (await import("../agent/work.ts")).operatorWork(services, request, { target, tz });
      const { hasModel, modelWork } = await import("../agent/model/work.ts");
      if (!hasModel(services.config)) throw new UserError("--model and --session need a model; set REPRISE_MODEL.");
      return modelWork(request, { model, session: session ?? "isolated" });
    },
  };
}
