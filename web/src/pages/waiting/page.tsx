import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "../../data.ts";
import { Page } from "../../parts/page.tsx";
import { Empty, Loaded, More } from "../../parts/states.tsx";
import { useJustMoved } from "../../settled.ts";
import { type Checkpoint, OpenCheckpoint } from "./checkpoint.tsx";
import { type Delivery, UnknownDelivery } from "./delivery.tsx";

interface CardsProps {
  asking: Checkpoint[];
  doubted: Delivery[];
  /** Goes between the two kinds. */
  children: ReactNode;
}

function Cards({ asking, doubted, children }: CardsProps): ReactNode {
  const held = useJustMoved([...asking, ...doubted]);
  if (asking.length + doubted.length === 0) {
    return (
      <Empty icon={Inbox} title="Nothing is waiting">
        <p>Approvals, questions and deliveries that could not be confirmed appear here.</p>
      </Empty>
    );
  }
  return (
    <>
      {asking.map((checkpoint) => (
        <OpenCheckpoint key={checkpoint.id} held={held} checkpoint={checkpoint} />
      ))}
      {children}
      {doubted.map((delivery) => (
        <UnknownDelivery key={delivery.id} held={held} delivery={delivery} />
      ))}
    </>
  );
}

export function WaitingPage(): ReactNode {
  const checkpoints = usePages("GET /checkpoints", { limit: 20 });
  const deliveries = usePages("GET /deliveries/unknown", { limit: 20 });
  const both = {
    data: checkpoints.data && deliveries.data && { asking: checkpoints.data, doubted: deliveries.data },
    error: checkpoints.error ?? deliveries.error,
    refetch: () => Promise.all([checkpoints.refetch(), deliveries.refetch()]),
  };
  return (
    <Page title="Waiting for you" className="narrow" lead="An answer here also updates the card in chat.">
      <Loaded query={both}>
        {(lists) => (
          <div className="stack">
            <Cards {...lists}>
              <More pages={checkpoints} />
            </Cards>
            <More pages={deliveries} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
