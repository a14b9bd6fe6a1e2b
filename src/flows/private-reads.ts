import { type Place, placeKey, placeOfKey } from "../core/places.ts";
import type { Db } from "../store/tables.ts";

const PREFIX = "(private)/";

export function privateReadKey(source: Place): string {
  return PREFIX + placeKey(source);
}

/** The private conversations that a flow read. Whoever passes on its output has in effect read them too. */
export async function privateReadsOf(db: Db, flowId: string): Promise<Place[]> {
  const steps = db.selectFrom("steps").select("key").where("flow_id", "=", flowId);
  const rows = await steps.where("key", "like", `${PREFIX}%`).execute();
  return rows.map(({ key }) => placeOfKey(key.slice(PREFIX.length)));
}
