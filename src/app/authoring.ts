import { UserError } from "../core/errors.ts";
import type { Services } from "../flows/services.ts";
import type { Authoring } from "../scheduler/input-work.ts";

/** For the operator's faces: the command line passes its working folder, and the API the home folder. */
export function authoringFor(services: Services, cwd: string = services.config.home): Authoring {
  return {
    services,
    cwd,
    plan: () => Promise.reject(new UserError("A request in words needs a model; use --say, --command or --workflow.")),
  };
}
