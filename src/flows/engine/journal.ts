import { Forbidden, messageOf, NotFound, Transient, UserError } from "../../core/errors.ts";
import { redact } from "../../core/secrets.ts";
import { shorten } from "../../core/text.ts";
import { outputOf } from "../../store/blobs.ts";
import type { Db, StepRow } from "../../store/tables.ts";

const LONGEST_INPUT = 4000;
const LONGEST_ERROR = 2000;

const ERROR_CLASSES: Record<string, new (message: string) => Error> = { Forbidden, NotFound, Transient, UserError };

function serialise(value: unknown): string | null {
  return value === undefined ? null : redact(JSON.stringify(value));
}

/** The error that a failed step threw, as every pass sees it. */
function revive(step: StepRow): Error {
  const { name, message, ...fields } = JSON.parse(step.error ?? "{}") as { name: string; message: string };
  return Object.assign(new (ERROR_CLASSES[name] ?? Error)(message), { name, ...fields });
}

/** What a flow has done so far, by step key. */
export class Journal {
  private readonly unsaved = new Map<string, StepRow>();

  private constructor(
    private readonly flowId: string,
    private readonly steps: Map<string, StepRow>,
  ) {}

  static empty(flowId: string): Journal {
    return new Journal(flowId, new Map());
  }

  static async load(db: Db, flowId: string): Promise<Journal> {
    const steps = await db.selectFrom("steps").selectAll().where("flow_id", "=", flowId).execute();
    for (const step of steps) step.output = await outputOf(db, step);
    return new Journal(flowId, new Map(steps.map((step) => [step.key, step])));
  }

  get size(): number {
    return this.steps.size;
  }

  get(key: string): StepRow | undefined {
    return this.steps.get(key);
  }

  /** A step that has begun. It is not part of the journal until it is passed to `record`. */
  begin(key: string, label: string, now: number, input?: unknown): StepRow {
    const shown = serialise(input);
    return {
      flow_id: this.flowId,
      key,
      position: this.steps.size,
      label: shorten(redact(label), LONGEST_INPUT),
      status: "running",
      input: shown !== null && shown.length > LONGEST_INPUT ? JSON.stringify(shorten(shown, LONGEST_INPUT)) : shown,
      output: null,
      output_hash: null,
      error: null,
      started_at: now,
      ended_at: null,
    };
  }

  /** Goes to the store with the flow's next transition. */
  record(step: StepRow): StepRow {
    this.unsaved.set(step.key, step);
    return this.remember(step);
  }

  /** For a step that is in the store already. */
  remember(step: StepRow): StepRow {
    this.steps.set(step.key, step);
    return step;
  }

  pending(): StepRow[] {
    return [...this.unsaved.values()];
  }

  markSaved(steps: StepRow[]): void {
    for (const step of steps) if (this.unsaved.get(step.key) === step) this.unsaved.delete(step.key);
  }
}

export function finished(step: StepRow, value: unknown, now: number): StepRow {
  return { ...step, status: "done", output: serialise(value), ended_at: now };
}

export function failed(step: StepRow, error: unknown, now: number, status: "failed" | "unknown" = "failed"): StepRow {
  const known = Object.entries(ERROR_CLASSES).find(([, errorClass]) => error instanceof errorClass)?.[0];
  const name = known ?? (error instanceof Error ? error.name : "Error");
  const retryAfterMs = error instanceof Transient ? error.retryAfterMs : undefined;
  const message = shorten(redact(messageOf(error)), LONGEST_ERROR);
  return { ...step, status, error: JSON.stringify({ name, message, retryAfterMs }), ended_at: now };
}

/** Even the first pass reads its result back from the record, so that every pass sees exactly the same. */
export function resultOf<T>(step: StepRow): T {
  if (step.status === "failed") throw revive(step);
  return (step.output === null ? undefined : JSON.parse(step.output)) as T;
}

export function errorMessageOf(step: StepRow): string | null {
  return step.error === null ? null : revive(step).message;
}
