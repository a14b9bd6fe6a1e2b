import type { ReactNode } from "react";
import { useApi } from "../../data.ts";
import { NextRuns } from "../../parts/next-runs.tsx";
import { Notice, Problem } from "../../parts/states.tsx";
import { useSettled } from "../../settled.ts";
import { capitalised } from "../../words.ts";

function Reading({ when, tz }: { when: string; tz: string }): ReactNode {
  const { data, error } = useApi("GET /preview", { when, tz }, { steady: true });
  if (error || !data) return <Problem error={error} />;
  if ("ask" in data) return <Notice tone="plain">{data.ask}</Notice>;
  return (
    <>
      <strong>{capitalised(data.words)}</strong>
      <NextRuns times={data.next} tz={data.tz} />
      {data.warnings.map((warning) => (
        <Notice key={warning} tone="wary">
          {warning}
        </Notice>
      ))}
    </>
  );
}

export function Preview({ typed, tz }: { typed: string; tz: string }): ReactNode {
  const when = useSettled(typed.trim());
  return (
    <output className="payload stack tight" aria-label="Preview">
      {when ? (
        <Reading when={when} tz={tz} />
      ) : (
        <span className="muted">The next five runs appear here as you type.</span>
      )}
    </output>
  );
}
