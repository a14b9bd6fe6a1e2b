import { HOUR } from "../core/clock.ts";
import { messageOf } from "../core/errors.ts";
import { note, quote, say, text } from "../core/message.ts";
import { plural, sentence } from "../core/text.ts";
import type { Services } from "../flows/services.ts";
import { SYSTEM } from "../store/audit.ts";
import { readSetting, writeSetting } from "../store/settings.ts";
import type { Tx } from "../store/store.ts";
import type { AutomationRow } from "../store/tables.ts";
import { disableAutomation } from "./automations.ts";
import { definitionOf, scheduleOf, zoneOf } from "./definition.ts";
import { finishAutomations } from "./outcomes.ts";
import type { SkipsOf } from "./skips.ts";
import type { Skipped } from "./slots.ts";
import { tellOwner } from "./tell.ts";
import { describeOutage, outageAt, zonedTime } from "./uptime.ts";

const MOST_NAMED = 10;

interface Miss extends Skipped {
  automation: AutomationRow;
}

/** One outage is one cause, however many automations and ticks it spans. */
async function isNews(tx: Tx, owner: string, since: number): Promise<boolean> {
  const key = `scheduler/told-missed/${owner}`;
  const toldAt = Number((await readSetting(tx.db, key)) ?? 0);
  if (toldAt >= since && tx.now - toldAt < HOUR) return false;
  await writeSetting(tx, key, String(tx.now));
  return true;
}

function missLine({ automation, count, first }: Miss): string {
  const from = zonedTime(first, zoneOf(definitionOf(automation)));
  return `${automation.name}: ${plural(count, "run")}, ${count === 1 ? "due" : "from"} ${from}`;
}

/** Tells each owner, in one message, which slots were missed and not made up for. */
export async function tellMissed(tx: Tx, services: Services, skips: SkipsOf[], since: number): Promise<void> {
  const byOwner = new Map<string, [Miss, ...Miss[]]>();
  for (const { automation, skipped } of skips) {
    for (const miss of skipped.filter(({ reason }) => reason === "missed").map((one) => ({ ...one, automation }))) {
      byOwner.get(automation.owner)?.push(miss) ?? byOwner.set(automation.owner, [miss]);
    }
  }
  for (const [owner, misses] of byOwner) {
    if (!(await isNews(tx, owner, since))) continue;
    const [{ automation, last }] = misses;
    const cause = describeOutage(await outageAt(tx.db, last), zoneOf(definitionOf(automation)));
    const blocks = [
      text(`Some scheduled runs were skipped, because ${cause}.`),
      quote(misses.slice(0, MOST_NAMED).map(missLine).join("\n")),
      note(`Any others that were due then were missed too. Ask "why didn't ${automation.name} run?" for the record.`),
    ];
    await tellOwner(tx, services, automation, { blocks }, { direct: true });
  }
}

/** A schedule whose last slot was skipped has ended. A one-off stays listed, since it never delivered. */
export async function endUnused(tx: Tx, automations: AutomationRow[]): Promise<void> {
  const oneOffs = automations.filter((automation) => scheduleOf(definitionOf(automation))?.kind === "at");
  for (const { id } of oneOffs) await disableAutomation(tx, id, SYSTEM, "Its one slot was skipped.");
  await finishAutomations(
    tx,
    automations.filter((automation) => !oneOffs.includes(automation)),
  );
}

export async function stopUnreadable(
  tx: Tx,
  services: Services,
  automation: AutomationRow,
  error: unknown,
): Promise<void> {
  const reason = `Its schedule could not be worked out. ${sentence(messageOf(error))}`;
  await disableAutomation(tx, automation.id, SYSTEM, reason);
  await tellOwner(
    tx,
    services,
    automation,
    say({ bold: automation.name }, ` is disabled. ${reason} Give it a new one.`),
  );
}
