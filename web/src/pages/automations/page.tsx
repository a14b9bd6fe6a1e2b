import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useApi } from "../../data.ts";
import { Page, useView } from "../../parts/page.tsx";
import { Notice } from "../../parts/states.tsx";
import { useSettled } from "../../settled.ts";
import { plural } from "../../words.ts";
import { AutomationList } from "./list.tsx";
import { Week } from "./week.tsx";

export function AutomationsPage(): ReactNode {
  const [view, switcher] = useView({ list: "List", week: "Week" });
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim());
  const { automations = 0, paused = false } = useApi("GET /counts", {}).data ?? {};
  const create = (
    <Link className="button primary" href="/automations/new">
      <Plus />
      New automation
    </Link>
  );
  return (
    <Page title="Automations" lead={automations > 0 ? plural(automations, "automation") : "None yet"} actions={create}>
      {paused && (
        <Notice tone="wary">
          <p>
            The scheduler is paused, so nothing will fire. <code>reprise unpause</code> starts it again.
          </p>
        </Notice>
      )}
      <div className="stack">
        {automations > 0 && (
          <div className="row apart">
            {switcher}
            {view === "list" && (
              <input
                className="search"
                type="search"
                aria-label="Find by name"
                placeholder="Find by name"
                value={typed}
                onChange={(event) => setTyped(event.target.value)}
              />
            )}
          </div>
        )}
        {view === "list" ? <AutomationList search={search} /> : <Week />}
      </div>
    </Page>
  );
}
