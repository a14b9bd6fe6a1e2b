import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "../../data.ts";
import { Diff } from "../../parts/diff.tsx";
import { Time } from "../../parts/message.tsx";
import { Empty, Loaded, Notice } from "../../parts/states.tsx";
import { dayAndTime } from "../../words.ts";

export function Orders(): ReactNode {
  return (
    <Loaded query={useApi("GET /orders", {})}>
      {({ problem, versions }) => (
        <>
          {problem && <Notice tone="bad">{problem}</Notice>}
          {versions.length === 0 ? (
            <Empty icon={ScrollText} title="No standing orders">
              <p>Write them in AGENTS.md, in Reprise's home folder. Each change appears here.</p>
            </Empty>
          ) : (
            <ol className="card rows">
              {versions.map(({ version, at, diff }) => (
                <li key={version} className="stack tight">
                  <div className="row apart">
                    <strong>Version {version}</strong>
                    <small>
                      <Time at={at} as={dayAndTime} />
                    </small>
                  </div>
                  <Diff text={diff} />
                </li>
              ))}
            </ol>
          )}
        </>
      )}
    </Loaded>
  );
}
