import { type Block, type Message, note, plainText, type Span, spanText } from "../core/message.ts";

type Fits = (blocks: Block[]) => boolean;

/** A card is later updated with who answered it, and that update has to fit too. */
const ROOM_FOR_OUTCOME = note("x".repeat(400));

/** Stands for a link or a mention, which takes one position and so cannot be cut. */
const WHOLE_SPAN = "\uFFFC";

/**
 * Splits a message into parts that each fit: between blocks where it can, then between lines, words and graphemes.
 * Only white space at a break is dropped. The buttons go on the last part.
 */
export function splitMessage(message: Message, fits: (message: Message) => boolean): Message[] {
  const { blocks, buttons } = message;
  const fitsPlain: Fits = (some) => fits({ blocks: some });
  if (!buttons?.length) return fits(message) ? [message] : pack(blocks, fitsPlain).map((part) => ({ blocks: part }));

  const fitsCard: Fits = (some) => fits({ blocks: [...some, ROOM_FOR_OUTCOME], buttons });
  if (fitsCard(blocks)) return [message];
  const parts = pack(blocks, fitsPlain);
  // When the buttons alone are over the limit no split helps, and the platform's refusal says so.
  if (fitsCard([note("x")])) parts.push(...pack(parts.pop() ?? [], fitsCard));
  return parts.map((part, index) => (index === parts.length - 1 ? { blocks: part, buttons } : { blocks: part }));
}

function pack(blocks: Block[], fits: Fits): Block[][] {
  const parts: Block[][] = [];
  let open: Block[] = [];
  for (let next = 0; next < blocks.length; ) {
    const count = largest(blocks.length - next, (n) => fits([...open, ...blocks.slice(next, next + n)]));
    open.push(...blocks.slice(next, next + count));
    next += count;
    const block = blocks[next++];
    if (!block) break;
    for (const part of fits([block]) ? [open, [block]] : spread(open, block, fits)) parts.push(part);
    open = parts.pop() ?? [];
  }
  // Platforms refuse a message with nothing to see.
  const visible = [...parts, open].filter((part) => plainText({ blocks: part }).trim() !== "");
  return visible.length > 0 ? visible : [[]];
}

/** Cuts a block that is too long for any part, starting in the room that `before` leaves. */
function spread(before: Block[], block: Block, fits: Fits): Block[][] {
  const { text, slice } = flatten(block, fits);
  const parts: Block[][] = [];
  let open = before;
  for (let from = 0; from < text.length; open = []) {
    const limit = from + largest(text.length - from, (n) => fits([...open, slice(from, from + n)]));
    const end = limit === text.length ? limit : naturalBreak(text, from, limit);
    if (end === null && open.length > 0) {
      parts.push(open);
      continue;
    }
    const to = end ?? graphemeBreak(text, from, limit);
    parts.push([...open, slice(from, to)]);
    from = text[to] === "\n" ? to + 1 : to;
  }
  return open.length > 0 ? [open] : parts;
}

function naturalBreak(text: string, from: number, limit: number): number | null {
  const window = text.slice(from, limit + 1);
  const line = window.lastIndexOf("\n");
  if (line > 0) return from + line;
  const word = Math.max(window.lastIndexOf(" ", limit - from - 1), window.lastIndexOf("\t", limit - from - 1));
  return word > 0 ? from + word + 1 : null;
}

/** Always past `from`: a grapheme that is longer than a whole part is cut between code points. */
function graphemeBreak(text: string, from: number, limit: number): number {
  const start = new Intl.Segmenter().segment(text.slice(from, limit + 2)).containing(limit - from)?.index ?? 0;
  if (start > 0) return from + start;
  const end = Math.max(limit, from + 1);
  const insidePair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  if (!insidePair) return end;
  return end - 1 > from ? end - 1 : end + 1;
}

interface Flat {
  text: string;
  slice(from: number, to: number): Block;
}

function flatten(block: Block, fits: Fits): Flat {
  if (block.kind === "code") {
    return { text: block.text, slice: (from, to) => ({ kind: "code", text: block.text.slice(from, to) }) };
  }
  let length = 0;
  const pieces = block.spans.map((original) => {
    // A link that is longer than a whole part can only be shown as text.
    const tooLong = cuttableText(original) === null && !fits([{ kind: block.kind, spans: [original] }]);
    const span = tooLong ? spanText(original) : original;
    const text = cuttableText(span) ?? WHOLE_SPAN;
    length += text.length;
    return { span, text, start: length - text.length };
  });
  const startingBefore = (position: number): number =>
    largest(pieces.length, (n) => (pieces[n - 1]?.start ?? 0) < position);
  return {
    text: pieces.map((piece) => piece.text).join(""),
    slice: (from, to) => ({
      kind: block.kind,
      spans: pieces
        .slice(startingBefore(from + 1) - 1, startingBefore(to))
        .map(({ span, text, start }) => withText(span, text.slice(Math.max(0, from - start), to - start))),
    }),
  };
}

function cuttableText(span: Span): string | null {
  return typeof span === "string" || "bold" in span || "code" in span ? spanText(span) : null;
}

function withText(span: Span, text: string): Span {
  if (typeof span === "string") return text;
  if ("bold" in span) return { bold: text };
  return "code" in span ? { code: text } : span;
}

/** The largest n up to `most` that `holds`, or 0. It doubles first, so the cost follows the answer and not `most`. */
function largest(most: number, holds: (n: number) => boolean): number {
  let low = 0;
  let high = 1;
  while (high <= most && holds(high)) [low, high] = [high, high * 2];
  high = Math.min(high, most + 1);
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) low = middle;
    else high = middle;
  }
  return low;
}
