import { questionOf } from "../../approvals/card.ts";
import { waitingFor } from "../../approvals/checkpoints.ts";
import { listGrants } from "../../approvals/grants.ts";
import { postCard } from "../../approvals/post-card.ts";
import { type Message, say, text } from "../../core/message.ts";
import { channelKey, placeOfKey } from "../../core/places.ts";
import { plural } from "../../core/text.ts";
import type { Turn } from "./turn.ts";

export const MOST_CARDS_SHOWN = 10;

/** Posts a live copy of each card. One from another conversation goes by DM, since it may be private to it. */
export function showWaiting(turn: Turn): Promise<void> {
  const { person, origin, services } = turn;
  return turn.commit("waiting", async (tx) => {
    const waiting = await waitingFor(tx.db, services.config, person);
    const shown = waiting.slice(0, MOST_CARDS_SHOWN).map((checkpoint) => {
      const askedHere =
        checkpoint.place !== null && channelKey(placeOfKey(checkpoint.place)) === channelKey(origin.place);
      return { checkpoint, here: origin.direct || (askedHere && !questionOf(checkpoint).confidential) };
    });
    const more = waiting.length > shown.length ? ` Here are the oldest ${shown.length}.` : "";
    const byDm = shown.some(({ here }) => !here) ? " Those from elsewhere are in your DMs." : "";
    await turn.say(
      tx,
      say(
        waiting.length === 0
          ? "Nothing is waiting for you."
          : `${plural(waiting.length, "question")} for you.${more}${byDm}`,
      ),
    );
    for (const { checkpoint, here } of shown) {
      await postCard(tx, checkpoint, here ? { kind: "chat", place: origin.place } : { kind: "dm", person });
    }
  });
}

export async function grantList({ services: { store, config }, person }: Turn): Promise<Message> {
  const grants = await listGrants(store.db, config, person);
  if (grants.length === 0) return say("Nothing is always allowed: each run that needs approval asks for it.");
  return {
    blocks: [
      text('Always allowed, until the automation changes or you say "revoke NAME":'),
      ...grants.map(({ automation, version, targetName }) =>
        text("• ", { bold: automation }, ` (version ${version}) to ${targetName}`),
      ),
    ],
  };
}
