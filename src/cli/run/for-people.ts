import { createInterface } from "node:readline/promises";
import type { Decision } from "../../approvals/decide.ts";
import type { Json } from "../../core/json.ts";
import { plainText } from "../../core/message.ts";
import { fieldOf } from "../../flows/pipeline/items.ts";
import { tableOf } from "../../flows/pipeline/reshape.ts";
import { outputMessage } from "../../flows/program.ts";
import type { Workflow } from "../../flows/workflow/form.ts";
import { printLines } from "../output.ts";
import type { Report } from "./envelope.ts";

export function reportLines(report: Report, workflow: Workflow): string[] {
  const left = report.shadow?.map(
    ({ label, input }) => `  ${label}${input === null ? "" : ` ${JSON.stringify(input)}`}`,
  );
  const shadow = left ? ["Shadow run: nothing was changed.", ...left] : [];
  if (report.status === "cancelled") return [...shadow, "Cancelled."];
  if (report.status === "ok") return [...shadow, ...outputLines(report.output, workflow)];

  const resume = `reprise resume --id ${(report.requiresApproval ?? report.requiresInput)?.approvalId}`;
  const ways = report.requiresApproval ? ["--approve yes", "--approve no"] : ["--response-json 'JSON'", "--cancel"];
  return [
    ...shadow,
    ...questionLines(report),
    "",
    "It waits for your answer:",
    ...ways.map((way) => `  ${resume} ${way}`),
  ];
}

function outputLines(output: Json[], workflow: Workflow): string[] {
  const renderer = /(?:^|\|)\s*(table|json)$/.exec(workflow.steps.at(-1)?.pipeline?.trim().slice(-100) ?? "")?.[1];
  if (renderer) return [renderer === "table" ? tableOf(output) : JSON.stringify(output, null, 2)];
  return output.length === 0 ? [] : [plainText(outputMessage(output))];
}

function questionLines({ requiresApproval, requiresInput }: Report): string[] {
  const { prompt = "", shown } = requiresApproval ?? requiresInput ?? {};
  const schema = requiresInput ? [`The answer must fit ${JSON.stringify(requiresInput.responseSchema)}`] : [];
  return [prompt, ...(shown ? [shown.replace(/^/gm, "  ")] : []), ...schema];
}

/** Asks on the terminal. Undefined when the person leaves the question open. */
export async function askHere(report: Report): Promise<Decision | undefined> {
  printLines(...questionLines(report));
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const hint = report.requiresApproval ? "yes, no, or Enter to decide later" : "Your answer, or Enter to give it later";
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const typed = (await Promise.race([terminal.question(`${hint}: `).catch(() => ""), closed])).trim();
  terminal.close();
  if (typed === "") return undefined;
  if (report.requiresInput) return { kind: "input", value: typedValue(typed, report.requiresInput.responseSchema) };
  if (/^y(?:es)?$/i.test(typed)) return { kind: "approved" };
  return /^no?$/i.test(typed) ? { kind: "rejected" } : askHere(report);
}

/** JSON or plain text. Where one field is required, that field's value is enough. */
function typedValue(typed: string, schema: Json): Json {
  let value: Json = typed;
  try {
    if (fieldOf(schema, "type") !== "string") value = JSON.parse(typed) as Json;
  } catch {
    // It is plain text.
  }
  const required = fieldOf(schema, "required");
  return typeof value !== "object" && Array.isArray(required) && required.length === 1
    ? { [String(required[0])]: value }
    : value;
}
