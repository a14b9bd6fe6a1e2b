import type { Input, Output } from "../../api.ts";

type Loaded = Output<"GET /automations/{id}">;
export type WorkKind = Loaded["work"]["kind"];

/** What the form holds. */
export interface Draft extends Pick<Loaded["automation"]["policy"], "missed" | "overlap" | "onlyChanged"> {
  name: string;
  when: string;
  kind: WorkKind;
  text: string;
  to: string;
  timeout: string;
}

export const BLANK: Draft = {
  name: "",
  when: "",
  kind: "message",
  text: "",
  to: "web:chat",
  missed: "once",
  overlap: "skip",
  onlyChanged: false,
  timeout: "",
};

export function draftOf({ automation: { name, when, trigger, to, channelName, policy }, work }: Loaded): Draft {
  const { missed, overlap, onlyChanged } = policy;
  const address = channelName ? to.replace(/:[^/]+/, () => `:#${channelName}`) : to;
  return { name, when: trigger.schedule ? when : "", ...work, to: address, missed, overlap, onlyChanged, timeout: "" };
}

/** Only what differs is sent, so that an edit leaves alone whatever the form cannot show. */
export function changesFrom(before: Partial<Draft>, { kind, text, ...rest }: Draft): Input<"POST /automations"> {
  const changed = Object.entries(rest).filter(
    ([field, value]) => value !== "" && value !== before[field as keyof Draft],
  );
  return { ...Object.fromEntries(changed), ...(kind === before.kind && text === before.text ? {} : { [kind]: text }) };
}

const LABELS: Record<string, string> = {
  name: "Name",
  when: "When",
  to: "Deliver to",
  timeout: "Time limit",
  say: "Text",
  message: "Request",
  command: "Command",
};

/** The operations name their input as the command line does. */
export function withLabels(problem: string): string {
  return problem.replace(/--(\w+)/g, (flag, name: string) =>
    Object.hasOwn(LABELS, name) ? `“${LABELS[name]}”` : flag,
  );
}
