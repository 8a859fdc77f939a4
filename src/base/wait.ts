import { setTimeout as sleep } from "node:timers/promises";

export type TimeoutOptions = { seconds: number; signal?: AbortSignal };

/** Polls `condition`. Returns false on timeout, and throws if `signal` aborts. */
export async function waitUntil(
  condition: () => Promise<boolean>,
  { seconds, signal }: TimeoutOptions,
  pollMs = 25,
): Promise<boolean> {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline;) {
    if (await condition()) return true;
    await sleep(pollMs, undefined, { signal });
  }
  return false;
}
