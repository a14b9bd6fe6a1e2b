import { type Language, languageOf } from "../language.ts";
import { type Clause, has, isClock, isDate, ofType } from "./clause.ts";
import { type PlainText, plainText, withDigits } from "./plain-text.ts";
import { NO_WORDS, restOf } from "./rest.ts";
import type { Cues } from "./rule.ts";
import { GRAMMARS, scan, type Token } from "./scan.ts";

/** The schedule's clauses, what is left of the request, and any time words beside it that were not understood. */
export type Located = { clauses: Clause[]; rest: string; lang: Language; stray?: string };

type Span = Token & { before: string; after: string; isWhole: boolean };

/** No schedule is this long, so a longer run is a pasted table or log. */
const MAX_TOKENS = 120;
const CONTEXT = 200;
const LINKS: Clause["type"][] = [
  "filler",
  "and",
  "or",
  "to",
  "from",
  "between",
  "start",
  "until",
  "except",
  "if",
  "each",
  "once",
  "endOf",
];

const isOnly = (token: Token | undefined, ...types: Clause["type"][]): boolean =>
  token?.clauses.every(({ type }) => types.includes(type)) ?? false;
const isBare = (token: Token | undefined): boolean => ofType(token?.clauses ?? [], "time").some(({ bare }) => bare);
const isAdverb = (token: Token | undefined): boolean =>
  ofType(token?.clauses ?? [], "repeat").some(({ adverb }) => adverb);

function repeatsFirmly(clauses: Clause[]): boolean {
  return clauses.some((clause) =>
    clause.type === "repeat"
      ? !clause.adverb
      : clause.type === "vague"
        ? clause.repeats
        : has([clause], "each", "rate", "cron"),
  );
}

/** Drops the small words at either end, which belong to the request: "… at 9 to call", "post it and tomorrow …". */
function trimmed(run: Token[], text: string): Token[] {
  const tokens = [...run];
  const endsText = (): boolean => NO_WORDS.test(text.slice(tokens.at(-1)?.end, (tokens.at(-1)?.end ?? 0) + CONTEXT));
  for (let last = tokens.at(-1); last; last = tokens.at(-1)) {
    const previous = tokens.at(-2);
    const isClosing =
      /^(?:\)|sharp|exactly|on the dot|piles?|precises?|inclus|inclusive|(?:my|local) time|only(?=$)|准时|都|各|之间|期间|的时候)$/.test(
        text.slice(last.start, last.end),
      );
    const isLoose =
      isBare(last) && !endsText() && !isOnly(previous, "and", "to", "until") && !has(previous?.clauses ?? [], "part");
    const isAdjective =
      isAdverb(last) &&
      !endsText() &&
      !/ /.test(text.slice(last.start, last.end)) &&
      repeatsFirmly(tokens.flatMap(({ clauses }) => clauses));
    const isDangling =
      isOnly(last, ...LINKS) &&
      !(isClosing && previous) &&
      !(isOnly(last, "endOf", "once") && (endsText() || text.charCodeAt(last.start) > 0x2e80));
    if (!isDangling && !isLoose && !isAdjective) break;
    tokens.pop();
  }
  for (let first = tokens[0]; first; first = tokens[0]) {
    const startsText =
      NO_WORDS.test(text.slice(Math.max(0, first.start - CONTEXT), first.start)) && text[first.start - 1] !== "-";
    const isLoose = isBare(first) && !startsText && !isOnly(tokens[1], "to", "part");
    const isLink =
      isOnly(first, "and", "or", "to", "if", "startsHere", "endsHere", "exceptThese") ||
      /^[,)的都各外]/.test(text.slice(first.start, first.end));
    if (!isLoose && (!isLink || (startsText && isOnly(first, "to") && text[first.start] !== "-"))) break;
    tokens.shift();
  }
  return tokens;
}

