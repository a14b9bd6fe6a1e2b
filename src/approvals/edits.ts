import type { Effect } from "../core/effect.ts";
import { isRecord } from "../core/json.ts";
import { type Block, code, type Message, plainText, text } from "../core/message.ts";

/** The closing notes say which automation a post is from. An edit leaves them be. */
function splitFooter({ blocks }: Message): { body: Block[]; footer: Block[] } {
  const end = blocks.findLastIndex((block) => block.kind !== "note") + 1;
  return { body: blocks.slice(0, end), footer: blocks.slice(end) };
}

/** The text that Edit starts from. Undefined when the effect cannot be edited. */
export function editableText(effect: Effect): string | undefined {
  if (effect.kind === "webhook") return effect.text;
  if (effect.kind === "post") return plainText({ blocks: splitFooter(effect.message).body });
  const { payload, editableField, shown } = effect;
  const value = editableField !== undefined && isRecord(payload) ? payload[editableField] : undefined;
  // Unless the text can be found on the card, an edit would send something other than what is shown.
  const boxes = shown.blocks.filter((block) => block.kind === "code" && block.text === value);
  return typeof value === "string" && boxes.length === 1 ? value : undefined;
}

export function withText(effect: Effect, edited: string): Effect {
  if (effect.kind === "webhook") return { ...effect, text: edited };
  if (effect.kind === "post")
    return { ...effect, message: { blocks: [text(edited), ...splitFooter(effect.message).footer] } };
  const before = editableText(effect);
  const blocks = effect.shown.blocks.map((block) =>
    block.kind === "code" && block.text === before ? code(edited) : block,
  );
  const payload = { ...(isRecord(effect.payload) ? effect.payload : {}), [effect.editableField ?? ""]: edited };
  return { ...effect, payload, shown: { blocks } };
}
