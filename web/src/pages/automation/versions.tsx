import type { ReactNode } from "react";
import { useApi } from "../../data.ts";
import { Diff } from "../../parts/diff.tsx";
import { Time } from "../../parts/message.tsx";
import { Person } from "../../parts/names.tsx";
import { Loaded } from "../../parts/states.tsx";

export function Versions({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useApi("GET /automations/{id}/versions", { id })}>
      {(versions) => (
        <ol className="card rows">
          {versions.map(({ version, madeBy, madeAt, changes }) => (
            <li key={version} className="stack tight">
              <div className="row apart">
                <strong>Version {version}</strong>
                <small>
                  {version === 1 ? "Created" : "Edited"} by <Person id={madeBy} />, <Time at={madeAt} />
                </small>
              </div>
              {changes.map(({ field, diff }) => (
                <div key={field}>
                  <small>{field}</small>
                  <Diff text={diff} />
                </div>
              ))}
            </li>
          ))}
        </ol>
      )}
    </Loaded>
  );
}
