import type { Json, JsonObject } from "../../core/json.ts";
import { schemaProblem } from "../../flows/json-schema.ts";
import type { Verdict } from "./checked.ts";

/** The JSON that a model wrote, on its own or in a code fence. */
function jsonIn(text: string): Json | undefined {
  try {
    return JSON.parse(/^```(?:json)?\s*\n(.*?)^```/ims.exec(text)?.[1] ?? text) as Json;
  } catch {
    return undefined;
  }
}

/** A schema is read as draft 7 whichever it names, since generators name newer drafts without needing them. */
export function problemWith(
  { $schema: _draft, ...schema }: JsonObject,
  value: Json,
  subject: string,
): Promise<string | null> {
  return schemaProblem(schema, value, subject);
}

export async function fitsSchema(text: string, schema: JsonObject): Promise<Verdict<Json>> {
  const value = jsonIn(text);
  if (value === undefined) return { fault: "it is not JSON" };
  const fault = await problemWith(schema, value, "the output");
  return fault === null ? { value } : { fault };
}
