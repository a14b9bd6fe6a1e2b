import type { Question } from "../../core/question.ts";
import type { Decision } from "../decide.ts";
import { allowedAnswers } from "./fields.ts";
import { readInput } from "./read-input.ts";
import { firstClause, fold, type Meaning, meaningOf, retracts, unwrapped } from "./words.ts";

export interface Reading {
  /** `edit` asks to edit, and does not give the new text yet. */
  decision: Decision | { kind: "edit" };
  /**
   * `explicit` words such as "approve" are an answer wherever they are said. `plain` ones such as "yes" or "3" need to
   * be meant for the question, and `loose` text may also be another request.
   */
  strength: "explicit" | "plain" | "loose";
  /** In chat, it counts only once its writer has confirmed it. */
  unsure?: boolean;
}

const ALWAYS_ALLOW = /^(always allow|allow always|toujours autoriser|始终允许|总是允许)[.!。]?$/;

const VERDICTS: Record<Question["kind"], Partial<Record<Meaning, Reading["decision"]>>> = {
  approval: {
    approve: { kind: "approved" },
    yes: { kind: "approved" },
    reject: { kind: "rejected" },
    no: { kind: "rejected" },
    cancel: { kind: "cancelled" },
    edit: { kind: "edit" },
  },
  input: { cancel: { kind: "cancelled" } },
  doubt: { again: { kind: "again" }, skip: { kind: "skip" }, cancel: { kind: "cancelled" } },
};

function readVerdict(kind: Question["kind"], text: string): Reading | null {
  const meaning = meaningOf(text);
  const decision = meaning && VERDICTS[kind][meaning];
  return decision ? { decision, strength: meaning === "yes" || meaning === "no" ? "plain" : "explicit" } : null;
}

function readApproval(text: string): Reading | null {
  if (ALWAYS_ALLOW.test(fold(unwrapped(text)))) return { decision: { kind: "always" }, strength: "explicit" };
  const [, verb = "", edited = ""] = /^([^:：]{1,20})[:：](.*)$/s.exec(text.trim()) ?? [];
  if (meaningOf(verb) === "edit" && edited.trim() !== "") {
    return { decision: { kind: "edited", text: edited.trim() }, strength: "explicit" };
  }
  const [head, reason] = firstClause(text);
  const rejected = meaningOf(head) === "reject" && !retracts(reason) && meaningOf(reason) !== "approve";
  return rejected ? { decision: { kind: "rejected" }, strength: "explicit" } : readVerdict("approval", text);
}

/** What a typed reply decides, by rule. Null when it is not clearly an answer to this question. */
export function readAnswer(question: Question, text: string): Reading | null {
  if (question.kind === "approval") return readApproval(text);
  if (question.kind === "doubt") return readVerdict("doubt", text);
  const input = readInput(question.schema, text);
  const answer = input && { kind: "input" as const, value: input.value };
  if (answer && input.firm) return { decision: answer, strength: "plain", unsure: input.unsure };
  return readVerdict("input", text) ?? (answer && { decision: answer, strength: "loose" });
}

/** What `readAnswer` takes, as a sentence. */
export function howToAnswer(question: Question): string {
  if (question.kind === "input") return allowedAnswers(question.schema);
  if (question.kind === "doubt") return 'Reply with "run again" or "skip".';
  const editing = question.effect?.editable === undefined ? "" : ', or with "edit:" and the new text';
  return `Reply with approve or reject${editing}.`;
}
