import * as fc from "fast-check";
import { expect, test } from "vitest";
import { simulateSweep } from "../../benchmarks/simulate-sweep.ts";
import { balancingWeights, bestFirst, evidenceBehind, isBehind, type Mark } from "./race.ts";

const times = (count: number, mark: Mark): Mark[] => Array(count).fill(mark);

test.each([0, 0.5])(
  "of 12 models from 0.2 to 0.8 over 200 items, the best is kept for half the requests (shared difficulty %s)",
  (sharedDifficulty) => {
    const { bestDropped, requests } = simulateSweep({ trials: 500, sharedDifficulty });
    expect(bestDropped).toBeLessThanOrEqual(0.01);
    expect(requests).toBeLessThanOrEqual(0.5);
  },
);

test("one of two equal models is dropped within the stated risk", () => {
  const { bestDropped } = simulateSweep({ skills: [0.5, 0.5], items: 100, trials: 2000 });
  expect(bestDropped).toBeGreaterThan(0);
  expect(bestDropped).toBeLessThanOrEqual(0.05);
});

test("more contenders and more races each ask for more evidence", () => {
  const lossesToDrop = (contenders: number, races: number) =>
    times(30, 0).findIndex((_, n) => isBehind(times(n, 0), [times(30, 1)], { contenders, races }));
  expect([lossesToDrop(2, 1), lossesToDrop(12, 1), lossesToDrop(12, 3)]).toEqual([8, 14, 17]);
});

test("an error on either side never makes a contender look further behind than a score would", async () => {
  const marks = fc.array(fc.tuple(fc.double({ min: 0, max: 1, noNaN: true }), fc.boolean()), {
    maxLength: 30,
  });
  const scores = (list: [number, boolean][]) => list.map(([score]) => score);
  const withErrors = (list: [number, boolean][]) =>
    list.map(([score, fails]): Mark => (fails ? "error" : score));
  await fc.assert(
    fc.property(marks, marks, (own, rival) => {
      const known = evidenceBehind(scores(own), scores(rival));
      expect(evidenceBehind(withErrors(own), withErrors(rival))).toBeLessThanOrEqual(known * (1 + 1e-9));
    }),
    { seed: 1 },
  );
});

test("skips, and items that only one has reached, count for nothing", () => {
  expect(evidenceBehind(["skipped", 0, 0, 0], [1, "skipped", 1])).toBeCloseTo(1.5);
});

test("a model that leads on a balanced score is not dropped for losing the large group", () => {
  const groups = [...Array(40).fill("large"), ...Array(4).fill("small"), ...Array(4).fill("tiny")];
  const own = [...times(40, 0), ...times(8, 1)];
  const rival = [...times(40, 1), ...times(8, 0)];
  const field = { contenders: 2, races: 1 };
  expect(isBehind(own, [rival], field)).toBe(true);
  expect(isBehind(own, [rival], { ...field, weights: balancingWeights(groups) })).toBe(false);
});

test("the order comes from the heats alone", () => {
  const marks: Record<string, Mark[]> = {
    a: [...times(20, 0), ...times(80, 1)],
    b: ["error", 1],
    c: [],
    d: [0.5],
  };
  expect(bestFirst(Object.keys(marks), (name) => [marks[name] ?? []])).toEqual(["b", "d", "a", "c"]);
});
