import * as fc from "fast-check";
import { expect, test } from "vitest";
import { balancedEstimate, estimate, median, wilson } from "./estimate.ts";

// From SciPy: binomtest(k, n).proportion_ci(method="wilson").
test.each([
  [7, 12, 0.319511, 0.80674],
  [0, 12, 0, 0.242494],
  [12, 12, 0.757506, 1],
  [82, 90, 0.834295, 0.95427],
])("Wilson's interval for %i of %i", (successes, n, low, high) => {
  expect(wilson(successes / n, n)).toEqual([expect.closeTo(low, 5), expect.closeTo(high, 5)]);
});

const scores = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 1 });

test("an interval holds its score, stays within 0 and 1, and narrows with more items", async () => {
  await fc.assert(
    fc.property(scores, (values) => {
      const {
        score,
        interval: [low, high],
        headroom,
        n,
      } = estimate(values);
      expect([0, low, score, high, 1]).toEqual([0, low, score, high, 1].toSorted((a, b) => a - b));
      expect(headroom).toBeCloseTo((1 - score) * n, 9);
      const doubled = estimate([...values, ...values]).interval;
      expect(doubled[1] - doubled[0]).toBeLessThan(high - low);
    }),
  );
});

test("groups weigh the same in a balanced estimate, and unequal ones widen it", () => {
  const { score, interval } = balancedEstimate([[1, 1], Array(18).fill(0)]);
  expect(score).toBe(0.5);
  expect(interval[0]).toBeLessThan(wilson(0.5, 20)[0]);
  expect(
    balancedEstimate([
      [1, 0],
      [1, 1],
    ]),
  ).toEqual(estimate([1, 0, 1, 1]));
});

test("the median", () => {
  expect([[], [3], [10, 9, 1], [4, 1, 2, 30]].map(median)).toEqual([undefined, 3, 9, 3]);
});
