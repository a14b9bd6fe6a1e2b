import { InvalidArgumentError } from "commander";
import { plural, shorten } from "../core/text.ts";

/** Every command has this flag; the program adds it. */
export interface JsonFlag {
  json?: boolean;
}

export interface ListFlags extends JsonFlag {
  limit?: number;
}

export const TABLE_ROWS = 200;
const WIDEST_CELL = 70;

/** Users' text must not be able to move the cursor or retitle the window. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

export function printLines(...lines: string[]): void {
  process.stdout.write(`${printable(lines.join("\n"))}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** JSON for programs, or lines for people. */
export function print(flags: JsonFlag, value: unknown, lines: () => string[]): void {
  if (flags.json) printJson(value);
  else printLines(...lines());
}

export function warn(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

/** How many rows to fetch: all for JSON and one table's worth for people, unless `--limit` says. */
export function rowLimit({ json, limit }: ListFlags): number | undefined {
  return limit ?? (json ? undefined : TABLE_ROWS);
}

/** `total` counts the rows that were not fetched too, and is Infinity when they were too many to count. */
export function table(headings: string[], rows: string[][], total = rows.length): string[] {
  const cells = [headings, ...rows].map((row) => row.map((cell) => shorten(cell.replace(/\s+/g, " "), WIDEST_CELL)));
  const widths = headings.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const lines = cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
  const more = Number.isFinite(total) ? plural(total - rows.length, "more", "more") : "thousands more";
  return total > rows.length ? [...lines, `… and ${more}; use --limit or --json.`] : lines;
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text.trim())) throw new InvalidArgumentError("Use a whole number from 1 up.");
  return Number(text);
}
