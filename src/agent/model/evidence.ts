import { z } from "zod";
import { shorten } from "../../core/text.ts";

const optionalText = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((value) => (value === null || value === undefined ? undefined : String(value)));

export const evidenceSchema = z.object({
  id: z.union([z.string(), z.number()]).transform(String),
  text: z.string(),
  author: optionalText,
  at: optionalText,
  link: optionalText,
  source: optionalText,
});

/** One thing that was read: a message, a feed entry, a page. */
export interface Evidence {
  id: string;
  text: string;
  author?: string | undefined;
  /** ISO. */
  at?: string | undefined;
  link?: string | undefined;
  /** Where it was read, such as `#incidents`. */
  source?: string | undefined;
}

/** The last items that fit in `room` characters. One that is too long on its own is cut. */
export function lastThatFit(evidence: Evidence[], room: number): Evidence[] {
  const kept: Evidence[] = [];
  let left = room;
  for (const item of evidence.toReversed()) {
    left -= JSON.stringify(item).length;
    if (left < 0) return kept.length > 0 ? kept.reverse() : [{ ...item, text: shorten(item.text, room) }];
    kept.push(item);
  }
  return evidence;
}
