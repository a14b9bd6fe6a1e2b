import { FlaskConical, Pause, Pencil, Play, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { useAction } from "../../data.ts";
import { Button } from "../../parts/button.tsx";
import { Confirm } from "../../parts/confirm.tsx";
import { Field } from "../../parts/form.tsx";
import { Problem } from "../../parts/states.tsx";
import type { Automation } from "../../parts/status.tsx";

interface DialogProps {
  automation: Automation;
  onClose(): void;
}

function PauseDialog({ automation: { id, name }, onClose }: DialogProps): ReactNode {
  const [until, setUntil] = useState("");
  const pause = useAction("POST /automations/{id}/pause", onClose);
  return (
    <Confirm
      title={`Pause “${name}”?`}
      verb="Pause"
      action={pause}
      onConfirm={() => pause.mutate({ id, until })}
      onClose={onClose}
    >
      <Field label="Until (optional)" hint="Left empty, it stays paused until you resume it.">
        {(control) => (
          <input
            {...control}
            placeholder="next Monday"
            value={until}
            onChange={(event) => setUntil(event.target.value)}
          />
        )}
      </Field>
    </Confirm>
  );
}

function DeleteDialog({ automation: { id, name }, onClose }: DialogProps): ReactNode {
  const [, navigate] = useLocation();
  const remove = useAction("DELETE /automations/{id}", () => navigate("/automations"));
  return (
    <Confirm
      title={`Delete “${name}”?`}
      verb="Delete"
      look="danger"
      action={remove}
      onConfirm={() => remove.mutate({ id })}
      onClose={onClose}
    >
      <p>It will never run again, and any run in progress is cancelled. Its past runs are kept.</p>
    </Confirm>
  );
}

export function Actions({ automation }: { automation: Automation }): ReactNode {
  const { id, state } = automation;
  const [, navigate] = useLocation();
  const [asking, setAsking] = useState<"pause" | "delete" | null>(null);
  const test = useAction("POST /automations/{id}/test", ({ flowId }) => navigate(`/runs/${flowId}`));
  const resume = useAction("POST /automations/{id}/resume");
  const close = (): void => setAsking(null);
  const stopped = state === "paused" || state === "disabled";
  if (state === "removed") return null;
  return (
    <>
      <Button look="primary" icon={FlaskConical} busy={test.isPending} onClick={() => test.mutate({ id })}>
        Test run
      </Button>
      <Link className="button" href={`/automations/${id}/edit`}>
        <Pencil />
        Edit
      </Link>
      {state !== "finished" && (
        <Button
          icon={stopped ? Play : Pause}
          busy={resume.isPending}
          onClick={() => (stopped ? resume.mutate({ id }) : setAsking("pause"))}
        >
          {stopped ? "Resume" : "Pause"}
        </Button>
      )}
      <Button look="danger" icon={Trash2} aria-label="Delete" title="Delete" onClick={() => setAsking("delete")} />
      <Problem error={test.error ?? resume.error} />
      {asking === "pause" && <PauseDialog automation={automation} onClose={close} />}
      {asking === "delete" && <DeleteDialog automation={automation} onClose={close} />}
    </>
  );
}
