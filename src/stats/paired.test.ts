import * as fc from "fast-check";
import { expect, test } from "vitest";
import { changeInPassRate, meanWithInterval, ratioOfTotals, tQuantile } from "./paired.ts";

// From SciPy: t.ppf(0.975, degrees).
test.each([
  [1, 12.7062],
  [4, 2.7764],
  [5, 2.5706],
  [19, 2.093],
  [200, 1.9719],
])("t with %i degrees of freedom", (degrees, value) => {
  expect(tQuantile(degrees)).toBeCloseTo(value, 3);
});

test("a mean's interval, and none for one value", () => {
  expect(meanWithInterval([1, 2, 6]).interval).toEqual([
    expect.closeTo(-3.5724, 3),
    expect.closeTo(9.5724, 3),
  ]);
  expect(meanWithInterval([5])).toEqual({ value: 5, interval: null });
});

test("no change in 8 items does not rule one out", () => {
  expect(changeInPassRate(Array(8).fill(0))).toEqual({
    value: 0,
    interval: [expect.closeTo(-0.2772, 3), expect.closeTo(0.2772, 3)],
  });
});

test("swapping the arms inverts a ratio and negates a change", async () => {
  const time = fc.integer({ min: 1, max: 100_000 });
  await fc.assert(
    fc.property(fc.array(fc.tuple(time, time), { minLength: 2 }), (pairs) => {
      const [forth, back] = [ratioOfTotals(pairs), ratioOfTotals(pairs.map(([a, b]) => [b, a]))];
      expect([forth.value * back.value, forth.interval[0] * back.interval[1]]).toEqual([
        expect.closeTo(1),
        expect.closeTo(1),
      ]);
      const changes = pairs.map(([a, b]) => Math.sign(a - b));
      expect(changeInPassRate(changes).interval[0]).toBeCloseTo(
        -changeInPassRate(changes.map((each) => -each)).interval[1],
      );
    }),
  );
});

test("a ratio's interval covers the truth, over 20 skewed pairs", async () => {
  const integers = await fc.sample(fc.noBias(fc.integer({ min: 1, max: 1e6 })), { numRuns: 40_000 });
  const draws = integers.map((draw) => -Math.log(draw / 1e6));
  const trials = Array.from({ length: 1000 }, (_, trial) =>
    ratioOfTotals(
      Array.from({ length: 20 }, (_, item) => [
        1 + 7 * draws[40 * trial + item],
        1 + draws[40 * trial + 20 + item],
      ]),
    ),
  );
  expect(trials.filter(({ interval: [low, high] }) => low <= 4 && 4 <= high).length).toBeGreaterThan(920);
});
