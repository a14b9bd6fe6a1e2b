import { CircleHelp } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { type Item, useAction } from "../../data.ts";
import { Button } from "../../parts/button.tsx";
import { MessageText, Time } from "../../parts/message.tsx";
import { Target } from "../../parts/names.tsx";
import { Problem } from "../../parts/states.tsx";

export type Delivery = Item<"GET /deliveries/unknown">;

export function UnknownDelivery({ delivery, held }: { delivery: Delivery; held: boolean }): ReactNode {
  const { id, revision, flowId, target, reason, content, createdAt } = delivery;
  const settle = useAction("POST /deliveries/{id}");
  return (
    <article className="card padded stack">
      <div className="asking">
        <CircleHelp />
        <h2>
          Did this reach <Target id={target} />?
        </h2>
        <small>
          <Link href={`/runs/${flowId}`}>A run</Link> sent it <Time at={createdAt} />. {reason} Have a look there, then
          choose.
        </small>
      </div>
      <div className="payload">
        <MessageText message={content} />
      </div>
      <div className="row">
        <Button busy={held || settle.isPending} onClick={() => settle.mutate({ id, revision, choice: "again" })}>
          Run again
        </Button>
        <Button busy={held || settle.isPending} onClick={() => settle.mutate({ id, revision, choice: "skip" })}>
          Skip
        </Button>
      </div>
      <Problem error={settle.error} />
    </article>
  );
}
