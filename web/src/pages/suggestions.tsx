import { Check, Hand, Lightbulb, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Output } from "../api.ts";
import { useApi } from "../data.ts";
import { Outside, Time } from "../parts/message.tsx";
import { Person, Target } from "../parts/names.tsx";
import { Page } from "../parts/page.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Badge, type Look } from "../parts/status.tsx";
import { dayAndTime, inWords } from "../words.ts";

type Suggestion = Output<"GET /suggestions">[number];

const STATES: Record<Suggestion["state"], Look> = {
  open: ["Offered", "busy", Hand],
  accepted: ["Scheduled", "good", Check],
  declined: ["Declined", "plain", X],
};

function Card({ suggestion }: { suggestion: Suggestion }): ReactNode {
  const { request, state, cadence, when, evidence, channel, at } = suggestion;
  const people = [...new Set(evidence.map(({ person }) => person))];
  return (
    <article className="card padded stack tight">
      <div className="row apart">
        <h2>“{request}”</h2>
        <Badge look={STATES[state]} />
      </div>
      <p>
        Asked {evidence.length} times{cadence === "sitting" && " in one sitting"} in <Target id={channel} />, by{" "}
        {people.map((person, place) => (
          <span key={person}>
            {place > 0 && ", "}
            <Person id={person} />
          </span>
        ))}
        .
        {when && (
          <>
            {" "}
            Reprise offered to do it <strong>{inWords(when)}</strong>.
          </>
        )}
      </p>
      <ol className="evidence" aria-label="Evidence">
        {evidence.map((ask) => (
          <li key={ask.at + ask.person}>
            {ask.link ? <Outside href={ask.link} label={dayAndTime(ask.at)} /> : <Time at={ask.at} as={dayAndTime} />}
          </li>
        ))}
      </ol>
      <small>
        Offered <Time at={at} />.{" "}
        {state === "open" &&
          (channel === "web:chat" ? <Link href="/chat">Answer in the chat</Link> : "It is answered in its thread.")}
      </small>
    </article>
  );
}

export function SuggestionsPage(): ReactNode {
  return (
    <Page
      title="Suggestions"
      className="narrow"
      lead="What people keep asking for. Other people's DMs and private channels stay out of this list."
    >
      <Loaded query={useApi("GET /suggestions", {})}>
        {(suggestions) => (
          <div className="stack tight">
            {suggestions.length === 0 && (
              <Empty icon={Lightbulb} title="No habits noticed yet">
                <p>
                  When someone asks for the same thing a third time, Reprise offers to schedule it, and the evidence
                  appears here.
                </p>
                <Link className="button" href="/chat">
                  Try it in the chat
                </Link>
              </Empty>
            )}
            {suggestions.map((suggestion) => (
              <Card key={suggestion.id} suggestion={suggestion} />
            ))}
          </div>
        )}
      </Loaded>
    </Page>
  );
}
