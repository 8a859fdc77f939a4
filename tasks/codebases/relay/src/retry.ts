import type { HookResponse, Outcome, Policy } from "./types.ts";

const MAX_DELAY_MS = 5 * 60 * 1000;

export function classify({ status, headers }: HookResponse): Outcome {
  if (status >= 200 && status < 300) return { kind: "accepted" };
  const reason = `HTTP ${status}`;
  if (status !== 408 && status !== 429 && status < 500) return { kind: "refused", reason };

  const seconds = headers?.["retry-after"] ?? "";
  const retryAfterMs = /^\d+$/.test(seconds) ? Number(seconds) * 1000 : undefined;
  return { kind: "unavailable", reason, retryAfterMs };
}

/** How long to wait after attempt number `attempts`, or undefined to give up. */
export function retryDelay(outcome: Outcome, attempts: number, policy: Policy): number | undefined {
  if (outcome.kind !== "unavailable" || attempts > policy.retries) return undefined;
  const backoff = policy.backoffMs * 2 ** (attempts - 1);
  return Math.min(outcome.retryAfterMs ?? backoff, MAX_DELAY_MS);
}
