import type { Attempt } from "./records.ts";

/** What one attempt cost. A count that the server left out of any reply is unknown for the whole. */
export type Cost = {
  seconds: number;
  turns: number;
  promptTokens?: number;
  completionTokens?: number;
  /** Over the replies whose generation time is known. */
  timedTokens: number;
  timedMs: number;
  firstTokenMs: number[];
};

export function sumIfKnown(values: (number | undefined)[]): number | undefined {
  if (values.length === 0 || values.includes(undefined)) return undefined;
  return values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
}

export function costOf({ seconds, transcript }: Pick<Attempt, "seconds" | "transcript">): Cost {
  const replies = transcript.filter((turn) => turn.role === "assistant");
  // A reply that was refused or cut has no count, and that does not make the others unknown.
  const counted = replies.filter(
    ({ finish, usage }) => finish === "stop" || usage.completionTokens !== undefined,
  );
  const timed = replies.filter(({ usage }) => usage.generationMs && usage.completionTokens);
  return {
    seconds,
    turns: replies.length,
    promptTokens: sumIfKnown(counted.map(({ usage }) => usage.promptTokens)),
    completionTokens: sumIfKnown(counted.map(({ usage }) => usage.completionTokens)),
    timedTokens: sumIfKnown(timed.map(({ usage }) => usage.completionTokens)) ?? 0,
    timedMs: sumIfKnown(timed.map(({ usage }) => usage.generationMs)) ?? 0,
    firstTokenMs: replies.flatMap(({ usage }) => usage.firstTokenMs ?? []),
  };
}

export function tokensPerSecond(costs: Cost[]): number | undefined {
  const milliseconds = sumIfKnown(costs.map(({ timedMs }) => timedMs));
  return milliseconds
    ? (1000 * (sumIfKnown(costs.map(({ timedTokens }) => timedTokens)) ?? 0)) / milliseconds
    : undefined;
}
