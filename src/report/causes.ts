import { groupBy } from "../base/group-by.ts";
import type { Summary } from "../run/summary.ts";

/** Causes whose names do not speak for themselves. */
const WORDS = new Map(
  Object.entries({
    max_turns: "ran out of turns",
    max_tokens: "hit the token cap",
    context_overflow: "outgrew the context",
    timeout: "ran out of time",
    runaway: "looped",
    resource_limit: "hit a sandbox limit",
    empty: "said nothing",
    wrong: "wrong answer",
    unreadable: "no readable answer",
    unparseable: "malformed tool call",
  }),
);

export function causeInWords(cause = "fell short"): string {
  return WORDS.get(cause) ?? cause.replace(/^gate:(.*)/s, "failed the $1 gate").replaceAll("_", " ");
}

export type Tally = { words: string; count: number };

/** The commonest first. */
export function tally(words: string[]): Tally[] {
  return groupBy(words, (each) => each)
    .map(([words, { length }]) => ({ words, count: length }))
    .sort((a, b) => b.count - a.count);
}

/** Why the model fell short, attempt by attempt. Errors and skips are not the model's doing. */
export function failuresOf({ items }: Summary): string[] {
  return items.flatMap((item) =>
    item.status === "scored" && item.score < 1 ? causeInWords(item.cause) : [],
  );
}

export function unscoredOf({ items, notRun }: Summary): string[] {
  const unscored = items.flatMap(({ status, cause }) => (status === "scored" ? [] : `${status} (${cause})`));
  return [...unscored, ...Array<string>(notRun).fill("not run")];
}

export const tallyInWords = ({ words, count }: Tally) => `${words}: ${count}`;
