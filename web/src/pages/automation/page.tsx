import type { ReactNode } from "react";
import { useHistoryState } from "wouter/use-browser-location";
import type { Output } from "../../api.ts";
import { useApi } from "../../data.ts";
import { Person, Target } from "../../parts/names.tsx";
import { NextRuns } from "../../parts/next-runs.tsx";
import { Facts, Page, Section, useView } from "../../parts/page.tsx";
import { Loaded, Notice } from "../../parts/states.tsx";
import { AUTOMATION, type Automation, Badge } from "../../parts/status.tsx";
import { capitalised, dayAndTime, duration, plural, shorten } from "../../words.ts";
import { MISSED, OVERLAP } from "../editor/fields.tsx";
import { RunTable } from "../runs.tsx";
import { Actions } from "./actions.tsx";
import { Versions } from "./versions.tsx";
import { Webhooks } from "./webhooks.tsx";
import { Why } from "./why.tsx";

type Detail = Output<"GET /automations/{id}">;

function StateNotice({
  automation: { state, disabledReason, pausedUntil, failures },
}: {
  automation: Automation;
}): ReactNode {
  if (disabledReason) return <Notice tone="wary">{disabledReason}</Notice>;
  if (pausedUntil)
    return <Notice tone="plain">Paused until {dayAndTime(pausedUntil)}, when it goes on by itself.</Notice>;
  return (
    state === "failing" && failures > 1 && <Notice tone="wary">{plural(failures, "run")} in a row have failed.</Notice>
  );
}

function Details({ automation, work }: Omit<Detail, "upcoming">): ReactNode {
  const { task, to, owner, version, policy, trigger, id } = automation;
  const args = work.args?.filter(({ value }) => value) ?? [];
  const facts = {
    Does: capitalised(task),
    Arguments:
      args.length > 0 && args.map(({ name, value }) => <p key={name}>{`${name}: ${shorten(value ?? "", 200)}`}</p>),
    "Delivers to": <Target id={to} />,
    Delivers: policy.onlyChanged && "Only a changed result",
    Owner: <Person id={owner} you="You" />,
    "If missed": trigger.kind === "schedule" && MISSED[policy.missed],
    "If busy": OVERLAP[policy.overlap],
    "Time limit": duration(policy.budgetMs),
    Version: version,
    Id: <code>{id}</code>,
  };
  return (
    <div className="card padded">
      <Facts of={facts} />
    </div>
  );
}

function Overview({ automation, work, upcoming }: Detail): ReactNode {
  const { id, name, when, state, description, trigger } = automation;
  const [view, switcher] = useView({ runs: "Runs", versions: "Versions", why: "Missing a run?" });
  const warnings = useHistoryState<{ warnings?: string[] } | null>()?.warnings ?? [];
  return (
    <Page
      title={name}
      badge={<Badge look={AUTOMATION[state]} />}
      lead={capitalised(when)}
      back={{ href: "/automations", label: "Automations" }}
      actions={<Actions automation={automation} />}
    >
      {description && <p>{description}</p>}
      <StateNotice automation={automation} />
      {warnings.map((warning) => (
        <Notice key={warning} tone="wary">
          {warning}
        </Notice>
      ))}
      <div className="columns">
        <div className="stack tight">
          {switcher}
          {view === "runs" && <RunTable automation={id} />}
          {view === "versions" && <Versions id={id} />}
          {view === "why" && <Why id={id} />}
        </div>
        <div className="stack loose">
          {upcoming.length > 0 && (
            <Section title="Coming up">
              <div className="card padded">
                <NextRuns times={upcoming} tz={trigger.schedule?.tz} />
              </div>
            </Section>
          )}
          <Webhooks id={id} />
          <Section title="Details">
            <Details automation={automation} work={work} />
          </Section>
        </div>
      </div>
    </Page>
  );
}

export function AutomationPage({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useApi("GET /automations/{id}", { id })} asPage>
      {(loaded) => <Overview {...loaded} />}
    </Loaded>
  );
}
