import type { APIActionRowComponent, APIComponentInMessageActionRow } from "discord.js";
import { type Block, type Button, type Message, type Span, spanText } from "../../core/message.ts";
import { platformOf, userIdOf } from "../../core/places.ts";
import { shorten } from "../../core/text.ts";

const MAX_CONTENT = 2000;
const MAX_ROWS = 5;
const MAX_PINGS = 100;
const BUTTONS_A_ROW = 5;
export const OPTIONS_A_SELECT = 25;
/** More choices than this read better as a menu. */
const MAX_PLAIN_BUTTONS = 10;
const SUPPRESS_EMBEDS = 1 << 2;
const BUTTON_STYLES = { primary: 1, plain: 2, danger: 4 } as const;
const ZERO_WIDTH = "\u200b";

type Row = APIActionRowComponent<APIComponentInMessageActionRow>;

/** The body of a post, an edit or a follow-up. An edit inherits none of it, so all of it is always sent. */
export interface Rendered {
  content: string;
  components: Row[];
  allowed_mentions: { parse: []; users: string[]; replied_user: false };
  flags: number;
}

/** Discord reads no markup inside a URL, and a backslash there would become part of the address. */
function escapeInline(text: string): string {
  return text.replace(/https?:\/\/[^\s<]+[^\s<.,:;"')\]]|[\\*_~|`[<]/g, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
}

/** Headings, quotes, small print, and lists, which Discord would renumber. */
function escapeLineStarts(text: string): string {
  return text.replace(/^( *)(#{1,3} |>|-#? )/gm, "$1\\$2").replace(/^( *\d+)\. /gm, "$1\\. ");
}

/** A code span has no escape: only an invisible character keeps its backticks from closing it. */
const apart = (text: string): string => text.replace(/`(?=`)/g, `\`${ZERO_WIDTH}`);

function link(address: string, label?: string): string {
  if (!/^https?:\/\//.test(address)) return escapeInline(spanText({ link: address, label }));
  const url = address.replace(/[\s<>]/g, encodeURIComponent);
  if (!label) return `<${url}>`;
  // Discord will not mask a link with a label that holds a URL, a line break or an unpaired bracket.
  if (/https?:\/\/|[\n[\]]/.test(label)) return `${escapeInline(label)} (<${url}>)`;
  return `[${escapeInline(label)}](<${url}>)`;
}

function markup(span: Span): string {
  if (typeof span === "string") return escapeInline(span);
  if ("bold" in span) return span.bold.trim() ? `**${escapeInline(span.bold)}**` : span.bold;
  if ("code" in span)
    return span.code.includes("`") ? `\`\` ${apart(span.code)} \`\`` : span.code && `\`${span.code}\``;
  if ("link" in span) return link(span.link, span.label);
  if ("person" in span && platformOf(span.person) === "discord") return `<@${userIdOf(span.person)}>`;
  if ("channel" in span && span.channel.platform === "discord")
    return `<#${span.channel.thread ?? span.channel.channel}>`;
  return escapeInline(spanText(span));
}

function blockMarkup(block: Block): string {
  if (block.kind === "code") return `\`\`\`\n${apart(block.text)}\n\`\`\``;
  const content = escapeLineStarts(block.spans.map(markup).join(""));
  if (block.kind === "quote") return content.replace(/^/gm, "> ");
  return block.kind === "note" ? content.replace(/^(?=.*\S)/gm, "-# ") : content;
}

function inGroups<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

function rowsOf(buttons: Button[]): Row[] {
  if (buttons.length <= MAX_PLAIN_BUTTONS) {
    return inGroups(buttons, BUTTONS_A_ROW).map((row) => ({
      type: 1,
      components: row.map(({ label, action, style }) => ({
        type: 2,
        style: BUTTON_STYLES[style ?? "plain"],
        label: shorten(label, 80),
        custom_id: action,
      })),
    }));
  }
  return inGroups(buttons, OPTIONS_A_SELECT).map((choices, index) => {
    const options = choices.map(({ label, action }) => ({ label: shorten(label, 100), value: action }));
    return { type: 1, components: [{ type: 3, custom_id: `choice:${index}`, placeholder: "Choose…", options }] };
  });
}

function pinged(message: Message): string[] {
  const people = message.blocks
    .flatMap((block) => (block.kind === "code" ? [] : block.spans))
    .flatMap((span) => (typeof span !== "string" && "person" in span && !span.quiet ? [span.person] : []));
  return [...new Set(people.filter((person) => platformOf(person) === "discord").map(userIdOf))];
}

export function render(message: Message): Rendered {
  const content = message.blocks.map(blockMarkup).join("\n");
  return {
    content: content.trim() ? content : "…",
    components: rowsOf(message.buttons ?? []),
    allowed_mentions: { parse: [], users: pinged(message), replied_user: false },
    flags: SUPPRESS_EMBEDS,
  };
}

export function fits(message: Message): boolean {
  const { content, components, allowed_mentions: mentions } = render(message);
  return content.length <= MAX_CONTENT && components.length <= MAX_ROWS && mentions.users.length <= MAX_PINGS;
}
