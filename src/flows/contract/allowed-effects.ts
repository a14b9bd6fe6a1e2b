import type { FilledText } from "../shell/filled-text.ts";
import { fill, type Names } from "../workflow/references.ts";
import type { Contract } from "./form.ts";

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A * that came from an argument is only a star. */
function patternOf(entry: FilledText): RegExp {
  const pieces = entry.map((piece) =>
    typeof piece === "string" ? piece.split("*").map(literally).join(".*") : literally(piece.value),
  );
  return new RegExp(`^${pieces.join("")}$`, "i");
}

/** `names` are the spellings of one target, such as its id and `#name`. Each also counts without its scheme. */
export function declares({ effects = [] }: Contract, scope: Names, kind: string, names: string[]): boolean {
  const targets = names.flatMap((name) => [name, name.replace(/^[a-z]+:/, "")]);
  const spellings = [kind, ...targets.map((target) => `${kind}:${target}`)];
  return effects.some((entry) => spellings.some((spelling) => patternOf(fill(entry.trim(), scope)).test(spelling)));
}
