import { isRecord, type Json, type JsonObject } from "../../core/json.ts";
import { choiceLabel, type Field, fieldOf, type Shape, schemaOf, shapeOf } from "./fields.ts";
import {
  endsWord,
  firstClause,
  fold,
  hedges,
  isPraise,
  type Meaning,
  meaningOf,
  negates,
  retracts,
  unwrapped,
} from "./words.ts";

export interface InputReading {
  value: Json;
  /** False when the words could as well be conversation or another request. */
  firm: boolean;
  /** Its remark could be a condition, so its writer has to confirm it. */
  unsure?: boolean;
}

/** Choices that set nothing going, so the remark after one may say "don't" or "but". */
const HOLDS_BACK =
  /^(re-?(ject|draft|vise|write|work|do)|den[iy]|declin|refus|cancel|edit|change|request|hold|wait|stop|skip|abort|defer|postpon|no$|false$)/;

const SYNONYMS: Partial<Record<Meaning, Meaning[]>> = {
  approve: ["approve", "yes"],
  yes: ["yes", "approve"],
  reject: ["reject", "no"],
};

function parsedJson(text: string): Json | undefined {
  for (const spelling of [text, text.replace(/[“”]/g, '"')]) {
    try {
      return JSON.parse(spelling) as Json;
    } catch {
      // Chat apps curl the quotes, so the other spelling gets its turn.
    }
  }
  return undefined;
}

function one(choices: Json[]): Json | undefined {
  return choices.length === 1 ? choices[0] : undefined;
}

const spelling = (text: string): string =>
  fold(text)
    .replace(/[.!。]$/, "")
    .replace(/(?<=\p{L})[\s_-]+(?=\p{L})/gu, " ");

function readChoice({ choices }: Field, typed: string): Json | undefined {
  const text = unwrapped(typed);
  const names = (choice: Json): string[] => [choiceLabel(choice), JSON.stringify(choice)];
  const exact = choices.find((choice) => names(choice).includes(text));
  if (exact !== undefined) return exact;
  const alike = one(choices.filter((choice) => names(choice).map(spelling).includes(spelling(text))));
  const meaning = meaningOf(text);
  if (alike !== undefined || meaning === null) return alike;
  // Of approve, redraft and reject, a plain "no" could mean two.
  const fallback: Meaning[] = meaning === "no" && choices.length === 2 ? ["no", "reject"] : [meaning];
  for (const wanted of SYNONYMS[meaning] ?? fallback) {
    const meant = one(choices.filter((choice) => meaningOf(choiceLabel(choice)) === wanted));
    if (meant !== undefined) return meant;
  }
  return undefined;
}

/** "1,500" is left unread, since it is 1.5 in half of the world. */
function readNumber(typed: string): number | undefined {
  const text = fold(unwrapped(typed))
    .replace("−", "-")
    .replace(/[.!。]$/, "");
  return /^[+-]?\d{1,15}(\.\d+|,\d{1,2})?$/.test(text) ? Number(text.replace(",", ".")) : undefined;
}

function readList({ schema }: Field, text: string): Json | undefined {
  const json = parsedJson(unwrapped(text));
  if (Array.isArray(json)) return json;
  const item = fieldOf("item", schemaOf(schema.items), true);
  const parts = text.split(/[,，、\n]/).filter((part) => part.trim() !== "");
  const items = parts.flatMap((part) => readField(item, part) ?? []);
  return items.length === parts.length ? items : undefined;
}

/** One field's value from what was typed for it, or undefined when that is not a value of its kind. */
export function readField(field: Field, text: string): Json | undefined {
  switch (field.kind) {
    case "choice":
      return readChoice(field, text);
    case "number":
      return readNumber(text);
    case "list":
      return readList(field, text);
    case "text":
      return text.trim();
    case "json":
      return parsedJson(unwrapped(text)) ?? (field.schema.type === "object" ? undefined : text.trim());
  }
}

/** `name: value` or `name=value`, on separate lines or after commas. Null when the text is not in that form. */
function readPairs({ fields }: Shape, text: string): JsonObject | undefined | null {
  const labels = [...text.matchAll(/(?:^|[\n,;，；])[ \t]{0,9}([\p{L}\p{N}_ -]{1,60})[:：=]/gu)].flatMap((match) => {
    const typed = spelling(match[1] ?? "");
    const field = fields.find(({ name, label }) => [spelling(name), spelling(label)].includes(typed));
    return field ? [{ field, from: match.index, to: match.index + match[0].length }] : [];
  });
  if (labels[0]?.from !== 0) return null;
  const values = labels.map(({ field, to }, index) => [
    field.name,
    readField(field, text.slice(to, labels[index + 1]?.from)),
  ]);
  const repeated = new Set(labels.map(({ field }) => field)).size < labels.length;
  return repeated || values.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(values);
}

/** A choice and the words after it: "redraft, shorten the opening". */
function readChoiceAndRemark(lead: Field, remark: Field, text: string): InputReading | null {
  const [head, afterPause] = firstClause(text);
  const paused = readChoice(lead, head);
  const opens = (choice: Json): boolean => {
    const { length } = choiceLabel(choice);
    return fold(text.slice(0, length)) === fold(choiceLabel(choice)) && endsWord(text.toLowerCase(), length);
  };
  const choice = paused ?? one(lead.choices.filter(opens));
  if (choice === undefined) return null;
  const tail = paused === undefined ? text.slice(choiceLabel(choice).length).trim() : afterPause;

  const holdsBack = HOLDS_BACK.test(fold(choiceLabel(choice)));
  const doubtful = negates(tail) || hedges(tail);
  const rival = readChoice(lead, firstClause(tail)[0]);
  if (retracts(tail) || (rival !== undefined && rival !== choice)) return null;
  if (paused === undefined ? doubtful || !holdsBack : doubtful && !holdsBack) return null;
  const value = { [lead.name]: choice, ...(tail ? { [remark.name]: tail } : {}) };
  // No list of hedges is complete, so only words known to be harmless may follow a choice that sets something going.
  return { value, firm: paused !== undefined, unsure: !holdsBack && !isPraise(tail) };
}

/** A reply as a value of the schema's shape. Whether that value meets the schema is checked afterwards. */
export function readInput(schema: JsonObject, typed: string): InputReading | null {
  const shape = shapeOf(schema);
  const { object, lead, remark } = shape;
  const text = typed.trim();
  if (text === "") return null;
  if (object) {
    const json = parsedJson(unwrapped(text));
    const fields = isRecord(json) ? json : readPairs(shape, text);
    if (fields !== null) return fields === undefined ? null : { value: fields, firm: true };
  }
  if (!lead) return null;
  const named = object ? null : readPairs(shape, text);
  const value = named?.[lead.name] ?? readField(lead, text);
  // As a whole, "approve, nice work" reads as a bare choice, which would lose the compliment.
  const praises = meaningOf(text) !== null && meaningOf(firstClause(text)[1]) === null;
  const remarked = remark && (value === undefined || praises) ? readChoiceAndRemark(lead, remark, text) : null;
  if (remarked?.firm || value === undefined) return remarked;
  const freeText = lead.kind === "text" || lead.kind === "list" || (lead.kind === "json" && typeof value === "string");
  return { value: object ? { [lead.name]: value } : value, firm: Boolean(named) || !freeText };
}
