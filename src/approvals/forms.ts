import { isRecord, type Json } from "../core/json.ts";
import type { Form, FormField } from "../core/message.ts";
import type { InputQuestion, Question } from "../core/question.ts";
import { allowedAnswers, choiceLabel, type Field, shapeOf } from "./answers/fields.ts";
import { readField } from "./answers/read-input.ts";
import { BadAnswer, type Decision } from "./decide.ts";

const EDIT_FIELD = "text";

function formField({ name, label, kind, choices, required, schema }: Field, given: Json | undefined): FormField {
  const initial = given ?? schema.default;
  return {
    name,
    label: typeof schema.description === "string" ? `${label}: ${schema.description}` : label,
    kind: kind === "choice" ? "choice" : kind === "number" ? "line" : "paragraph",
    required,
    ...(kind === "choice" ? { choices: choices.map(choiceLabel) } : {}),
    ...(initial === undefined || initial === "" ? {} : { initial: choiceLabel(initial) }),
  };
}

/** The native controls for a question: a text box for Edit, or a field for each property of an input. */
export function formOf(question: Question): Form | null {
  if (question.kind === "input") {
    const { object, fields } = shapeOf(question.schema);
    const { defaults } = question;
    const initial = ({ name }: Field): Json | undefined =>
      object ? (isRecord(defaults) ? defaults[name] : undefined) : defaults;
    return { title: "Answer", fields: fields.map((field) => formField(field, initial(field))) };
  }
  const initial = question.kind === "approval" ? question.effect?.editable : undefined;
  if (initial === undefined) return null;
  return { title: "Edit", fields: [{ name: EDIT_FIELD, label: "Text", kind: "paragraph", required: true, initial }] };
}

/** A field left blank is left out. */
function valueOfForm({ schema }: InputQuestion, values: Record<string, string>): Json {
  const { object, fields } = shapeOf(schema);
  const entries = fields.flatMap((field): [string, Json][] => {
    const typed = Object.hasOwn(values, field.name) ? values[field.name] : undefined;
    if (!typed?.trim()) return [];
    const value = readField(field, typed);
    if (value === undefined) throw new BadAnswer(`I could not read "${field.label}". ${allowedAnswers(schema)}`);
    return [[field.name, value]];
  });
  return object ? Object.fromEntries(entries) : (entries[0]?.[1] ?? null);
}

/** What submitting the form from `formOf` decides. */
export function decisionOfForm(question: Question, values: Record<string, string>): Decision {
  return question.kind === "input"
    ? { kind: "input", value: valueOfForm(question, values) }
    : { kind: "edited", text: values[EDIT_FIELD] ?? "" };
}
