import { type APIModalInteractionResponseCallbackData, ComponentType, TextInputStyle } from "discord.js";
import type { Form, FormField } from "../../core/message.ts";
import { shorten } from "../../core/text.ts";
import { OPTIONS_A_SELECT } from "./render.ts";

const MAX_FIELDS = 5;
const MAX_INPUT = 4000;
const MAX_LABEL = 45;
const MAX_OPTION = 100;

type Modal = APIModalInteractionResponseCallbackData;

/** A field of a submitted modal, or the row or label around one. */
export interface Submitted {
  custom_id?: string;
  value?: string;
  values?: string[];
  component?: Submitted;
  components?: Submitted[];
}

function fitsModal({ name, kind, choices = [], initial = "" }: FormField): boolean {
  if (name.length > MAX_OPTION || initial.length > MAX_INPUT) return false;
  return kind !== "choice" || (choices.length <= OPTIONS_A_SELECT && choices.every((c) => c && c.length <= MAX_OPTION));
}

function componentOf({
  name,
  kind,
  required,
  choices = [],
  initial,
  ...field
}: FormField): Modal["components"][number] {
  const label = shorten(field.label, MAX_LABEL);
  if (kind === "choice") {
    const options = choices.map((choice) => ({ label: choice, value: choice, default: choice === initial }));
    const component = { type: ComponentType.StringSelect, custom_id: name, required, options } as const;
    return { type: ComponentType.Label, label, component };
  }
  const style = kind === "line" ? TextInputStyle.Short : TextInputStyle.Paragraph;
  const input = { type: ComponentType.TextInput, custom_id: name, label, style, required } as const;
  return { type: ComponentType.ActionRow, components: [{ ...input, value: initial || undefined }] };
}

/** Null when the form is more than a modal holds. Nothing is cut to fit: the question is asked in the thread instead. */
export function modalOf(form: Form, action: string): Modal | null {
  if (form.fields.length === 0 || form.fields.length > MAX_FIELDS || !form.fields.every(fitsModal)) return null;
  return { custom_id: action, title: shorten(form.title, MAX_LABEL), components: form.fields.map(componentOf) };
}

export function valuesOf(submitted: Submitted[]): Record<string, string> {
  const fields = submitted.flatMap((outer) => outer.components ?? outer.component ?? []);
  return Object.fromEntries(fields.map((field) => [field.custom_id, field.value ?? field.values?.[0] ?? ""]));
}
