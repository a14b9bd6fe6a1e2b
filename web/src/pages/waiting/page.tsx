import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "../../data.ts";
import { Page } from "../../parts/page.tsx";
import { Empty, Loaded, More } from "../../parts/states.tsx";
import { useJustMoved } from "../../settled.ts";
import { OpenCheckpoint } from "./checkpoint.tsx";
import { UnknownDelivery } from "./delivery.tsx";

export function WaitingPage(): ReactNode {
  const checkpoints = usePages("GET /checkpoints", { limit: 20 });
  const deliveries = usePages("GET /deliveries/unknown", { limit: 20 });
  const both = {
    data: checkpoints.data && deliveries.data && { asking: checkpoints.data, doubted: deliveries.data },
    error: checkpoints.error ?? deliveries.error,
    refetch: () => Promise.all([checkpoints.refetch(), deliveries.refetch()]),
  };
  const held = useJustMoved(both.data ? [...both.data.asking, ...both.data.doubted] : []);
  return (
    <Page title="Waiting for you" className="narrow" lead="An answer here also updates the card in chat.">
      <Loaded query={both}>
        {({ asking, doubted }) => (
          <div className="stack">
            {asking.length + doubted.length === 0 && (
              <Empty icon={Inbox} title="Nothing is waiting">
                <p>Approvals, questions and deliveries that could not be confirmed appear here.</p>
              </Empty>
            )}
            {asking.map((checkpoint) => (
              <OpenCheckpoint key={checkpoint.id} held={held} checkpoint={checkpoint} />
            ))}
            <More pages={checkpoints} />
            {doubted.map((delivery) => (
              <UnknownDelivery key={delivery.id} held={held} delivery={delivery} />
            ))}
            <More pages={deliveries} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
