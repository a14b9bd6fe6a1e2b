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

interface Topic<T> {
  /** Each wording is compared with the first, so that a chain of near misses cannot join two requests. */
  reading: Reading;
  asks: T[];
}

/** So few topics are all compared, which also finds wordings that differ by more than the keys allow. */
const FEW_TOPICS = 40;

/** Groups requests that are the same, in time linear in their number. Chit-chat is left out. */
export function groupByTopic<T extends Asked>(asks: T[]): T[][] {
  const topics: Topic<T>[] = [];
  const byKey = new Map<number, Topic<T>>();
  const byText = new Map<string, Topic<T> | null>();
  const byPlan = new Map<string, Topic<T>>();

  const open = (reading: Reading, keys: TopicKeys): Topic<T> => {
    const topic = { reading, asks: [] };
    topics.push(topic);
    for (const key of keys.fileUnder) byKey.set(key, topic);
    return topic;
  };
  const byWording = (text: string): Topic<T> | null => {
    const reading = readRequest(text);
    if (isChitChat(reading)) return null;
    const keys = topicKeys(reading);
    const near = topics.length <= FEW_TOPICS ? topics : new Set(keys.lookUnder.flatMap((key) => byKey.get(key) ?? []));
    return closest(reading, near) ?? open(reading, keys);
  };

  for (const ask of asks) {
    if (!ask.plan) continue;
    let topic = byPlan.get(ask.plan);
    if (!topic) {
      const reading = readRequest(ask.text);
      topic = open(reading, topicKeys(reading));
      byPlan.set(ask.plan, topic);
    }
    topic.asks.push(ask);
  }
  for (const ask of asks) {
    if (ask.plan) continue;
    if (!byText.has(ask.text)) byText.set(ask.text, byWording(ask.text));
    byText.get(ask.text)?.asks.push(ask);
  }
  return topics.map((topic) => topic.asks);
}
