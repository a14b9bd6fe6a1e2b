import type { Mention } from "../../core/inbound.ts";
import { isPlatform, type PersonId, type Place } from "../../core/places.ts";

export type ChannelWords = { place: Place } | { name: string } | "here";

/** Where a request says that its result should go. */
export type Destination = { channel: ChannelWords } | { url: string } | { person: PersonId } | "dm";

/** `unknown` is a destination that the rules cannot send to, such as mail. */
type Written = Destination | { unknown: string };

/** Longer text can only be a reminder, a text to post or a job for the model. */
export const LONGEST_PATTERNED = 2000;

export const CHANNEL = String.raw`#[\p{L}\p{N}_.-]*[\p{L}\p{N}_]|\b(?:slack|discord|telegram):-?\w+`;
export const URL_TEXT = String.raw`https?:\/\/[^\s<>"，。]*[^\s<>"，。.,;:!?)']`;

const SEND = "(?:post|send|share|put|deliver|forward|drop|publie|poste|envoie|publier|poster|envoyer)";
const IT = "(?:[ -](?:it|that|this|them|the (?:result|summary|digest|output)s?|le|la|les))?";
const AND = "(?:[,;]? (?:and then|and|then|et|puis) |[,;] )";
const TO = "(?:to|in|into|on|with|dans|sur|à)";
const PLACE = `(?<to>${CHANNEL}|${URL_TEXT})`;

/** The first that matches is cut out of the request. One with no `to` means the person's own DM. */
const CLAUSES = [
  `(?:${AND}${SEND}${IT} ${TO} |[，,]?\\s?(?:并|然后|再)?(?:发送?到|发给|发布到|发在)\\s?)${PLACE}`,
  `(?<=^${SEND}) ${TO} (?<to>${CHANNEL})`,
  `${AND}(?:(?:dm|message)(?: it to)? me${IT}|${SEND}${IT} (?:to )?me(?: (?:by|as a|in a|via) dm| privately))`,
  "^dm me\\b| (?:(?:by|as a|in a|via) dm|privately|in private|en privé)$|[，,]?并?私[信聊]给?我",
].map((clause) => new RegExp(clause, "iu"));

/** These could be part of a text to post, so they count only in other requests. */
const LOOSE_CLAUSES = [
  `(?<=#.*) (?:to|into|->|→) (?<to>${CHANNEL})$`,
  `(?<=^(?:${SEND} [^#]*#[^#]*|run \\S+)) (?:to|in|into|dans|sur) (?<to>${CHANNEL})$`,
  `${AND}(?:${SEND}|dm)${IT} (?:to|with|à) (?!(?:me|us|this|here)\\b)(?<to>.+)$`,
  `${AND}(?<to>e-?mail\\b.*)$`,
].map((clause) => new RegExp(clause, "iu"));

const AFTER_TEXT = new RegExp(` (?:to|in|into|dans|sur) (?<to>${CHANNEL})$`, "iu");

export function channelWords(written: string, mentions: Mention[]): ChannelWords {
  const mention = mentions.find(
    (candidate) => candidate.kind === "channel" && candidate.text.toLowerCase() === written.toLowerCase(),
  );
  if (mention?.kind === "channel") return { place: mention.place };
  const [platform = "", channel = ""] = written.split(":");
  const known = platform.toLowerCase();
  return isPlatform(known) && channel ? { place: { platform: known, channel } } : { name: written.replace(/^#/, "") };
}

export function destinationOf(written: string, mentions: Mention[]): Written {
  if (/^https?:/i.test(written)) return { url: written };
  if (new RegExp(`^(?:${CHANNEL})$`, "iu").test(written)) return { channel: channelWords(written, mentions) };
  const mention = mentions.find(({ text }) => text === written);
  return mention?.kind === "person" ? { person: mention.person } : { unknown: written };
}

/** `verbatim`: the request holds a text to post, whose own words must not be taken for a destination. */
export function splitDestination(
  text: string,
  mentions: Mention[],
  verbatim: boolean,
): { text: string; to: Written | null } {
  if (text.length > LONGEST_PATTERNED) return { text, to: null };
  // What stands between quotation marks is never a clause.
  const masked = text.replace(/["“«][^"“”«»]*["”»]/g, (quoted) => '"'.repeat(quoted.length));
  for (const clause of [...CLAUSES, ...(verbatim ? [AFTER_TEXT] : LOOSE_CLAUSES)]) {
    const match = clause.exec(masked);
    if (!match) continue;
    const written = match.groups?.to;
    const rest = text.slice(0, match.index) + text.slice(match.index + match[0].length);
    return { text: rest.trim(), to: written ? destinationOf(written, mentions) : "dm" };
  }
  return { text, to: null };
}
