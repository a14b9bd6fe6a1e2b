import type { MarkedToken, Token } from "marked";
import { type Block, code, type Message, quote, type Span, spanText, text } from "../../core/message.ts";
import { normalUrl, replaceUrls } from "./links.ts";

const REMOVED = "(link removed)";
/** Chat clients make links of these too. */
const BARE_HOST = /(?<![\p{L}\d_./@-])((?:[\p{L}\d_-]{1,63}\.){1,12}[a-z]{2,24}(?![\p{L}\d])(?:[/?:]\S*[\w/=])?)/giu;

/** The addresses that an answer may link to. Null allows any. */
export type AllowedLinks = ReadonlySet<string> | null;

function allows(allowed: AllowedLinks, address: string): boolean {
  return allowed === null || allowed.has(normalUrl(address));
}

export function withoutStrangeLinks(content: string, allowed: AllowedLinks): string {
  return replaceUrls(content, (address) => (allows(allowed, address) ? address : REMOVED));
}

function plainSpans(content: string, allowed: AllowedLinks): Span[] {
  if (allowed === null) return [content];
  const parts = withoutStrangeLinks(content, allowed).split(BARE_HOST);
  return parts.map((part, index) => (index % 2 === 1 ? { code: part } : part)).filter((span) => span !== "");
}

function linkSpans(href: string, label: string, allowed: AllowedLinks): Span[] {
  const bare = href.endsWith(label);
  if (!allows(allowed, href))
    return plainSpans(/^https?:/i.test(label) ? REMOVED : bare ? label : `${label} ${REMOVED}`, allowed);
  if (!/^https?:\/\//i.test(href)) return plainSpans(label, allowed);
  return [bare ? { link: href } : { link: href, label: withoutStrangeLinks(label, allowed) }];
}

function inlineSpans(tokens: Token[], allowed: AllowedLinks): Span[] {
  return (tokens as MarkedToken[]).flatMap((token): Span[] => {
    switch (token.type) {
      case "strong":
        return inlineSpans(token.tokens, allowed).map((span) => (typeof span === "string" ? { bold: span } : span));
      case "em":
        // Multiplication signs and names with underscores are more often meant than italics.
        return /^[*_][\d_]/.test(token.raw) ? plainSpans(token.raw, allowed) : inlineSpans(token.tokens, allowed);
      case "codespan":
        return [{ code: withoutStrangeLinks(token.text, allowed) }];
      case "link":
      case "image":
        return linkSpans(token.href, token.text, allowed);
      case "escape":
        return [token.text];
      default:
        return plainSpans(token.raw, allowed);
    }
  });
}

/** An address that was split by markup is whole again where the markup is dropped, so the sum is checked too. */
function checked(spans: Span[], allowed: AllowedLinks): Span[] {
  const whole = spans.map(spanText).join("");
  const clean = withoutStrangeLinks(whole, allowed);
  const prose = spans.map((span) => (typeof span === "string" ? span : "bold" in span ? span.bold : " ")).join("");
  return allowed === null || (clean === whole && prose.search(BARE_HOST) < 0) ? spans : plainSpans(clean, allowed);
}

/** A model's Markdown in our one message form, in which it can mention nobody and link only to what is allowed. */
export async function fromMarkdown(markdown: string, allowed: AllowedLinks): Promise<Message> {
  const { Lexer } = await import("marked");
  const spans = (source: string): Span[] => checked(inlineSpans(Lexer.lexInline(source.trimEnd()), allowed), allowed);
  const blocksOf = (token: MarkedToken): Block[] => {
    switch (token.type) {
      case "space":
      case "hr":
        return [];
      case "code":
        return [code(withoutStrangeLinks(token.text, allowed))];
      case "table":
        return [code(withoutStrangeLinks(token.raw.trimEnd(), allowed))];
      case "heading":
        return [text(...spans(token.text).map((span) => (typeof span === "string" ? { bold: span } : span)))];
      case "blockquote":
        return [quote(...spans(token.text))];
      case "list":
        return [text(...spans(token.raw.replace(/^( *)[-*+] +/gm, "$1• ")))];
      default:
        return [text(...spans(token.raw))];
    }
  };
  return { blocks: (Lexer.lex(markdown) as MarkedToken[]).flatMap(blocksOf) };
}
