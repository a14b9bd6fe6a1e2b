import { OPERATOR, type PersonId, type Place } from "./places.ts";

/** Every string in a message is literal text: only these forms become markup, links or mentions. */
export type Span =
  | string
  | { bold: string }
  | { code: string }
  | { link: string; label?: string }
  /** Pings the person, unless `quiet`. `name` is shown where a mention cannot be, such as on another platform. */
  | { person: PersonId; name?: string; quiet?: boolean }
  | { channel: Place; name?: string };

export type Block =
  | { kind: "text" | "quote" | "note"; spans: Span[] }
  /** Shown character for character, in a fixed-width box. */
  | { kind: "code"; text: string };

export interface Button {
  label: string;
  /** Opaque to adapters, ASCII, at most 64 bytes. Anyone who sees it can press it. */
  action: string;
  style?: "primary" | "danger";
}

/** The one message form. Each adapter renders it to its platform's markup. */
export interface Message {
  blocks: Block[];
  buttons?: Button[];
}

export interface FormField {
  name: string;
  label: string;
  kind: "line" | "paragraph" | "choice";
  required: boolean;
  choices?: string[];
  initial?: string;
}

export interface Form {
  title: string;
  fields: FormField[];
}

/** A button whose action starts with this opens a form, on platforms that have them. */
export const FORM_ACTION = "form:";

export const text = (...spans: Span[]): Block => ({ kind: "text", spans });
export const quote = (...spans: Span[]): Block => ({ kind: "quote", spans });
export const note = (...spans: Span[]): Block => ({ kind: "note", spans });
export const code = (content: string): Block => ({ kind: "code", text: content });

/** A message of one paragraph. */
export const say = (...spans: Span[]): Message => ({ blocks: [text(...spans)] });

export function spanText(span: Span): string {
  if (typeof span === "string") return span;
  if ("bold" in span) return span.bold;
  if ("code" in span) return span.code;
  if ("link" in span) return span.label ? `${span.label} (${span.link})` : span.link;
  if ("person" in span) return span.name ? `@${span.name}` : span.person;
  return `#${span.name ?? span.channel.channel}`;
}

export function plainText(message: Message): string {
  return message.blocks
    .map((block) => {
      if (block.kind === "code") return block.text;
      const content = block.spans.map(spanText).join("");
      return block.kind === "quote" ? content.replace(/^/gm, "> ") : content;
    })
    .join("\n");
}

/** Names a person without pinging them. */
export function named(person: PersonId, name?: string | null): Span {
  return person === OPERATOR ? "the operator" : { person, quiet: true, ...(name ? { name } : {}) };
}
