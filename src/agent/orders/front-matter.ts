import { UserError } from "../../core/errors.ts";

/** `matter` keeps its place in the file, so that a YAML error names the right line. */
export function splitFrontMatter(file: string, content: string): { matter: string; body: string } {
  if (!/^\s*---[ \t]*\n/.test(content)) return { matter: "", body: content.trim() };
  const match = /^(\s*)---[ \t]*(\n(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(content);
  if (!match) throw new UserError(`The front matter of ${file} never ends; close it with a line of ---.`);
  return { matter: `${match[1]}${match[2]}`, body: content.slice(match[0].length).trim() };
}
