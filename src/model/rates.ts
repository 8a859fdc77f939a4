import { median } from "../stats/estimate.ts";
import type { Usage } from "./chat.ts";

/** The chat template's prefix is always cached, and rarely exceeds this fraction of a prompt. */
const MAX_TEMPLATE_FRACTION = 0.2;
/** The minimum number of uncached tokens for timing a partly cached prompt. */
const MIN_TIMED_TOKENS = 256;
/** Generating this many tokens adds little to the time to first token, even if the server buffers the reply. */
export const SHORT_REPLY_TOKENS = 8;

export function computeMedianOfDefined(values: (number | undefined)[]): number | undefined {
  return median(values.filter((value) => value !== undefined));
}

export function computeTokensPerSecond(
  tokens: number | undefined,
  milliseconds: number | undefined,
): number | undefined {
  return tokens && milliseconds ? (1000 * tokens) / milliseconds : undefined;
}

export function exceedsCachedFraction(
  { promptTokens = 0, cachedTokens = 0 }: Usage,
  fraction = MAX_TEMPLATE_FRACTION,
): boolean {
  return cachedTokens > fraction * promptTokens;
}

function hasTooFewUncachedTokens(usage: Usage): boolean {
  const { promptTokens = 0, cachedTokens = 0 } = usage;
  return exceedsCachedFraction(usage) && promptTokens - cachedTokens < MIN_TIMED_TOKENS;
}

/** Uses the server's prefill time, or else the time to first token. Undefined for a cached prompt. */
export function computePrefillRate(usage: Usage): number | undefined {
  const { promptTokens, cachedTokens = 0, completionTokens = Infinity, generationMs, prefillMs } = usage;
  if (!promptTokens || hasTooFewUncachedTokens(usage)) return undefined;
  const isFirstTokenTimePrefill = generationMs !== undefined || completionTokens <= SHORT_REPLY_TOKENS;
  return computeTokensPerSecond(
    promptTokens - cachedTokens,
    prefillMs ?? (isFirstTokenTimePrefill ? usage.firstTokenMs : undefined),
  );
}

/** Explains why none of `usages` has a prefill rate. `advice` says how to avoid the cache. */
export function explainMissingPrefillRate(usages: Usage[], advice: string): string {
  const counted = usages.filter(({ promptTokens }) => promptTokens);
  if (counted.length === 0) return "the server counts no prompt tokens";
  return counted.every(hasTooFewUncachedTokens)
    ? `all but fewer than ${MIN_TIMED_TOKENS} of the prompt's tokens came from the cache. ${advice}`
    : "the server does not time it, and the wait for the first token could not be told from generation";
}

export function computeGenerationRate({ completionTokens = 0, generationMs }: Usage): number | undefined {
  return completionTokens > 1 ? computeTokensPerSecond(completionTokens, generationMs) : undefined;
}

export const CLIENT_CLOCK = "bench's clock";

export function describeTimingSource(usages: Usage[]): string {
  const timed = usages.filter(({ isServerTimed, prefillMs }) => isServerTimed || prefillMs);
  if (timed.length === 0) return CLIENT_CLOCK;
  return timed.length === usages.length ? "the server" : `the server and ${CLIENT_CLOCK}`;
}
