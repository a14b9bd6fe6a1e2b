import { SILENT_TOKEN } from "../../flows/program.ts";

const OPENS_WITH_TOKEN = new RegExp(`^[\\s*_\`"]*${SILENT_TOKEN}`);
const CLOSES_WITH_TOKEN = new RegExp(`\\n[ *_\`"]*${SILENT_TOKEN}[\\s*_\`".]*$`);

/** A model that is told to answer with the token alone still adds a full stop, or gives its reason first. */
export function saysNothing(answer: string): boolean {
  return OPENS_WITH_TOKEN.test(answer) || CLOSES_WITH_TOKEN.test(answer);
}
