import type { PersonId } from "../../core/places.ts";
import { forgetPerson } from "../../promotion/offers.ts";
import { audit } from "../../store/audit.ts";
import type { Tx } from "../../store/store.ts";
import { forgetSessions } from "../sessions/sessions.ts";

/** Erases what a person has asked, wherever it was kept. Their automations stay. Gives the number of requests. */
export async function forget(tx: Tx, person: PersonId): Promise<number> {
  const { requests } = await forgetPerson(tx, person);
  await forgetSessions(tx, person);
  const spoken = tx.db
    .selectFrom("flows")
    .select("id")
    .where("place", "is not", null)
    .where("owner", "=", person)
    .where("cause", "in", ["turn", "request"])
    .where("ended_at", "is not", null);
  await tx.db.deleteFrom("steps").where("flow_id", "in", spoken).execute();
  await tx.db.deleteFrom("checkpoints").where("flow_id", "in", spoken).execute();
  await tx.db.deleteFrom("deliveries").where("flow_id", "in", spoken).where("due_at", "is", null).execute();
  await tx.db.deleteFrom("flows").where("id", "in", spoken).execute();
  await tx.db.deleteFrom("prompts").where("person", "=", person).execute();
  await tx.db.deleteFrom("seen_messages").where("author", "=", person).execute();
  await audit(tx, { actor: person, event: "person.forgotten", subject: person });
  return requests;
}
