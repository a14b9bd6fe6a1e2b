import { type Access, isAdmin, mayManage } from "../core/access.ts";
import { iso } from "../core/clock.ts";
import { Forbidden, NotFound, UserError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import type { PersonId } from "../core/places.ts";
import { foldName } from "../core/text.ts";
import { factsOf } from "../flows/flows.ts";
import type { FlowFacts } from "../flows/run.ts";
import { audit } from "../store/audit.ts";
import type { GrantRow } from "../store/flow-tables.ts";
import type { Tx } from "../store/store.ts";
import type { CheckpointRow, Db, FlowRow } from "../store/tables.ts";
import { questionOf } from "./card.ts";

export interface GrantView {
  id: string;
  automationId: string;
  automation: string;
  version: number;
  target: string;
  /** As people know it, such as `#leads`. */
  targetName: string;
  owner: PersonId;
  grantedBy: PersonId;
  grantedAt: string;
}

export async function addGrant(
  tx: Tx,
  access: Access,
  flow: FlowRow,
  checkpoint: CheckpointRow,
  by: PersonId,
): Promise<void> {
  const question = questionOf(checkpoint);
  const effect = question.kind === "approval" ? question.effect : undefined;
  const { automation } = factsOf(flow);
  if (!effect?.grantable || !automation)
    throw new UserError("This one cannot be always allowed. Approve it or reject it.");
  if (!mayManage(access, by, flow.owner)) throw new Forbidden("Only its owner or an admin can always allow this.");
  const { target, targetName = target } = effect;
  const scope = { automation_id: automation.id, version: automation.version, target };
  const [grant] = await tx.insertMany("grants", [
    {
      id: newId("g"),
      ...scope,
      target_name: targetName,
      owner: flow.owner,
      made_by: by,
      made_at: tx.now,
      revoked_at: null,
    },
  ]);
  if (grant)
    await audit(tx, { actor: by, event: "grant.made", subject: automation.id, details: { grant: grant.id, ...scope } });
}

export async function grantFor(db: Db, { automation }: FlowFacts, target: string): Promise<GrantRow | undefined> {
  if (!automation) return undefined;
  return db
    .selectFrom("grants")
    .selectAll()
    .where("automation_id", "=", automation.id)
    .where("version", "=", automation.version)
    .where("target", "=", target)
    .where("revoked_at", "is", null)
    .executeTakeFirst();
}

/** The grants in force: a person's own, or everyone's for an admin. One for an earlier version has ended. */
export async function listGrants(db: Db, access: Access, person: PersonId): Promise<GrantView[]> {
  const rows = await db
    .selectFrom("grants")
    .innerJoin("automations", (join) =>
      join.onRef("automations.id", "=", "grants.automation_id").onRef("automations.version", "=", "grants.version"),
    )
    .selectAll("grants")
    .select("automations.name")
    .where("revoked_at", "is", null)
    .where("automations.ended_at", "is", null)
    .$if(!isAdmin(access, person), (query) => query.where("automations.owner", "=", person))
    .orderBy("grants.id")
    .execute();
  return rows.map((row) => ({
    id: row.id,
    automationId: row.automation_id,
    automation: row.name,
    version: row.version,
    target: row.target,
    targetName: row.target_name,
    owner: row.owner,
    grantedBy: row.made_by,
    grantedAt: iso(row.made_at),
  }));
}

/** Revokes one grant by its id, or all that an automation has by its id or name. Gives what was revoked. */
export async function revokeGrants(tx: Tx, access: Access, by: PersonId, reference: string): Promise<GrantView[]> {
  const wanted = foldName(reference);
  const grants = (await listGrants(tx.db, access, by)).filter(({ id, automationId, automation }) =>
    [id, automationId, foldName(automation)].includes(wanted),
  );
  if (grants.length === 0) throw new NotFound(`"${reference}" has no Always allow that you can revoke.`);
  for (const { id, automationId, target } of grants) {
    await tx.updateMany("grants", [{ where: { id }, set: { revoked_at: tx.now } }]);
    await audit(tx, { actor: by, event: "grant.revoked", subject: automationId, details: { grant: id, target } });
  }
  return grants;
}
