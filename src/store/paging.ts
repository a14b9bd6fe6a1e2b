import { type SelectQueryBuilder, sql } from "kysely";
import type { Db } from "./tables.ts";

/** Newest first. With no `limit`, all of them. */
export interface Page {
  limit?: number | undefined;
  /** The last id of the page before. */
  before?: string | undefined;
}

/** Ids sort by age, so a page costs the same however deep it is. */
export function paged<DB, TB extends keyof DB, O>(
  query: SelectQueryBuilder<DB, TB, O>,
  idColumn: string,
  { limit = Number.MAX_SAFE_INTEGER, before }: Page,
): SelectQueryBuilder<DB, TB, O> {
  const id = sql.ref(idColumn);
  return (before === undefined ? query : query.where(id, "<", before)).orderBy(id, "desc").limit(limit);
}

const MOST_COUNTED = 10_000;

/** Infinity beyond ten thousand, so that a list never reads the whole history only to say how long it is. */
export async function boundedCount<DB, TB extends keyof DB>(
  db: Db,
  query: SelectQueryBuilder<DB, TB, object>,
): Promise<number> {
  const some = query.select(sql`1`.as("one")).limit(MOST_COUNTED + 1);
  const { rows } = await sql<{ total: number }>`select count(*) as total from ${some} counted`.execute(db);
  const total = rows[0]?.total ?? 0;
  return total > MOST_COUNTED ? Number.POSITIVE_INFINITY : total;
}
