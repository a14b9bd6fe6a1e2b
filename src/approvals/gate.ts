import type { Effect } from "../core/effect.ts";
import { hashOf } from "../core/json.ts";
import { code, type Message } from "../core/message.ts";
import { sameChannel } from "../core/places.ts";
import type { ApprovalQuestion } from "../core/question.ts";
import { effectTarget, type Gate } from "../flows/engine/effects.ts";
import type { Run } from "../flows/run.ts";

function staysInConversation({ flow, privateSources }: Run, effect: Effect): boolean {
  if (effect.kind !== "post") return false;
  const { to } = effect;
  if (to.kind === "dm") return to.person === flow.owner;
  if (!flow.origin || !sameChannel(to.place, flow.origin.place)) return false;
  return flow.origin.direct || privateSources.every((source) => sameChannel(source, to.place));
}

function shownOf(effect: Effect): Message {
  if (effect.kind === "webhook") return { blocks: [code(effect.text)] };
  return effect.kind === "post" ? effect.message : effect.shown;
}

function approvalFor({ flow, privateSources }: Run, effect: Effect): ApprovalQuestion {
  const target = effectTarget(effect);
  const name = effect.kind === "post" && effect.to.kind === "chat" && effect.to.name ? `#${effect.to.name}` : target;
  return {
    kind: "approval",
    prompt: `Send this to ${name}?`,
    shown: shownOf(effect),
    effect: { target, payloadHash: hashOf(effect) },
    confidential: privateSources.some((source) => !flow.origin || !sameChannel(source, flow.origin.place)),
  };
}

/** The one policy gate for effects. */
export function createGate(): Gate {
  return async (run, key, effect) => {
    const { trusted, shadow } = run.flow;
    if (shadow || (!effect.alwaysAsk && (trusted || staysInConversation(run, effect)))) return { effect };
    const answer = await run.ask(`${key}/approval`, approvalFor(run, effect));
    return { effect, checkpointId: answer.checkpointId };
  };
}
