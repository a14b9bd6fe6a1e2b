import { type Block, type Button, FORM_ACTION, type Message, named, note, type Span, text } from "../core/message.ts";
import { type PersonId, placeOfKey, platformOf, topLevel } from "../core/places.ts";
import type { ApprovalQuestion, InputQuestion, Question } from "../core/question.ts";
import { shorten } from "../core/text.ts";
import type { CheckpointRow } from "../store/tables.ts";
import { allowedAnswers, choiceLabel, shapeOf } from "./answers/fields.ts";

export const CHECKPOINT_ACTION = "cp";

const MOST_CHOICE_BUTTONS = 10;
const LONGEST_LABEL = 70;

/** A question as it is stored, with the name of the automation or workflow that asks it, and its zone. */
export type AskedQuestion = Question & { askedBy?: string; tz?: string };

export function questionOf(checkpoint: Pick<CheckpointRow, "question">): AskedQuestion {
  return JSON.parse(checkpoint.question) as AskedQuestion;
}

export function actionOf(code: string, verb: string): string {
  return `${CHECKPOINT_ACTION}:${code}:${verb}`;
}

function approvalButtons({ effect }: ApprovalQuestion, code: string): Button[] {
  return [
    { label: "Approve", action: actionOf(code, "approve"), style: "primary" },
    ...(effect?.editable === undefined ? [] : [{ label: "Edit", action: FORM_ACTION + actionOf(code, "edit") }]),
    { label: "Reject", action: actionOf(code, "reject"), style: "danger" },
    ...(effect?.grantable ? [{ label: "Always allow", action: actionOf(code, "always") }] : []),
  ];
}

function inputButtons({ schema }: InputQuestion, code: string): Button[] {
  const { fields, lead } = shapeOf(schema);
  // Where buttons are numbered choices, a typed number would press one.
  if (lead?.kind === "number" && fields.length === 1) return [];
  const enough = lead && fields.every((field) => field === lead || !field.required);
  const choices = enough && lead.choices.length <= MOST_CHOICE_BUTTONS ? lead.choices.map(choiceLabel) : [];
  const form = { label: "Answer…", action: FORM_ACTION + actionOf(code, "answer") };
  return [
    ...choices.map((label, index) => ({
      label: shorten(label, LONGEST_LABEL),
      action: actionOf(code, `pick:${index}`),
    })),
    ...(choices.length === 0 || fields.length > 1 ? [form] : []),
    { label: "Cancel run", action: actionOf(code, "cancel") },
  ];
}

function buttonsFor(question: Question, code: string): Button[] {
  if (question.kind === "approval") return approvalButtons(question, code);
  if (question.kind === "input") return inputButtons(question, code);
  return [
    { label: "Run again", action: actionOf(code, "again") },
    { label: "Skip", action: actionOf(code, "skip") },
  ];
}

/** Showing a message for approval must not ping the people in it. */
function quietly(block: Block): Block {
  if (block.kind === "code") return block;
  const spans = block.spans.map((span) =>
    typeof span === "object" && "person" in span ? { ...span, quiet: true } : span,
  );
  return { ...block, spans };
}

/** When it expires, in the flow's zone. Null when it never does. */
export function deadlineOf(checkpoint: CheckpointRow): string | null {
  if (checkpoint.expires_at === null) return null;
  const { tz: timeZone = "UTC" } = questionOf(checkpoint);
  const format = new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "medium", timeStyle: "short" });
  return `${format.format(checkpoint.expires_at)} (${timeZone})`;
}

/** A target that is known only by its id, as a mention that the owner's platform turns into a name. */
function targetSpans(target: string, owner: PersonId): Span[] {
  if (target.startsWith("dm:")) return [named(target.slice("dm:".length)), " by DM"];
  if (!target.startsWith(`${platformOf(owner)}:`)) return [target];
  const place = placeOfKey(target);
  return [...(place.thread === undefined ? [] : ["the thread in "]), { channel: topLevel(place) }];
}

function promptSpans(question: Question, owner: PersonId): Span[] {
  const target = question.kind === "approval" ? question.effect?.targetName : undefined;
  if (!target) return [question.prompt];
  return question.prompt
    .split(target)
    .flatMap((part, index) => (index === 0 ? [part] : [...targetSpans(target, owner), part]));
}

export function checkpointCard(checkpoint: CheckpointRow): Message {
  const question = questionOf(checkpoint);
  const { code, owner } = checkpoint;
  const deadline = deadlineOf(checkpoint);
  const facts = [question.askedBy, `id ${code}`, deadline && `open until ${deadline}`];
  return {
    blocks: [
      text(...promptSpans(question, owner)),
      ...(question.shown?.blocks ?? []).map(quietly),
      ...(question.kind === "input" ? [text(allowedAnswers(question.schema))] : []),
      note(facts.filter(Boolean).join(" · ")),
    ],
    buttons: buttonsFor(question, code),
  };
}

const ENDINGS: Partial<Record<CheckpointRow["state"], string>> = {
  approved: "Approved",
  edited: "Replaced with an edit",
  answered: "Answered",
  rejected: "Rejected",
  cancelled: "Cancelled",
};

/** What a card says once it is decided. `detail` follows the name. */
export function cardEnding({ state, decided_by }: CheckpointRow, detail: Span[] = ["."]): Span[] {
  if (state === "expired") return ["This expired, and nothing was done."];
  if (decided_by === null) return ["This run was cancelled, and nothing was done."];
  return [`${ENDINGS[state]} by `, named(decided_by), ...detail];
}
