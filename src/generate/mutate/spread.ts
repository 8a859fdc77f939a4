import { sha256 } from "../../base/hash.ts";
import { sum } from "../../stats/estimate.ts";
import type { Mutation } from "./mutations.ts";

/** What a kept and a dropped mutation add to the cost of trying another like it. */
const AXES: { keyOf(mutation: Mutation): string; kept: number; dropped: number }[] = [
  { keyOf: ({ kind }) => kind, kept: 1, dropped: 0.1 },
  { keyOf: ({ path }) => `file ${path}`, kept: 1, dropped: 0.25 },
  // Tests that miss one bug in a function may not reach that function at all.
  { keyOf: ({ path, functionLine }) => `${functionLine} ${path}`, kept: 3, dropped: 1 },
];

/**
 * In an order that depends on the seed and on what has been kept, so that the kept ones cover kinds, files and
 * functions evenly. `wasKept` is asked about each once the next is wanted. No line is used twice.
 */
export function* spread(mutations: Mutation[], seed: number, wasKept: (mutation: Mutation) => boolean) {
  let waiting = mutations
    .map((mutation) => ({
      mutation,
      rank: sha256(`${seed} ${mutation.path} ${mutation.start} ${mutation.end} ${mutation.text}`),
      keys: AXES.map(({ keyOf }) => keyOf(mutation)),
    }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const costs = new Map<string, number>();
  const costOf = ({ keys }: { keys: string[] }) => sum(keys.map((key) => costs.get(key) ?? 0));
  while (waiting.length > 0) {
    const next = waiting.reduce((best, each) => (costOf(each) < costOf(best) ? each : best)).mutation;
    yield next;
    const isKept = wasKept(next);
    for (const { keyOf, kept, dropped } of AXES)
      costs.set(keyOf(next), (costs.get(keyOf(next)) ?? 0) + (isKept ? kept : dropped));
    waiting = waiting.filter(
      ({ mutation }) =>
        mutation !== next && !(isKept && mutation.path === next.path && mutation.line === next.line),
    );
  }
}
