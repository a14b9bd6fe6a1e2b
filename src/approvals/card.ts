import { type Button, type Message, named, note, type Span, text } from "../core/message.ts";
import type { Question } from "../core/question.ts";
import type { CheckpointRow } from "../store/tables.ts";

export const CHECKPOINT_ACTION = "cp";

function buttonsFor(question: Question, code: string): Button[] {
  const action = (verb: string): string => `${CHECKPOINT_ACTION}:${code}:${verb}`;
  switch (question.kind) {
    case "approval":
      return [
        { label: "Approve", action: action("approve"), style: "primary" },
        { label: "Reject", action: action("reject"), style: "danger" },
      ];
    case "input":
      return [{ label: "Cancel", action: action("cancel") }];
    case "doubt":
      return [
        { label: "Run again", action: action("again") },
        { label: "Skip", action: action("skip") },
      ];
  }
}

export function checkpointCard(question: Question, code: string): Message {
  return {
    blocks: [text(question.prompt), ...(question.shown?.blocks ?? []), note(`id ${code}`)],
    buttons: buttonsFor(question, code),
  };
}

/** What a card says once it is decided. */
export function cardEnding({ state, decided_by }: CheckpointRow): Span[] {
  if (state === "expired") return ["This expired, and nothing was done."];
  if (decided_by === null) return ["This run was cancelled, and nothing was done."];
  return [`${state[0]?.toUpperCase()}${state.slice(1)} by `, named(decided_by), "."];
}
