import type { InlineKeyboardButton, MessageEntity } from "grammy/types";
import { type Block, type Button, type Message, type Span, spanText } from "../../core/message.ts";
import { platformOf, userIdOf } from "../../core/places.ts";

const MAX_TEXT = 4096;
/** Telegram drops further entities without a word, and with them links and the guard on `@name`. */
const MAX_ENTITIES = 100;
const MAX_BUTTONS = 100;
const MAX_ACTION_BYTES = 64;
/** About what a phone shows on one row before it cuts labels short. */
const ROW_CHARACTERS = 30;

/** Text with entities beside it: there is no markup, so nothing in anyone's words can become any. */
export interface Rendered {
  text: string;
  entities: MessageEntity[];
  keyboard: InlineKeyboardButton[][];
}

type Style = { type: "bold" | "italic" | "code" | "pre" } | { type: "text_link"; url: string };

interface Run {
  text: string;
  style?: Style;
}

/** Telegram pings a bare `@name` even in plain text, but not inside `code` or a URL. */
function literal(text: string, style?: Style): Run[] {
  return text
    .split(/(https?:\/\/[\w.-]+(?::\d+)?\/[^\s<>"«»]*|(?<![\p{L}\p{N}_])@\w{3,})/u)
    .map((part, index) => ({ text: part, style: index % 2 === 1 && part.startsWith("@") ? { type: "code" } : style }));
}

/** Telegram refuses a whole message over a link to a host such as `localhost`. */
function linkable(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && /^https?:$/.test(url.protocol) && url.hostname.includes(".");
}

function runsOf(span: Span, style?: Style): Run[] {
  if (typeof span === "string") return literal(span, style);
  if ("bold" in span) return literal(span.bold, { type: "bold" });
  if ("code" in span) return [{ text: span.code, style: { type: "code" } }];
  if ("link" in span && span.label && linkable(span.link)) {
    return [{ text: span.label, style: { type: "text_link", url: span.link } }];
  }
  if ("person" in span) {
    const name = span.name ?? span.person;
    if (span.quiet || platformOf(span.person) !== "telegram") return literal(name, style);
    return [{ text: name, style: { type: "text_link", url: `tg://user?id=${userIdOf(span.person)}` } }];
  }
  return literal(spanText(span), style);
}

function blockRuns(block: Block): Run[] {
  if (block.kind === "code") return [{ text: block.text, style: { type: "pre" } }];
  return block.spans.flatMap((span) => runsOf(span, block.kind === "note" ? { type: "italic" } : undefined));
}

function keyboardOf(buttons: Button[]): InlineKeyboardButton[][] {
  const rows: InlineKeyboardButton[][] = [];
  for (const { label, action } of buttons) {
    const key = { text: label, callback_data: action };
    const row = rows.at(-1) ?? [];
    // The keys of a row are equally wide, so its longest label decides.
    const widest = Math.max(6, label.length, ...row.map(({ text }) => text.length));
    if (row.length > 0 && widest * (row.length + 1) <= ROW_CHARACTERS) row.push(key);
    else rows.push([key]);
  }
  return rows;
}

export function render(message: Message): Rendered {
  let text = "";
  const entities: MessageEntity[] = [];
  for (const [index, block] of message.blocks.entries()) {
    if (index > 0) text += "\n";
    const start = text.length;
    for (const run of blockRuns(block)) {
      if (run.style && run.text.trim()) entities.push({ ...run.style, offset: text.length, length: run.text.length });
      text += run.text;
    }
    if (block.kind === "quote" && text.length > start) {
      entities.push({ type: "blockquote", offset: start, length: text.length - start });
    }
  }
  const keyboard = keyboardOf(message.buttons ?? []);
  // Telegram takes no empty message, even one with buttons.
  return text.trim() ? { text, entities, keyboard } : { text: "…", entities: [], keyboard };
}

export function fits(message: Message): boolean {
  const { text, entities } = render(message);
  const buttons = message.buttons ?? [];
  return (
    text.length <= MAX_TEXT &&
    entities.length <= MAX_ENTITIES &&
    buttons.length <= MAX_BUTTONS &&
    buttons.every(({ action }) => Buffer.byteLength(action) <= MAX_ACTION_BYTES)
  );
}
