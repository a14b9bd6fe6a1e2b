// Keeps a copy of each session that /new or /reset clears, in the home folder's archive/.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

async function archive({ session, exchanges }) {
  if (exchanges.length === 0) return;
  const folder = join(process.env.REPRISE_HOME, "archive");
  const name = `${exchanges.at(-1).at} ${session}`.replace(/[^\w.-]+/g, "-");
  const parts = exchanges.map(({ at, person, request, answer }) => `## ${person}, ${at}\n\n${request}\n\n${answer}\n`);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, `${name}.md`), parts.join("\n"), { mode: 0o600 });
}

/** @type {import("reprise-bot").HookHandlers} */
export default { "session.new": archive, "session.reset": archive };
