import type { Finding } from "../../core/finding.ts";
import { OPERATOR } from "../../core/places.ts";
import { plural } from "../../core/text.ts";
import { readTextFile } from "../../flows/pipeline/text-file.ts";
import { fileStamp } from "../../hooks/file-stamp.ts";
import { readHeartbeatFile } from "../heartbeat/file.ts";
import { heartbeatPath, zoneFor } from "../heartbeat/manage.ts";
import { timedTasksIn } from "../heartbeat/migrate.ts";
import type { StandingOrders } from "../orders/standing-orders.ts";
import type { AgentServices } from "./services.ts";
import { hasModel } from "./work.ts";

type Parts = Omit<AgentServices, "checks"> & { orders: StandingOrders };

// Each says nothing of a feature that is not in use.

export async function checkOrders({ orders }: Parts): Promise<Finding[]> {
  const { version, problem } = await orders.current();
  if (problem) return [{ subject: "orders", level: "problem", text: problem }];
  return version > 0 ? [{ subject: "orders", level: "ok", text: `Version ${version} is in force.` }] : [];
}

export async function checkHooks({ hooks }: Parts): Promise<Finding[]> {
  return (await hooks.list()).map(({ name, events, problem }) => ({
    subject: "hooks",
    level: problem ? "problem" : "ok",
    text: problem ? `${name} cannot be loaded: ${problem}` : `${name} listens for ${events.join(", ")}.`,
  }));
}

export async function checkToolServers({ toolServers }: Parts): Promise<Finding[]> {
  return (await toolServers.serversFor(OPERATOR)).map(({ name, tools, problem }) => ({
    subject: "tools",
    level: problem ? "problem" : "ok",
    text:
      problem ??
      `${name} has ${plural(tools.length, "tool")}, ${tools.filter((tool) => tool.readOnly).length} read-only.`,
  }));
}

export async function checkHeartbeat({ config, store }: Parts): Promise<Finding[]> {
  const subject = "heartbeat";
  const path = heartbeatPath(config);
  if (fileStamp(path) === null) return [];
  const warning = (text: string, fix: string): Finding[] => [{ subject, level: "warning", text, fix }];
  if (!hasModel(config))
    return warning("There is a HEARTBEAT.md, but no model to go through it.", "Set REPRISE_MODEL.");
  const content = await readTextFile(path);
  const file = await readHeartbeatFile(content);
  const { tasks } = await timedTasksIn(content, { now: new Date(store.clock.now()), tz: zoneFor(file) });
  if (tasks.length > 0)
    return warning(
      `It lists ${plural(tasks.length, "timed task")}, but a heartbeat keeps no times.`,
      'Run "reprise heartbeat migrate".',
    );
  if ((file.to ?? file.owner ?? config.admins[0]) === undefined)
    return warning("Its alerts reach only the terminal chat.", 'Set REPRISE_ADMINS, or "to" in its front matter.');
  return [
    {
      subject,
      level: "ok",
      text: file.checklist ? "It has a checklist." : "It has nothing to check, and calls no model.",
    },
  ];
}
