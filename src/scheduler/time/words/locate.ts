import { type Language, languageOf } from "../language.ts";
import type { Clause } from "./clause.ts";
import { type PlainText, plainText, standardised } from "./plain-text.ts";
import { restOf } from "./rest.ts";
import type { Cues } from "./rule.ts";
import { GRAMMARS } from "./scan.ts";
import { type Span, spansIn } from "./spans.ts";
import { completes, standing } from "./standing.ts";

/** The schedule's clauses, what is left of the request, and any time words beside it that were not understood. */
export type Located = { clauses: Clause[]; rest: string; lang: Language; stray?: string };

function strayBeside(span: Span, original: string, { origins }: PlainText, cues: Cues): string | undefined {
  const following = original.slice(origins[span.end], (origins[span.end] ?? 0) + 40);
  const isUnknownZone = /^ ?\(?[A-Z]{1,3}[SD]?T\b(?:$|[,)])/.test(following);
  if (cues.strayAfter.test(span.after) || isUnknownZone)
    return following
      .replace(/^[\s,]+/, "")
      .split(/\s+/)
      .slice(0, 4)
      .join(" ");
  const match = cues.strayBefore.exec(span.before.slice(-40));
  const isTopic = /\b(?:last|past|derniers?|dernieres?)\b.{0,20}$|[#§] ?\d+ $|\S+ \S*[a-z] \d+ $/.test(span.before);
  return match && !isTopic
    ? original.slice(origins[span.start - match[0].length], origins[span.start]).trim()
    : undefined;
}

function locateIn(
  original: string,
  folded: PlainText,
  lang: Language,
  isAnswer: boolean,
): (Located & { size: number }) | null {
  const plain = standardised(folded, lang);
  const { cues } = GRAMMARS[lang];
  const spans = spansIn(plain.text, lang);
  let [main, best]: [Span | undefined, number] = [undefined, 0];
  for (const span of spans) {
    const score = standing(span, cues) || (isAnswer ? 1 - 1 / (1 + span.end - span.start) : 0);
    if (score > best) [main, best] = [span, score];
  }
  if (!main) return null;
  const chosen = main;
  const others = spans.filter((span) => span !== chosen && completes(chosen, span, cues));
  const parts = [main, ...others.slice(0, 3)];
  const stray = parts.map((span) => strayBeside(span, original, plain, cues)).find(Boolean);
  const size = parts.reduce((sum, { start, end }) => sum + (plain.origins[end] ?? 0) - (plain.origins[start] ?? 0), 0);
  return { clauses: parts.flatMap(({ clauses }) => clauses), rest: restOf(original, plain, parts), lang, stray, size };
}

/**
 * Finds the schedule in a text. Each language is tried, and the one that reads most wins, because short phrases give
 * little else to tell them apart. In an answer to "when?", any time words count.
 */
export function locate(text: string, isAnswer: boolean): Located | null {
  const folded = plainText(text);
  const likely = languageOf(text);
  const languages = new Set<Language>([likely, "en", "fr", /\p{Script=Han}/u.test(text) ? "zh" : "en"]);
  let best: (Located & { size: number }) | null = null;
  for (const lang of languages) {
    const found = locateIn(text, folded, lang, isAnswer);
    // Another language's cues do not know this one's topics and questions, so it must read the text nearly whole.
    const isCredible =
      found &&
      (lang === likely || best !== null || found.size > 0.75 * text.length || (lang === "zh" && found.size > 3));
    if (isCredible && found.size > (best?.size ?? 0)) best = found;
    if (best?.rest === "") break;
  }
  return best;
}