/** "…for tomorrow every day at 6" and "…yesterday every morning" hold a topic and then a schedule. */
function withoutLeadingTopic(tokens: Token[], text: string, cues: Cues): Token[] {
  const first = tokens.findIndex(({ clauses }) => repeatsFirmly(clauses));
  const lead = tokens.slice(0, Math.max(0, first));
  const before = text.slice(Math.max(0, (tokens[0]?.start ?? 0) - CONTEXT), tokens[0]?.start);
  if (lead.length === 0 || cues.opening.test(before) || cues.reminder.test(before)) return tokens;
  const clauses = lead.flatMap((token) => token.clauses);
  const isTopic =
    cues.topicBefore.test(before) ||
    (has(clauses, "day", "period", "delay", "lasting") && !has(clauses, "start", "startsHere", "until", "time"));
  return isTopic && !has(clauses, "nth", "monthDays") ? tokens.slice(first) : tokens;
}

function spansIn(text: string, lang: Language): Span[] {
  return scan(text, lang).flatMap((run) => {
    const tokens = run.length > MAX_TOKENS ? [] : withoutLeadingTopic(trimmed(run, text), text, GRAMMARS[lang].cues);
    const [start, end] = [tokens[0]?.start, tokens.at(-1)?.end];
    if (start === undefined || end === undefined) return [];
    const [before, after] = [text.slice(Math.max(0, start - CONTEXT), start), text.slice(end, end + CONTEXT)];
    const clauses = tokens.flatMap((token, index) =>
      // The French "de" opens a range only when its other end follows: "le 5 de chaque mois" has none.
      lang === "fr" &&
      isOnly(token, "from") &&
      !tokens
        .slice(index + 1, index + 6)
        .some(
          (next, n, ahead) =>
            (isOnly(next, "to", "until") ||
              (/^a /.test(text.slice(next.start, next.end)) && ahead[n - 1]?.clauses.some(isClock))) &&
            !ahead.slice(0, n).some((one) => isOnly(one, "from") || repeatsFirmly(one.clauses)),
        )
        ? []
        : lang === "fr" && /^a /.test(text.slice(token.start, token.end)) && closesWindow(tokens, index)
          ? [{ type: "to" } as const, ...token.clauses]
          : token.clauses,
    );
    return [{ start, end, clauses, before, after, isWhole: NO_WORDS.test(before) && NO_WORDS.test(after) }];
  });
}

/** In "de 9h à 17h" the "à" that comes with the second time also means "to". */
function closesWindow(tokens: Token[], index: number): boolean {
  let first = index;
  while (tokens[first - 1]?.clauses.every(isClock)) first--;
  return (
    first < index &&
    has(tokens[index]?.clauses ?? [], "time") &&
    tokens.slice(first, index).some(({ clauses }) => has(clauses, "time")) &&
    isOnly(tokens[first - 1], "from")
  );
}

