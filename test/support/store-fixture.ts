import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { SQLITE_FILE } from "../../src/store/store.ts";

/** One SQL dump for each stored format that was ever released. `npm run fixture` writes the current one. */
export const FIXTURES = fileURLToPath(new URL("../fixtures/stores", import.meta.url));

export const fixtureNames = () => readdirSync(FIXTURES).filter((name) => name.endsWith(".sql"));

export function restoreFixture(name: string, home: string) {
  new Database(join(home, SQLITE_FILE)).exec(`begin; ${readFileSync(join(FIXTURES, name), "utf8")} commit;`).close();
}
