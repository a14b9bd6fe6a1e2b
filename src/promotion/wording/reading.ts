import { sha256 } from "../../core/json.ts";
import { SOCIAL } from "./fillers.ts";
import { type Lexicon, lexiconFor, type Sense } from "./lexicon.ts";
import { isFrench } from "./spelling.ts";
import { type Token, tokenize } from "./tokens.ts";

/** One thing that a request says. */
export interface Term {
  role: "name" | "action" | "weakAction" | "qualifier" | "concept" | "generic" | "framing" | "unknown" | "character";
  /** Equal for all spellings and synonyms. */
  meaning: string;
  spelling: string;
  id?: string;
  /** Placed or capitalised so that it must matter: it leads the request, follows "for" or "in", or is a proper noun. */
  marked: boolean;
  /** Follows "to". */
  destination: boolean;
}

/** What is left of a request once its wording is taken away. */
export interface Reading {
  terms: Term[];
  /** Every word as typed, to tell a typo from a word of its own. */
  words: string[];
  negations: number;
  period: string | null;
  /** Asks to be shown or told something. */
  looking: boolean;
  /** Whom the request opens by mentioning. */
  addressee: Token | null;
}

/** Only this much of a request is read for meaning. What follows must be equal, character for character. */
const READ_CHARACTERS = 1000;
const ALSO_FIRST_NAMES = new Set(["will", "may", "mark", "bill", "ty"]);
const NAMED_BY_ITS_ID = /^[a-z]+-\d+$|^\d+$/;

/** A text of bounded length that reads the same as `request`. */
export function abridge(request: string): string {
  const tail = request.slice(READ_CHARACTERS);
  return tail.length > 64 ? request.slice(0, READ_CHARACTERS) + sha256(tail) : request;
}

function corrected(tokens: Token[], latin: Lexicon): string[] {
  const words = tokens.map((token) => (token.kind === "word" ? latin.correct(token.text) : token.text));
  if (!tokens.some((token) => token.kind === "han")) return words;
  const chinese = lexiconFor("zh");
  for (let at = 0; at < words.length; at += chinese.match(words, at)?.length ?? 1) {
    if (tokens[at]?.kind !== "han" || tokens[at + 1]?.kind !== "han") continue;
    if (chinese.match(words, at) || (chinese.match(words, at + 1)?.length ?? 0) > 1) continue;
    const meant = chinese.homophone(words[at] ?? "", words[at + 1] ?? "");
    if (meant) words.splice(at, 2, ...meant);
  }
  return words;
}

/** French negates with "ne … pas", "ne … plus" or, in chat, "pas" alone. Each is one negation. */
function withOneNegation(words: string[]): string[] {
  const paired = words.some((word) => word === "pas" || word === "jamais" || word === "aucun");
  return words.map((word, at) => {
    if (word !== "ne" && (word !== "n" || words[at + 1] === "oublie")) return word;
    return paired ? "le" : "pas";
  });
}

/** "Unanswered" is "not answered". */
function negatedForm(word: string, lexicon: Lexicon): Sense | null {
  if (!/^un.{3,}ed$/.test(word)) return null;
  const rest = word.slice(2);
  const sense = lexicon.match([rest], 0)?.sense ?? { role: "concept", meaning: lexicon.stem(rest) };
  return { ...sense, negated: true };
}

export function readRequest(request: string): Reading {
  const head = request.slice(0, READ_CHARACTERS);
  const latin = lexiconFor(isFrench(head) ? "fr" : "en");
  const tokens = tokenize(head);
  const addressee = takeAddressee(tokens);
  const words = latin.language === "fr" ? withOneNegation(corrected(tokens, latin)) : corrected(tokens, latin);
  const reading: Reading = { terms: [], words, negations: 0, period: null, looking: false, addressee };
  let after: "start" | "towards" | "within" | null = "start";

  for (let at = 0, token = tokens[0]; token; token = tokens[at]) {
    const lexicon = token.kind === "han" ? lexiconFor("zh") : latin;
    const found = token.sigil || (token.proper && ALSO_FIRST_NAMES.has(token.text)) ? null : lexicon.match(words, at);
    const sense = found?.sense ?? negatedForm(token.text, lexicon);
    at += found?.length ?? 1;
    if (sense?.negated || sense?.role === "negation") reading.negations++;
    if (sense?.role === "filler" || sense?.role === "negation") continue;
    if (sense?.role === "towards" || sense?.role === "within") {
      after = sense.role;
      continue;
    }
    if (sense?.role === "looking") reading.looking = true;
    else if (sense?.role === "period") reading.period = withPeriod(reading.period, sense.meaning);
    else {
      const plain = ({ name: "name", han: "character", word: "unknown" } as const)[token.kind];
      addTerm(reading.terms, {
        role: sense?.role ?? plain,
        meaning: sense?.meaning ?? (token.kind === "word" ? lexicon.stem(words[at - 1] ?? "") : token.text),
        spelling: (found?.length ?? 1) > 1 ? (sense?.meaning ?? "") : token.text,
        id: token.id,
        marked: after !== null || token.proper === true,
        destination: after === "towards",
      });
    }
    after = null;
  }

  // "Ticket OPS-7" is "OPS-7".
  if (reading.terms.some((term) => term.role === "name" && NAMED_BY_ITS_ID.test(term.meaning))) {
    for (const term of reading.terms) if (term.meaning === "ticket") term.role = "framing";
  }
  if (request.length > READ_CHARACTERS) {
    const meaning = abridge(request).slice(READ_CHARACTERS);
    reading.terms.push({ role: "name", meaning, spelling: meaning, marked: true, destination: false });
  }
  return reading;
}

function takeAddressee(tokens: Token[]): Token | null {
  const at = /^(?:hey|hi|hello|salut|bonjour)$/.test(tokens[0]?.text ?? "") ? 1 : 0;
  const mention = tokens[at]?.sigil === "@" ? tokens.splice(at, 1)[0] : undefined;
  const bot = tokens.findIndex((token) => token.sigil === "@" && token.text === "reprise");
  if (bot >= 0) tokens.splice(bot, 1);
  return mention && !/reprise|bot/.test(mention.text) ? mention : null;
}

function withPeriod(known: string | null, next: string): string {
  if (known === null || known === "today" || known === next) return next;
  return next === "today" ? known : [known, next].sort().join("+");
}

function addTerm(terms: Term[], term: Term): void {
  if (!terms.some((other) => other.meaning === term.meaning && other.id === term.id)) terms.push(term);
}

/** Greetings, thanks and the like: nothing is asked for. */
export function isChitChat(reading: Reading): boolean {
  const { terms, looking } = reading;
  const isSocial = ({ role, meaning, spelling }: Term): boolean =>
    role === "framing" || SOCIAL.has(meaning) || SOCIAL.has(spelling) || /^(?:ha|he|lo|lol)+l?$/.test(spelling);
  return terms.every(isSocial) && (terms.length === 0 || !looking);
}
