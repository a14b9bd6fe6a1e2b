import { isLocal } from "../adapters/platforms.ts";
import { Forbidden, Transient, UserError } from "../core/errors.ts";
import { hashOf } from "../core/json.ts";
import { type PersonId, platformOf } from "../core/places.ts";
import type { WorkflowResult } from "../flows/program.ts";
import type { Run } from "../flows/run.ts";
import type { Services } from "../flows/services.ts";
import { readSavedState, writeSavedState } from "../store/saved-state.ts";
import { memoryKey } from "./definition.ts";

/** How the reason of a run that failed on its owner's account begins. */
export const OWNER_GONE = "Its owner is gone:";
export const OWNER_UNCHECKED = "Its owner could not be checked:";

export type IsAdmitted = (services: Services, person: PersonId) => Promise<boolean>;

/** A person's automation acts for them, so it stops when they leave or are shut out. */
export async function checkOwner(services: Services, { flow }: Run, isAdmitted: IsAdmitted): Promise<void> {
  const platform = platformOf(flow.owner);
  if (!flow.automation || platform === null || isLocal(platform)) return;
  let problem: string | null = null;
  try {
    const { name, standing } = await (await services.platforms.adapter(platform)).person(flow.owner);
    if (standing === "departed") problem = `${name} has left, or their account was deactivated.`;
    else if (!(await isAdmitted(services, flow.owner))) problem = `${name} is no longer allowed to use Reprise.`;
  } catch (error) {
    if (error instanceof UserError) throw new UserError(`${OWNER_UNCHECKED} ${error.message}`);
    // An outage must not cost a reminder. Each read of a channel still asks whether the owner may.
    if (!(error instanceof Transient)) throw error;
  }
  if (problem) throw new Forbidden(`${OWNER_GONE} ${problem}`);
}

/** "Only when it changed". A test run always shows its result, and is not remembered. */
export async function haltIfUnchanged<Result extends WorkflowResult>(run: Run, result: Result): Promise<Result> {
  const { automation, cause } = run.flow;
  const applies = automation && "onlyChanged" in automation && automation.onlyChanged === true && cause !== "test";
  if (!applies || result.halt !== undefined) return result;
  const [key, seen] = [memoryKey(automation.id, "output"), hashOf(result.output)];
  const changed = await run.transact("(changed)", "compare with the last result", async (tx) => {
    if ((await readSavedState(tx.db, key)) === seen) return false;
    await writeSavedState(tx, key, seen);
    return true;
  });
  return changed ? result : { ...result, halt: "Nothing has changed since the last run." };
}
