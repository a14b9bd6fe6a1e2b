import type { Json } from "./json.ts";
import type { PersonId } from "./places.ts";

interface Exchange {
  person: PersonId;
  request: string;
  answer: string;
  /** ISO. */
  at: string;
}

interface SessionEvent {
  session: string;
  person: PersonId;
}

interface ToolEvent {
  flowId: string;
  person: PersonId;
  /** The automation's name, when the flow is a run of one. */
  automation: string | null;
  tool: string;
  arguments: Json;
}

/** What the operator's hooks can listen for, with what each is told. */
export interface HookEvents {
  "gateway.start": { pid: number };
  "gateway.stop": { pid: number };
  "session.new": SessionEvent & { exchanges: Exchange[] };
  "session.reset": SessionEvent & { exchanges: Exchange[] };
  "session.stop": SessionEvent;
  "compaction.before": SessionEvent & { exchanges: Exchange[] };
  "compaction.after": SessionEvent & { summary: string };
  "message.received": { person: PersonId; place: string; text: string; addressed: boolean };
  "message.sent": { deliveryId: string; flowId: string | null; target: string; text: string };
  "flow.transition": { flowId: string; automationId: string | null; status: string; reason: string | null };
  "tool.before": ToolEvent;
  "tool.after": ToolEvent & { ok: boolean; result: string };
}

export type HookEventName = keyof HookEvents;

export type HookEvent<Name extends HookEventName = HookEventName> = {
  [N in Name]: { event: N } & HookEvents[N];
}[Name];

type Verdict = { refuse: string } | undefined;

/** The default export of a hook module. Only `tool.before` has a say in what happens. */
export type HookHandlers = {
  [N in HookEventName]?: (event: HookEvent<N>) => N extends "tool.before" ? Verdict | Promise<Verdict> : unknown;
};
