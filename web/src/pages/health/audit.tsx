import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { shorten } from "../../../../src/core/text.ts";
import { usePages } from "../../data.ts";
import { Time } from "../../parts/message.tsx";
import { Empty, Loaded, More } from "../../parts/states.tsx";
import { capitalised, dayAndTime, personName } from "../../words.ts";

const PAGES: Record<string, string> = { a_: "/automations", f_: "/runs" };

function Subject({ id }: { id: string }): ReactNode {
  const page = PAGES[id.slice(0, 2)];
  return page ? <Link href={`${page}/${id}`}>{id}</Link> : id;
}

function detailsText(details: unknown): string {
  const pairs = Object.entries(details ?? {}).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return shorten(pairs.join(" · "), 400);
}

export function AuditLog(): ReactNode {
  const entries = usePages("GET /audit", { limit: 50 });
  return (
    <Loaded query={entries}>
      {(items) =>
        items.length === 0 ? (
          <Empty icon={ScrollText} title="Nothing has happened yet" />
        ) : (
          <>
            <table className="card audit">
              <thead>
                <tr>
                  <th>Event</th>
                  <th>Subject</th>
                  <th>By</th>
                  <th>When</th>
                </tr>
              </thead>
              <tbody>
                {items.map(({ id, event, subject, details, actor, at }) => (
                  <tr key={id}>
                    <td>
                      {capitalised(event.replace(/[._]/g, " "))}
                      <small className="clip" title={detailsText(details)}>
                        {detailsText(details)}
                      </small>
                    </td>
                    <td className="whole">
                      <Subject id={subject} />
                    </td>
                    <td>{actor === "reprise" ? "Reprise" : personName(actor)}</td>
                    <td className="muted">
                      <Time at={at} as={dayAndTime} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
            <More pages={entries} />
          </>
        )
      }
    </Loaded>
  );
}
