import {
  Ban,
  Check,
  CircleHelp,
  Clock,
  Hand,
  Loader,
  type LucideIcon,
  Minus,
  Pause,
  Play,
  Send,
  TriangleAlert,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Item } from "../data.ts";

export type Automation = Item<"GET /automations">;
type RunState = Pick<Automation["recent"][number], "status" | "outcome" | "delivery">;

export type Look = readonly [label: string, tone: "good" | "wary" | "bad" | "busy" | "plain", icon: LucideIcon];

const WORK: Record<RunState["status"], Look> = {
  queued: ["Queued", "busy", Clock],
  running: ["Running", "busy", Loader],
  waiting: ["Waiting", "busy", Clock],
  needs_approval: ["Needs approval", "wary", Hand],
  needs_input: ["Needs an answer", "wary", Hand],
  unknown: ["Unknown", "wary", CircleHelp],
  succeeded: ["Succeeded", "good", Check],
  failed: ["Failed", "bad", X],
  cancelled: ["Cancelled", "plain", Ban],
};

export const DELIVERY: Record<NonNullable<RunState["delivery"]>, Look> = {
  pending: ["To be sent", "busy", Clock],
  sending: ["Sending", "busy", Send],
  delivered: ["Delivered", "good", Check],
  failed: ["Not delivered", "bad", X],
  unknown: ["Unconfirmed", "wary", CircleHelp],
};

export const AUTOMATION: Record<Automation["state"], Look> = {
  active: ["Active", "good", Play],
  paused: ["Paused", "plain", Pause],
  disabled: ["Paused", "plain", Pause],
  failing: ["Failing", "bad", TriangleAlert],
  spent: ["Finishing", "busy", Clock],
  finished: ["Finished", "plain", Check],
  removed: ["Deleted", "plain", Ban],
};

export function workLook({ status, outcome }: Omit<RunState, "delivery">): Look {
  return outcome === "noop" ? ["Nothing new", "plain", Minus] : WORK[status];
}

/** Work that succeeded is only as good as its delivery. */
export function runLook(run: RunState): Look {
  return run.status === "succeeded" && run.delivery ? DELIVERY[run.delivery] : workLook(run);
}

export function Badge({ look: [label, tone, Icon] }: { look: Look }): ReactNode {
  return (
    <span className={`badge ${tone}`}>
      <Icon />
      {label}
    </span>
  );
}

export function Sign({ look: [label, tone, Icon] }: { look: Look }): ReactNode {
  return <Icon className={`sign ${tone}`} role="img" aria-label={label} />;
}
