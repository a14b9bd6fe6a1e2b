import type { ReactNode } from "react";
import { useApi } from "../../data.ts";
import { Field } from "../../parts/form.tsx";
import { Notice } from "../../parts/states.tsx";
import { useSettled } from "../../settled.ts";
import type { Draft, Work } from "./draft.ts";

interface Props {
  workflow: string;
  /** Those of the automation's own copy of the workflow, which its file may no longer match. */
  saved: Work["args"];
  typed: Draft["args"];
  onChange(typed: Draft["args"]): void;
}

/** A field for each argument that the workflow declares. */
export function Arguments({ workflow, saved, typed, onChange }: Props): ReactNode {
  const settled = useSettled(workflow, 400);
  const read = useApi(
    "GET /workflows/arguments",
    { workflow },
    { enabled: !saved && workflow !== "" && workflow === settled, live: false },
  );
  if (!saved && read.error) return <Notice tone="plain">{read.error.message}</Notice>;
  const args = saved ?? read.data ?? [];
  return (
    args.length > 0 && (
      <fieldset className="arguments stack">
        <legend>Arguments</legend>
        {args.map(({ name, description, value }) => (
          <Field key={name} label={name} hint={description}>
            {(control) => (
              <textarea
                {...control}
                rows={1}
                spellCheck={false}
                value={Object.hasOwn(typed, name) ? typed[name] : (value ?? "")}
                onChange={(event) => onChange({ ...typed, [name]: event.target.value })}
              />
            )}
          </Field>
        ))}
      </fieldset>
    )
  );
}
