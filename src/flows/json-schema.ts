import type { ErrorObject, ValidateFunction } from "ajv";
import { messageOf, UserError } from "../core/errors.ts";
import type { Json, JsonObject } from "../core/json.ts";
import { listed } from "../core/text.ts";

const CACHED_SCHEMAS = 200;
const validators = new Map<string, ValidateFunction>();

async function validatorOf(schema: JsonObject): Promise<ValidateFunction> {
  const key = JSON.stringify(schema);
  const known = validators.get(key);
  if (known) return known;
  const { Ajv } = await import("ajv");
  try {
    // One instance for each schema, since two workflows may use the same `$id`.
    const validator = new Ajv({ strict: false, logger: false }).compile(schema);
    if (validators.size >= CACHED_SCHEMAS) validators.clear();
    validators.set(key, validator);
    return validator;
  } catch (error) {
    throw new UserError(`That is not a valid JSON Schema: ${messageOf(error)}.`);
  }
}

function describe({ instancePath, keyword, params, message }: ErrorObject, subject: string): string {
  const name = instancePath === "" ? subject : instancePath.slice(1).replaceAll("/", ".");
  if (keyword === "required") return `${name} needs "${params.missingProperty}"`;
  if (keyword === "additionalProperties") return `${name} has no field "${params.additionalProperty}"`;
  if (keyword !== "enum") return `${name} ${message}`;
  return `${name} must be ${listed((params.allowedValues as Json[]).map(String), "disjunction")}`;
}

/** Why a value does not meet a user's JSON Schema, as a clause about `subject`. Null when it does. */
export async function schemaProblem(schema: JsonObject, value: Json, subject: string): Promise<string | null> {
  const validate = await validatorOf(schema);
  const error = validate(value) ? undefined : validate.errors?.at(-1);
  return error ? describe(error, subject) : null;
}
