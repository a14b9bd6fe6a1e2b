import { type SelectQueryBuilder, sql } from "kysely";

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
