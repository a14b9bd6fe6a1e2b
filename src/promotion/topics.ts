import { type Asked, compareReadings, SAME_REQUEST } from "./similarity.ts";
import { isChitChat, type Reading, readRequest } from "./wording/reading.ts";

/**
 * Hashes under which a request is filed, and under which to look for its like. They are of its set of subjects, and of
 * that set less each one, so two requests meet when they differ by at most one typo or stray word. The cost of finding
 * a request's topic therefore does not grow with the history.
 */
export interface TopicKeys {
  /** The first is the whole set. */
  fileUnder: number[];
  lookUnder: number[];
}

const MOST_SUBJECTS_LEFT_OUT = 12;
const ONE_LEFT_OUT = 0x5bd1e995;

function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(value ^ (value >>> 15), 0x85ebca6b);
}

export function topicKeys({ terms, negations, period }: Reading): TopicKeys {
  const subjects = terms.filter(({ role }) => role !== "framing" && role !== "generic" && role !== "weakAction");
  const hashes = (subjects.length > 0 ? subjects : terms).map(({ meaning }) => hash(meaning));
  const whole = hashes.reduce((sum, one) => (sum + one) | 0, negations);
  const shorter = hashes.length > 1 ? hashes.slice(0, MOST_SUBJECTS_LEFT_OUT).map((one) => (whole - one) | 0) : [];
  // Requests with the same subjects ("sales today", "sales last week") must not push each other out of one key.
  const rest = terms.map(({ meaning, destination, role }) =>
    destination || role === "weakAction" || role === "generic" ? meaning : "",
  );
  const exact = whole ^ hash(`${period} ${rest.sort().join("")}`);
  const marked = shorter.map((key) => key ^ ONE_LEFT_OUT);
  return {
    fileUnder: [exact, whole, ...marked],
    lookUnder: [exact, whole, whole ^ ONE_LEFT_OUT, ...shorter, ...marked],
  };
}

/** The candidate that is most surely the same request, if any is. */
export function closest<T extends { reading: Reading }>(reading: Reading, candidates: Iterable<T>): T | undefined {
  let best: { candidate?: T; score: number } = { score: 0 };
  for (const candidate of candidates) {
    const score = compareReadings(reading, candidate.reading);
    if (score >= SAME_REQUEST && score > best.score) best = { candidate, score };
    if (score === 1) break;
  }
  return best.candidate;
}

class Topic<T> {
  readonly asks: T[] = [];
  #reading: Reading | undefined;

  /** Each wording is compared with the first, so that a chain of near misses cannot join two requests. */
  constructor(private readonly firstWording: string) {}

  /** Read again on demand: most topics of a large export are never looked at twice, and readings are large. */
  get reading(): Reading {
    this.#reading ??= readRequest(this.firstWording);
    return this.#reading;
  }
}

/** So few topics are all compared, which also finds wordings that differ by more than the keys allow. */
const FEW_TOPICS = 40;
const MOST_KEYS = 15_000_000;

/** Groups requests that are the same, in time linear in their number. Chit-chat is left out. */
export class Topics<T extends Asked & { at: number }> {
  readonly #all: Topic<T>[] = [];
  readonly #byKey = new Map<number, Topic<T>>();
  readonly #byText = new Map<string, Topic<T> | null>();
  readonly #byPlan = new Map<string, Topic<T> | null>();

  /** A request with a plan joins only its plan's topic, so add those first for the others to find. */
  add(ask: T): void {
    const [known, key] = ask.plan ? [this.#byPlan, ask.plan] : [this.#byText, ask.text];
    if (!known.has(key)) known.set(key, this.#topicFor(ask));
    known.get(key)?.asks.push(ask);
  }

  /** Each oldest first. */
  groups(): T[][] {
    return this.#all.map(({ asks }) => asks.sort((a, b) => a.at - b.at));
  }

  #topicFor({ text, plan }: Asked): Topic<T> | null {
    const reading = readRequest(text);
    if (!plan && isChitChat(reading)) return null;
    const { fileUnder, lookUnder } = topicKeys(reading);
    const near =
      this.#all.length <= FEW_TOPICS ? this.#all : new Set(lookUnder.flatMap((key) => this.#byKey.get(key) ?? []));
    const known = plan ? undefined : closest(reading, near);
    if (known) return known;
    const topic = new Topic<T>(text);
    this.#all.push(topic);
    // A Map holds about 16 million entries. Past that, a huge channel keeps only its newer keys.
    if (this.#byKey.size > MOST_KEYS) this.#byKey.clear();
    for (const key of fileUnder) this.#byKey.set(key, topic);
    return topic;
  }
}