/** How surely a span is the request's schedule. Zero means that it is a topic, or no schedule at all. */
function standing({ clauses, before, after, isWhole }: Span, cues: Cues): number {
  if (isWhole) return 5;
  const sentence = before.split(/[.!?。] /).at(-1) ?? "";
  const isReminder = cues.reminder.test(before) || /^[, ]?(?:提醒|叫我|通知)/.test(after);
  const isOpening = cues.opening.test(before);
  const lead = clauses.find(({ type }) => type !== "filler")?.type;
  const [isFirm, isTimed] = [
    repeatsFirmly(clauses),
    ofType(clauses, "time").some(({ bare }) => !bare || clauses.length > 1),
  ];
  const isDelay = ofType(clauses, "delay").some(({ length }) => length.count >= 0);
  if (!isReminder && cues.topicAfter.test(after) && !(isFirm && isTimed && !/^(?:'s|的|[-_/.][a-z])/.test(after)))
    return 0;
  if (isReminder) return isFirm || isTimed || has(clauses, "repeat", "vague", "part") || clauses.some(isDate) ? 4 : 0;
  if (!isOpening && cues.question.test(sentence)) return 0;
  const isAtEnd = /^(?:[^\p{L}\p{N}]|please|thanks|stp|svp|merci)*$/u.test(after) || /^(?:,| and | et )/.test(after);
  if (
    isFirm &&
    (isTimed ||
      clauses[0]?.type !== "each" ||
      clauses[1]?.type !== "weekdays" ||
      isOpening ||
      !cues.topicBefore.test(before))
  ) {
    return isOpening ? 4 : isTimed ? 3 : 2;
  }
  const isRepeat = has(clauses, "repeat");
  if (cues.topicBefore.test(before) && !(isRepeat && isTimed) && !/\b(?:this|that) $/.test(before)) return 0;
  if (isRepeat) return isTimed ? 3 : has(clauses, "endOf", "nth", "monthDays") ? Number(isOpening) : isAtEnd ? 2 : 0;
  const isPast = clauses.some(
    (clause) =>
      ((clause.type === "day" || clause.type === "period") && clause.offset < 0) ||
      (clause.type === "weekdays" && clause.which === "last"),
  );
  if (isPast || lead === "from" || lead === "between" || lead === "until" || cues.pastTense.test(sentence)) return 0;
  if (isOpening) return isTimed || isDelay || ofType(clauses, "day").some(({ offset }) => offset > 0) ? 4 : 0;
  const isRemindedLater =
    /remind|rappel|提醒/.test(sentence) && isAtEnd && (clauses.some(isDate) || has(clauses, "vague"));
  const isPlainNumber =
    clauses.length === 1 && ofType(clauses, "time").some(({ clock, seconds }) => clock === "open" && seconds === 0);
  return isDelay || (isTimed && (isAtEnd || !isPlainNumber)) || isRemindedLater ? 1 : 0;
}

/** The rest of a schedule that the request splits: "every day, summarize #ops at 9", "… until March 1". */
function completes(main: Span, other: Span, cues: Cues): boolean {
  const isAtEdge = NO_WORDS.test(other.after) || /^[,.]/.test(other.after) || cues.opening.test(other.before);
  if (
    other === main ||
    cues.topicAfter.test(other.after) ||
    (cues.topicBefore.test(other.before) && !/\b(?:this|that) $/.test(other.before))
  )
    return false;
  const meant = other.clauses.filter(({ type }) => type !== "filler");
  const isStep = ofType(main.clauses, "repeat").some(({ length }) => length.unit === "second");
  const needsTime = !has(main.clauses, "time", "delay", "cron");
  const isTimeOnly =
    has(meant, "time") &&
    meant.every(
      (clause) =>
        isClock(clause) || has([clause], "zone", "and", ...(isStep ? (["from", "between", "to"] as const) : [])),
    );
  if (isTimeOnly)
    return (
      needsTime &&
      (!isStep || has(meant, "to", "between")) &&
      !ofType(meant, "time").every(({ bare }) => bare && !isStep)
    );
  if (!isAtEdge) return false;
  if (!has(main.clauses, "each", "repeat", "rate", "cron")) {
    const isFutureDay =
      meant.every(isDate) && !ofType(meant, "day").some(({ offset }) => offset < 1) && !has(meant, "period", "months");
    return !main.clauses.some(isDate) && (repeatsFirmly(meant) || isFutureDay) && !has(meant, "time");
  }
  const lead = meant[0]?.type;
  const isBound =
    lead === "until" ||
    lead === "start" ||
    lead === "except" ||
    lead === "count" ||
    has(meant, "startsHere", "endsHere", "exceptThese");
  const isDays = lead === "each" && has(meant, "weekdays") && !has(main.clauses, "weekdays") && !has(meant, "time");
  return isBound || isDays || (lead === "lasting" && /,\s*$/.test(other.before));
}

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
  const isTopic = /\b(?:last|past|derniers?|dernieres?)\b.{0,20}$|[#§] ?\d+ $|[a-z] \d+ $/.test(span.before);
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
  const plain = withDigits(folded, lang);
  const { cues } = GRAMMARS[lang];
  const spans = spansIn(plain.text, lang);
  let [main, best]: [Span | undefined, number] = [undefined, 0];
  for (const span of spans) {
    const score = standing(span, cues) || (isAnswer ? 1 - 1 / (1 + span.end - span.start) : 0);
    if (score > best) [main, best] = [span, score];
  }
  if (!main) return null;
  const chosen = main;
  const others = spans.filter((span) => completes(chosen, span, cues));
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
      found && (lang === likely || best !== null || found.size * 2 > text.length || (lang === "zh" && found.size > 3));
    if (isCredible && found.size > (best?.size ?? 0)) best = found;
    if (best?.rest === "") break;
  }
  return best;
}
