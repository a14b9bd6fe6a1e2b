import { messageOf, UserError } from "../../core/errors.ts";
import { hashOf, type Json, type JsonObject } from "../../core/json.ts";

/** Says what is wrong with a value, or gives null. */
export type SchemaCheck = (value: Json) => string | null;

const MOST_CACHED = 200;
const compiled = new Map<string, SchemaCheck>();

export async function schemaCheck({ $schema, ...schema }: JsonObject): Promise<SchemaCheck> {
  const hash = hashOf([$schema, schema]);
  const known = compiled.get(hash);
  if (known) return known;
  const Ajv = String($schema).includes("2020-12")
    ? (await import("ajv/dist/2020.js")).Ajv2020
    : (await import("ajv")).Ajv;
  const ajv = new Ajv({ strict: false, allErrors: true, logger: false });
  (await import("ajv-formats")).default.default(ajv);
  try {
    const validate = ajv.compile(schema);
    const check: SchemaCheck = (value) =>
      validate(value) ? null : ajv.errorsText(validate.errors?.slice(0, 5), { dataVar: "value" });
    if (compiled.size >= MOST_CACHED) compiled.clear();
    compiled.set(hash, check);
    return check;
  } catch (error) {
    throw new UserError(`That is not a valid JSON Schema: ${messageOf(error)}.`);
  }
}

/** The JSON that a model wrote, on its own or in a code fence. Undefined when there is none. */
export function jsonIn(text: string): Json | undefined {
  for (const candidate of [text, /```(?:json)?\s*\n(.*?)```/is.exec(text)?.[1] ?? ""]) {
    try {
      return JSON.parse(candidate) as Json;
    } catch {
      // The next candidate may be.
    }
  }
  return undefined;
}
