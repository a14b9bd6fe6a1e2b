import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pg from "pg";
import { onTestFinished } from "vitest";

export type Profile = "sqlite" | "postgres";

/** For `describe.each`. The second is there when its servers are installed. */
export const profiles: Profile[] = process.env.REPRISE_TEST_POSTGRES ? ["sqlite", "postgres"] : ["sqlite"];

/** An empty schema, which is much quicker to make than a database. */
export async function emptyDatabase(serverUrl: string) {
  const schema = `test_${randomUUID().replaceAll("-", "")}`;
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(`create schema ${schema}`);
  await client.end();
  return `${serverUrl}?options=${encodeURIComponent(`-c search_path=${schema}`)}`;
}

/** An empty installation, removed when the test ends. */
export async function freshHome(profile: Profile = "sqlite", more: Record<string, string> = {}) {
  const path = mkdtempSync(join(tmpdir(), "reprise-home-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
  const { REPRISE_TEST_POSTGRES = "", REPRISE_TEST_REDIS = "" } = process.env;
  const scaled = profile === "postgres" && {
    DATABASE_URL: await emptyDatabase(REPRISE_TEST_POSTGRES),
    REDIS_URL: REPRISE_TEST_REDIS,
  };
  const env: Record<string, string> = {
    PATH: process.env.PATH ?? "",
    TZ: "UTC",
    REPRISE_HOME: path,
    PORT: "0",
    ...scaled,
    ...more,
  };
  return {
    path,
    env,
    /** Gives the file's full path. */
    write(name: string, content: string) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), content);
      return join(path, name);
    },
    /** A shell line that appends one line to a file, so that executions can be counted with `tallied`. */
    tally: (name = "tally") => `echo x >> '${join(path, name)}'`,
    tallied: (name = "tally") =>
      readFileSync(join(path, name), { encoding: "utf8", flag: "a+" }).split("\n").length - 1,
  };
}

export type Home = Awaited<ReturnType<typeof freshHome>>;
