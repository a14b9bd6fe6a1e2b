/** What a phrase says. `yes` and `no` count only where the message is plainly meant for the question. */
export type Meaning = "approve" | "yes" | "reject" | "no" | "cancel" | "again" | "skip" | "edit" | "courtesy";

const PHRASES: Record<Meaning, string> = {
  approve:
    "approve|approved|accept|accepted|lgtm|approuve|approuver|approuvee|valide|valider|accepte|accepter|同意|批准|核准|通过|通過",
  yes: "yes|yep|yeah|y|confirm|confirmed|go ahead|oui|confirme|confirmer|d'accord|vas-y|allez-y|是|是的|可以|确认|確認",
  reject: "reject|rejected|deny|denied|decline|declined|rejette|rejeter|rejete|refuse|refuser|拒绝|拒絕|驳回|駁回",
  no: "no|nope|n|non|否|不|不行|不要",
  cancel: "cancel|abort|annule|annuler|取消",
  again: "run again|run it again|try again|again|retry|rerun|relance|relancer|reessaie|reessayer|重试|重試|重新运行",
  skip: "skip|ignore|ignorer|passe|passer|跳过|跳過",
  edit: "edit|modifie|modifier|编辑|編輯|修改",
  courtesy:
    "please|pls|thanks|thank you|thx|i|it|this|that|ok|okay|great|perfect|looks good|looks good to me|good|nice|" +
    "looks great|looks fine|all good|excellent|well done|nice work|good work|great work|good job|great job|love it|" +
    "bravo|tres bien|beau travail|很好|不错|辛苦了|" +
    "merci|stp|svp|s'il te plait|s'il vous plait|je|j'|parfait|c'est bon|谢谢|謝謝|好的|好|我|吧|了|👍|✅",
};

/** Longest first, so that 不行 is not read as 不. */
const LEXICON = Object.entries(PHRASES)
  .flatMap(([meaning, phrases]) => phrases.split("|").map((phrase) => ({ phrase, meaning: meaning as Meaning })))
  .sort((a, b) => b.phrase.length - a.phrase.length);

const LONGEST_VERDICT = 200;

const NEGATION =
  /\b(not?|never|nope|dont|cannot|cant|wont|without|neither|nor|ne|non|pas|jamais|sans|aucune?)\b|n't\b|\bn'|[不别別没沒勿未]/;
const HEDGE =
  /\b(but|if|unless|until|after|once|when|before|only|except|provided|pending|wait|hold|later|tomorrow|yet|maybe|perhaps|probably|might|or|think|guess|unsure|kidding|mais|si|sauf|quand|apres|avant|attend\w*|demain|plus tard|peut-etre|ou)\b|[?但或吗嗎等]|如果|可能|也许|也許|稍后|明天|\.\.\./;

const SMALL_TALK = new RegExp(
  `^(?:(?:${[
    "hi|hello|hey|morning|good (?:morning|afternoon|evening|night)|thanks?|thank you|thx|ty|cheers|lol|(?:ha)+h?|wow|hm+",
    "nice(?: one| weather)?|cool|great|awesome|brb|sorry|bot|all|everyone|team|folks|today|a lot|so much|ok(?:ay)?(?= \\w)",
    "one (?:sec|second|moment|min|minute)|(?:just|give me) a (?:sec|second|moment|minute)|on it|looking(?: now)?|got it",
    "(?:i'll|i will|will|let me) (?:have a look|take a look|look|check|read)(?: at)?(?: it| this| that)?(?: later| soon| now| tomorrow| after \\w+| in a \\w+)?",
    "how are you|(?:anyone (?:up )?for )?(?:lunch|coffee)(?: anyone)?",
    "bonjour|salut|bonsoir|merci(?: beaucoup)?|super|un instant|je regarde|mdr|你好|早上好|谢谢|謝謝|稍等|哈哈+|我看看|收到",
  ].join("|")})(?: |$))*$`,
);

