import { type Access, isAdmin } from "../core/access.ts";
import type { PersonId } from "../core/places.ts";
import type { CheckpointRow } from "../store/tables.ts";
import { questionOf } from "./card.ts";

/** Why this person may not let the flow go on, or null when they may. */
export function whyNotDecider(access: Access, checkpoint: CheckpointRow, person: PersonId): string | null {
  const { approvers = [], notRequester } = questionOf(checkpoint);
  if (notRequester && person === checkpoint.owner) {
    return "Someone other than the requester has to approve this, so nothing changed.";
  }
  if (isAdmin(access, person) || approvers.includes(person)) return null;
  if (approvers.length > 0) return "Only its named approvers or an admin can answer this, so nothing changed.";
  return notRequester || person === checkpoint.owner
    ? null
    : "Only its owner or an admin can answer this, so nothing changed.";
}

export function mayDecide(access: Access, checkpoint: CheckpointRow, person: PersonId): boolean {
  return whyNotDecider(access, checkpoint, person) === null;
}

/** Whoever else has to approve it, an owner can always call off their own work. */
export function mayStop(access: Access, checkpoint: CheckpointRow, person: PersonId): boolean {
  return person === checkpoint.owner || mayDecide(access, checkpoint, person);
}
