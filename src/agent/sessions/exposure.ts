import type { Place } from "../../core/places.ts";
import { placeKey } from "../../core/places.ts";

const MOST_LINKS = 2000;

/** What a model has been shown, which decides what it may still do unasked. It outlives the turn with its session. */
export interface Exposure {
  /** It has read something that its asker did not write, and may be following it. */
  tainted: boolean;
  /** Addresses that the asker wrote. Only these may be fetched unasked once it is tainted. */
  written: string[];
  /** Addresses that stood in what it read. With those written, all that a tainted answer may link to. */
  seen: string[];
  privateSources: Place[];
}

export const UNEXPOSED: Exposure = { tainted: false, written: [], seen: [], privateSources: [] };

export function combined(...parts: Partial<Exposure>[]): Exposure {
  const links = (side: "written" | "seen"): string[] =>
    [...new Set(parts.flatMap((part) => part[side] ?? []))].slice(-MOST_LINKS);
  const sources = new Map(parts.flatMap((part) => part.privateSources ?? []).map((place) => [placeKey(place), place]));
  return {
    tainted: parts.some((part) => part.tainted),
    written: links("written"),
    seen: links("seen"),
    privateSources: [...sources.values()],
  };
}

/** Null when it may link to anything. */
export function linksAllowed({ tainted, written, seen }: Exposure): Set<string> | null {
  return tainted ? new Set([...written, ...seen]) : null;
}