/** The form in which words are compared: no letter case, width, accents or smart quotes. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|\ufe0f/g, "")
    .replace(/[‘’ʼ]/g, "'")
    .toLowerCase()
    .trim();
}

/** Without the quotes, backticks or emphasis that people put round a whole answer. */
export function unwrapped(text: string): string {
  const trimmed = text.trim();
  const inner = /^```(?:json\s)?(.*)```$|^([`"'*_])(.*)\2$|^[“«「‘](.*)[”»」’]$/s.exec(trimmed);
  return inner ? (inner[1] ?? inner[3] ?? inner[4] ?? "").trim() : trimmed;
}

export function endsWord(text: string, end: number): boolean {
  return !/^[a-z0-9][a-z0-9']$/.test(text.slice(Math.max(0, end - 1), end + 1));
}

/**
 * What a text says, when every word of it is a known one. This is why "don't approve" and "approve if legal agrees"
 * cannot approve: no list of negations has to be complete.
 */
function meaningsOf(text: string): Set<Meaning> | null {
  let rest = fold(unwrapped(text));
  if (rest.length > LONGEST_VERDICT || rest.includes("..")) return null;
  const meanings = new Set<Meaning>();
  for (;;) {
    rest = rest.replace(/^[\s,.!;:、。–—-]+/, "");
    if (rest === "") return meanings;
    const known = LEXICON.find(({ phrase }) => rest.startsWith(phrase) && endsWord(rest, phrase.length));
    if (!known) return null;
    if (known.meaning !== "courtesy") meanings.add(known.meaning);
    rest = rest.slice(known.phrase.length);
  }
}

/** The one thing that a whole text says, if it says just one. */
export function meaningOf(text: string): Meaning | null {
  const meanings = meaningsOf(text);
  if (meanings?.has("approve")) meanings.delete("yes");
  // "no reject" and 不拒绝 are negations, so only a pause lets the two agree.
  if (meanings?.has("reject") && /^(no|non)[,.!]/.test(fold(text))) meanings.delete("no");
  return meanings?.size === 1 ? ([...meanings][0] ?? null) : null;
}

/** Nothing but agreement, thanks and compliments. */
export function isPraise(text: string): boolean {
  const meanings = meaningsOf(text);
  return meanings !== null && [...meanings].every((meaning) => meaning === "approve" || meaning === "yes");
}

export function negates(text: string): boolean {
  return NEGATION.test(fold(text));
}

export function hedges(text: string): boolean {
  return HEDGE.test(fold(text));
}

/** Greetings, thanks, "one sec", bare emoji, and remarks to someone else. */
export function isSmallTalk(text: string): boolean {
  if (text.trim().startsWith("@")) return true;
  if (text.length > LONGEST_VERDICT) return false;
  const words =
    fold(text)
      .replace(/:[\w+-]+:/g, " ")
      .match(/[\p{L}\p{N}']+/gu) ?? [];
  return SMALL_TALK.test(words.join(" "));
}

/** Splits at the first pause: "redraft, shorten it" gives both halves, as typed. */
export function firstClause(text: string): [head: string, tail: string] {
  const pause = /[,，、:：;；。!！\n]|\.(?=\s|$)|\s[-–]\s|—/.exec(text);
  return pause ? [text.slice(0, pause.index), text.slice(pause.index + pause[0].length).trim()] : [text, ""];
}

/** Words that take back or put off what came before them, such as "not yet" or "or maybe not". */
export function retracts(tail: string): boolean {
  return /^(?:or\b|ou\b|或|(?:(?:actually|no|not|yet|now|really|sure|maybe|perhaps|wait|later|i|think|guess|just|kidding|pas|encore|non|peut-etre|不|再说|可能|\?)[\s,.!]*)+$)/.test(
    fold(tail).slice(0, LONGEST_VERDICT),
  );
}
