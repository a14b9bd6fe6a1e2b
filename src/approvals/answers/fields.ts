import { isRecord, type Json, type JsonObject } from "../../core/json.ts";
import { listed } from "../../core/text.ts";

/** One thing that an input asks for. */
export interface Field {
  name: string;
  label: string;
  kind: "choice" | "number" | "text" | "list" | "json";
  choices: Json[];
  required: boolean;
  schema: JsonObject;
}

/** A JSON Schema as a person meets it. */
export interface Shape {
  /** Whether the answer is an object of the fields, or the value of the only one. */
  object: boolean;
  fields: Field[];
  /** The field that a plain reply gives. */
  lead: Field | undefined;
  /** The field that takes the words after a choice, such as `feedback`. */
  remark: Field | undefined;
}

const REMARK_NAME = /feedback|comment|reason|note|remark|why/i;

export function schemaOf(value: Json | undefined): JsonObject {
  return isRecord(value) ? value : {};
}

function typesOf(schema: JsonObject): Json[] {
  return [schema.type ?? []].flat().filter((type) => type !== "null");
}

function choicesOf(schema: JsonObject): Json[] {
  if (Array.isArray(schema.enum)) return schema.enum;
  if (schema.const !== undefined) return [schema.const];
  const options = schema.oneOf ?? schema.anyOf;
  const lists = Array.isArray(options) ? options.map((option) => choicesOf(schemaOf(option))) : [];
  if (lists.length > 0 && lists.every((list) => list.length > 0)) return lists.flat();
  return typesOf(schema).join() === "boolean" ? [true, false] : [];
}

const KINDS: Record<string, Field["kind"]> = { string: "text", number: "number", integer: "number", array: "list" };

export function fieldOf(name: string, schema: JsonObject, required: boolean): Field {
  const choices = choicesOf(schema);
  const kind = choices.length > 0 ? "choice" : (KINDS[typesOf(schema).join()] ?? "json");
  return { name, label: typeof schema.title === "string" ? schema.title : name, kind, choices, required, schema };
}

function only<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

export function shapeOf(schema: JsonObject): Shape {
  const properties = Object.entries(schemaOf(schema.properties));
  if (properties.length === 0) {
    const lead = fieldOf("answer", schema, true);
    return { object: false, fields: [lead], lead, remark: undefined };
  }
  const names = Array.isArray(schema.required) ? schema.required : [];
  const fields = properties.map(([name, inner]) => fieldOf(name, schemaOf(inner), names.includes(name)));
  const required = fields.filter((field) => field.required);
  const choosable = (required.length > 0 ? required : fields).filter((field) => field.kind === "choice");
  const lead = only(fields) ?? only(required) ?? only(choosable);
  const texts = lead?.kind === "choice" ? fields.filter((field) => field.kind === "text") : [];
  return { object: true, fields, lead, remark: only(texts) ?? texts.find(({ name }) => REMARK_NAME.test(name)) };
}

export function choiceLabel(choice: Json): string {
  if (typeof choice === "boolean") return choice ? "yes" : "no";
  return typeof choice === "string" && choice.trim() !== "" ? choice : JSON.stringify(choice);
}

function rangeOf({ minimum, maximum }: JsonObject): string {
  if (minimum === undefined) return maximum === undefined ? "" : ` up to ${maximum}`;
  return maximum === undefined ? ` from ${minimum} up` : ` from ${minimum} to ${maximum}`;
}

function wanted({ kind, choices, schema }: Field): string {
  switch (kind) {
    case "choice":
      return listed(choices.map(choiceLabel), "disjunction");
    case "number":
      return `${schema.type === "integer" ? "a whole number" : "a number"}${rangeOf(schema)}`;
    case "text":
      return "text";
    case "list":
      return `a list with commas (each ${wanted(fieldOf("item", schemaOf(schema.items), true))})`;
    case "json":
      return schema.type === "object" ? "a JSON object" : "text or JSON";
  }
}

/** What is allowed, as a sentence. */
export function allowedAnswers(schema: JsonObject): string {
  const { fields, lead, remark } = shapeOf(schema);
  if (lead && fields.length === 1) return `Reply with ${wanted(lead)}.`;
  if (lead && remark && fields.length === 2) {
    return `Reply with ${wanted(lead)}${remark.required ? ", then" : ". You can add"} ${remark.label} after a comma.`;
  }
  const each = fields.map((field) => `${field.name}: ${wanted(field)}${field.required ? "" : " (optional)"}`);
  return `Reply with one "name: value" on each line. ${each.join("; ")}.`;
}
