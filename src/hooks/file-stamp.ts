import { statSync } from "node:fs";

/** Changes whenever the file does. Null when there is no such file. */
export function fileStamp(path: string): string | null {
  const found = statSync(path, { throwIfNoEntry: false });
  return found ? `${found.ino}/${found.size}/${found.mtimeMs}/${found.ctimeMs}` : null;
}
