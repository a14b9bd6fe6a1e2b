import type { ReactNode } from "react";
import { useApi } from "../../data.ts";
import { Field } from "../../parts/form.tsx";
import type { Draft, WorkKind } from "./draft.ts";

interface Props {
  draft: Draft;
  change(fields: Partial<Draft>): void;
}

interface ChoiceProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange(value: Value): void;
}

function Choice<Value extends string>({ label, options, value, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <Field label={label}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onChange(event.target.value as Value)}>
          {Object.entries<string>(options).map(([option, words]) => (
            <option key={option} value={option}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

const KINDS: Record<WorkKind, string> = {
  message: "Carry out a request",
  say: "Post a fixed text",
  workflow: "Run a workflow",
  command: "Run a shell command",
};

const WORK: Record<WorkKind, { label: string; example: string; hint: string }> = {
  message: { label: "Request", example: "summarize #incidents", hint: "As you would ask for it in chat." },
  say: { label: "Text", example: "Stand-up starts in five minutes.", hint: "Posted exactly as written." },
  workflow: { label: "Workflow", example: "review", hint: "A name from the workflows folder, or a file's path." },
  command: { label: "Command", example: "df -h /", hint: "Runs in Reprise's home folder. Its output is the result." },
};

export function WorkFields({ draft: { kind, text }, change }: Props): ReactNode {
  const { data: workflows } = useApi("GET /workflows", {}, { enabled: kind === "workflow", live: false });
  const { label, example, hint } = WORK[kind];
  const common = {
    required: true,
    value: text,
    placeholder: example,
    onChange: (event: { target: { value: string } }) => change({ text: event.target.value }),
  };
  return (
    <>
      <Choice label="What it does" options={KINDS} value={kind} onChange={(kind) => change({ kind })} />
      <Field label={label} hint={hint}>
        {(control) =>
          kind === "workflow" ? (
            <input {...control} {...common} list="workflows" />
          ) : (
            <textarea {...control} {...common} rows={2} spellCheck={kind !== "command"} />
          )
        }
      </Field>
      <datalist id="workflows">
        {workflows?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

const TARGETS = {
  "web:chat": "The chat in this dashboard",
  other: "A channel, a person or a webhook",
  none: "Nowhere: only keep the result",
};

export function TargetFields({ draft: { to }, change }: Props): ReactNode {
  const choice = to === "web:chat" || to === "none" ? to : "other";
  return (
    <>
      <Choice
        label="Deliver to"
        options={TARGETS}
        value={choice}
        onChange={(picked) => change({ to: picked === "other" ? "" : picked })}
      />
      {choice === "other" && (
        <Field label="Address" hint="slack:#ops, discord:ID, telegram:ID, dm:slack:U123 or a URL.">
          {(control) => (
            <input {...control} required value={to} onChange={(event) => change({ to: event.target.value })} />
          )}
        </Field>
      )}
    </>
  );
}

export const MISSED = { once: "Make up the latest one", all: "Make up each one", skip: "Skip them" };
export const OVERLAP = {
  skip: "Skip the new run",
  queue: "Queue the new run",
  allow: "Run both",
  replace: "Replace the old run",
};

export function PolicyFields({ draft, change, budget }: Props & { budget: string }): ReactNode {
  return (
    <details className="fold">
      <summary>More options</summary>
      <div className="stack">
        <div className="halves">
          <Choice
            label="If runs are missed"
            options={MISSED}
            value={draft.missed}
            onChange={(missed) => change({ missed })}
          />
          <Choice
            label="If the last run is still going"
            options={OVERLAP}
            value={draft.overlap}
            onChange={(overlap) => change({ overlap })}
          />
        </div>
        <Field label="Time limit" hint="How long one run may work, such as 10m. Waiting for a person does not count.">
          {(control) => (
            <input
              {...control}
              placeholder={budget}
              value={draft.timeout}
              onChange={(event) => change({ timeout: event.target.value })}
            />
          )}
        </Field>
        <label className="row">
          <input
            type="checkbox"
            checked={draft.onlyChanged}
            onChange={(event) => change({ onlyChanged: event.target.checked })}
          />
          Deliver only when the result has changed
        </label>
      </div>
    </details>
  );
}
