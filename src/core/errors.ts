/** Something a person can fix. Its message names the cause and the fix, and is shown without a stack trace. */
export class UserError extends Error {
  override name = "UserError";
}

export class NotFound extends UserError {
  override name = "NotFound";
}

export class Forbidden extends UserError {
  override name = "Forbidden";
}

/** A write that named a revision or version which is no longer the current one. */
export class Conflict extends UserError {
  override name = "Conflict";

  constructor(
    message: string,
    readonly expected: number,
    readonly actual: number,
  ) {
    super(message);
  }
}

/** Surely had no effect, and may work later. */
export class Transient extends Error {
  override name = "Transient";

  constructor(
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** May or may not have had its effect, so it is never repeated without a look-up or a person's word. */
export class Uncertain extends Error {
  override name = "Uncertain";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
