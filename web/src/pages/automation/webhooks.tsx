import { Eye, EyeOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApi } from "../../data.ts";
import { Button } from "../../parts/button.tsx";
import { Section } from "../../parts/page.tsx";
import { Value } from "../../parts/value.tsx";

/** What the other end of its webhooks has to be told. The secrets stay off a shared screen until they are asked for. */
export function Webhooks({ id }: { id: string }): ReactNode {
  const { webhook, signingSecret } = useApi("GET /automations/{id}/secrets", { id }).data ?? {};
  const [shown, setShown] = useState(false);
  if (!webhook && !signingSecret) return null;
  const veiled = (secret: string): string => (shown ? secret : "•".repeat(24));
  const toggle = (
    <Button look="quiet" icon={shown ? EyeOff : Eye} onClick={() => setShown(!shown)}>
      {shown ? "Hide secrets" : "Show secrets"}
    </Button>
  );
  return (
    <Section title="Webhooks" aside={toggle}>
      <div className="card padded stack tight">
        {webhook && <Value className="whole-value" name="POST to" text={webhook.url} />}
        {webhook && <Value className="whole-value" name="Sign each request with" text={veiled(webhook.secret)} />}
        {signingSecret && (
          <Value className="whole-value" name="Its deliveries are signed with" text={veiled(signingSecret)} />
        )}
      </div>
    </Section>
  );
}
