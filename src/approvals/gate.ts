import type { Platforms } from "../adapters/platforms.ts";
import { MINUTE, SECOND } from "../core/clock.ts";
import type { Effect } from "../core/effect.ts";
import { Transient } from "../core/errors.ts";
import type { Json } from "../core/json.ts";
import { code, type Message } from "../core/message.ts";
import { OPERATOR, type Place, placeKey, platformOf, sameChannel } from "../core/places.ts";
import { redact } from "../core/secrets.ts";
import { effectName, effectTarget, type Gate } from "../flows/engine/effects.ts";
import { refuse } from "../flows/policy-record.ts";
import type { Run } from "../flows/run.ts";
import { type Authority, authorise, type Request } from "./authorise.ts";
import { editableText, withText } from "./edits.ts";
import type { Proposal } from "./policy.ts";

/** With the longest pause between them, about an hour. */
const MEMBERSHIP_TRIES = 60;

/** A private source names a thread only when that thread is itself private. */
function within(source: Place, place: Place): boolean {
  return sameChannel(source, place) && (source.thread === undefined || source.thread === place.thread);
}

/** Whether this place, in the channel where the work was asked for, has readers whom a source does not. */
function showsPrivateSource({ flow: { origin }, privateSources }: Run, place = origin?.place): boolean {
  return !origin?.direct && privateSources.some((source) => !place || !within(source, place));
}

function staysInConversation(run: Run, effect: Effect): boolean {
  const { origin, owner } = run.flow;
  if (effect.kind !== "post") return false;
  if (effect.to.kind === "dm") return effect.to.person === owner;
  return origin !== null && sameChannel(effect.to.place, origin.place) && !showsPrivateSource(run, effect.to.place);
}

function shownOf(effect: Effect): Message {
  if (effect.kind === "webhook") return { blocks: [code(effect.text)] };
  return effect.kind === "post" ? effect.message : effect.shown;
}

function proposalOf({ flow }: Run, effect: Effect): Proposal {
  const target = effectTarget(effect);
  // A test run posts in its thread what later runs post at the top level, and one grant covers both.
  const standsIn =
    flow.cause === "test" && flow.origin && target === placeKey(flow.origin.place) ? flow.origin.top : null;
  const payload =
    effect.kind === "external" ? effect.payload : effect.kind === "webhook" ? effect.text : effect.message;
  return {
    kind: effect.kind,
    name: effectName(effect),
    target: standsIn ? placeKey(standsIn) : target,
    payload: payload as Json,
  };
}

function targetNameOf(effect: Effect): string {
  return effect.kind === "post" && effect.to.kind === "chat" && effect.to.name
    ? `#${effect.to.name}`
    : effectTarget(effect);
}

function requestFor(run: Run, effect: Effect, edited: boolean): Request {
  const targetName = targetNameOf(effect);
  const exposes = run.privateSources.length > 0 ? " It draws on a private conversation." : "";
  return {
    proposal: proposalOf(run, effect),
    prompt: `${effect.kind === "post" ? "Post" : "Send"} this ${edited ? "edited text " : ""}to ${targetName}?${exposes}`,
    shown: shownOf(effect),
    needsApproval: edited || Boolean(effect.alwaysAsk) || !(run.flow.trusted || staysInConversation(run, effect)),
    demands: effect.demands,
    grantable: !edited && !effect.alwaysAsk,
    confidential: showsPrivateSource(run),
    editable: editableText(effect),
    targetName,
  };
}

/** Waits in the store while the platform cannot say, so that an outage does not cost the work already done. */
async function mayPost(platforms: Platforms, run: Run, key: string, place: Place): Promise<boolean> {
  const { owner } = run.flow;
  // Nobody has an identity on another platform, so there the approval is the only check.
  if (platformOf(owner) !== place.platform) return true;
  for (let tries = 1; ; tries++) {
    const pauseKey = `${key}/membership#${tries}`;
    let pause = Math.min(SECOND * 2 ** (tries - 1), MINUTE);
    try {
      if (!run.has(pauseKey)) return await (await platforms.adapter(place.platform)).may(owner, "post", place);
    } catch (error) {
      if (!(error instanceof Transient) || tries >= MEMBERSHIP_TRIES) throw error;
      pause = error.retryAfterMs ?? pause;
    }
    await run.sleep(pauseKey, pause);
  }
}

/** The bot must not post for a person where they cannot post themselves. */
async function checkRight(platforms: Platforms, run: Run, key: string, effect: Effect): Promise<void> {
  const { owner, origin, automation } = run.flow;
  if (run.flow.trusted || owner === OPERATOR || effect.kind !== "post" || effect.to.kind !== "chat") return;
  const { place } = effect.to;
  const justSpokeThere = origin !== null && sameChannel(place, origin.place) && (origin.direct || !automation);
  if (justSpokeThere || run.has(`${key}/refused`) || (await mayPost(platforms, run, key, place))) return;
  const name = targetNameOf(effect);
  await refuse(
    run,
    key,
    proposalOf(run, effect),
    `You cannot post in ${name}, so I cannot post there for you. Join ${name} first.`,
  );
}

/** The one gate for effects. Each edit goes round again, as a new question about the new text. */
export function createGate(authority: Authority & { platforms: Platforms }): Gate {
  return async (run, key, proposed) => {
    const unconditional = !proposed.alwaysAsk && !proposed.demands?.length && authority.checks.length === 0;
    if (unconditional && run.flow.trusted && !run.has(`${key}/asked`)) return { effect: proposed };
    await checkRight(authority.platforms, run, key, proposed);
    for (let effect = proposed, edits = 0; ; edits++) {
      const verdict = await authorise(
        authority,
        run,
        edits === 0 ? key : `${key}/edit#${edits}`,
        requestFor(run, effect, edits > 0),
      );
      if (verdict.kind === "would-ask") return { effect, wouldAsk: true };
      if (verdict.kind === "edited") effect = withText(effect, verdict.text);
      else return verdict.checkpointId ? { effect: asShown(effect), checkpointId: verdict.checkpointId } : { effect };
    }
  };
}

/** A card hides secrets, and what is sent has to be what was shown. */
function asShown(effect: Effect): Effect {
  if (effect.kind === "webhook") return { ...effect, text: redact(effect.text) };
  return JSON.parse(redact(JSON.stringify(effect))) as Effect;
}
