import { ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { usePages } from "../../data.ts";
import { Time } from "../../parts/message.tsx";
import { Person } from "../../parts/names.tsx";
import { Empty, Loaded, More } from "../../parts/states.tsx";
import { capitalised, dayAndTime, shorten } from "../../words.ts";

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

function Entries({ event }: { event: string }): ReactNode {
  const entries = usePages("GET /audit", { event: event || undefined, limit: 50 });
  return (
    <Loaded query={entries}>
      {(items) =>
        items.length === 0 ? (
          <Empty icon={ScrollText} title="No such events yet" />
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
                    <td>
                      <Person id={actor} you="You" />
                    </td>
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

export function AuditLog(): ReactNode {
  const [event, setEvent] = useState("");
  return (
    <>
      <select
        className="search"
        aria-label="Which events"
        value={event}
        onChange={({ target }) => setEvent(target.value)}
      >
        <option value="">Every event</option>
        <option value="automation">Automations</option>
        <option value="checkpoint">Approvals and answers</option>
        <option value="flow">Runs</option>
        <option value="delivery">Deliveries</option>
      </select>
      <Entries event={event} />
    </>
  );
}
