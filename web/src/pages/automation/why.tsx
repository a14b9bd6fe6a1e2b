import { type ReactNode, useState } from "react";
import { useApi } from "../../data.ts";
import { Field } from "../../parts/form.tsx";
import { Loaded } from "../../parts/states.tsx";

export function Why({ id }: { id: string }): ReactNode {
  const [expected, setExpected] = useState("");
  const at = Number.isNaN(Date.parse(expected)) ? undefined : new Date(expected).toISOString();
  return (
    <div className="card rows">
      <Loaded query={useApi("GET /automations/{id}/why", { id, at }, { steady: true })}>
        {({ reasons }) => reasons.map(({ text }) => <p key={text}>{text}</p>)}
      </Loaded>
      <div className="halves">
        <Field label="Ask about an earlier time">
          {(control) => (
            <input
              {...control}
              type="datetime-local"
              max="9999-12-31T00:00"
              value={expected}
              onChange={(event) => setExpected(event.target.value)}
            />
          )}
        </Field>
      </div>
    </div>
  );
}
