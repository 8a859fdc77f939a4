/** Bad usage, configuration or input. Its message names the cause and the next step. */
export class UsageError extends Error {}

/** We or the server failed on one item. It is left out of the score, and `--resume` retries it. */
export class ItemError extends Error {
  constructor(
    readonly reason: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The item cannot run on this machine or server. */
export class ItemSkipped extends ItemError {}

/** A fault that every remaining item would meet as well, so the run stops, resumable. */
export class RunHalted extends ItemError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
