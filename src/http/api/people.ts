import type { PersonId } from "../../core/places.ts";
import type { Db } from "../../store/tables.ts";

/** Looks up the names that the store has for these people. */
export async function namesOf(
  db: Db,
  people: (PersonId | null)[],
): Promise<(person: PersonId | null) => string | null> {
  const ids = [...new Set(people.filter((person) => person !== null))];
  const rows =
    ids.length === 0 ? [] : await db.selectFrom("people").select(["id", "name"]).where("id", "in", ids).execute();
  return (person) => rows.find(({ id }) => id === person)?.name ?? null;
}
