import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../src/core/errors.ts";
import { type Case, caseSchema, playCase } from "./lobster-cases.ts";

async function readCases(file: string): Promise<Case[]> {
  const lines = new TextDecoder().decode(await readFile(file)).split("\n");
  return lines.flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : [caseSchema.parse(JSON.parse(line))];
    } catch (error) {
      throw new Error(
        `${file}:${index + 1}: ${error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)}`,
      );
    }
  });
}

async function main([file, only = ""]: string[]): Promise<boolean> {
  if (!file) throw new Error("Usage: npm run lobster -- CASES.jsonl [PART_OF_AN_ID]");
  const cases = (await readCases(resolve(process.env.INIT_CWD ?? "", file))).filter(({ id }) => id.includes(only));
  let passed = 0;
  for (const row of cases) {
    const difference = await playCase(row);
    if (difference === null) passed++;
    else console.log(`FAIL ${row.id}: ${difference}`);
  }
  console.log(`${passed} of ${cases.length} cases pass`);
  return cases.length > 0 && passed === cases.length;
}

try {
  process.exitCode = (await main(process.argv.slice(2))) ? 0 : 1;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
