import { expect, test } from "vitest";
import { itemsToShow } from "../src/stats/paired.ts";
import { DESIGNS, differenceCoverage, falseAlarms, power, scoreCoverage } from "./simulate-comparisons.ts";

test.each(DESIGNS)("$items items, $repeats repeats, $codebases codebases", (design) => {
  expect(scoreCoverage(design, 2000)).toBeGreaterThanOrEqual(0.93);
  expect(differenceCoverage(design, 2000)).toBeGreaterThanOrEqual(0.93);
  expect(falseAlarms(design, 2000)).toBeLessThanOrEqual(0.05);
});

test("the items said to settle a difference find it about four times in five", () => {
  // At a true gain of 15 points, these models differ on 29% of items.
  const changes = Array(100).fill(0).fill(1, 0, 22).fill(-1, 22, 29);
  const found = power(0.15, { items: itemsToShow(0.15, changes), repeats: 1, codebases: 1 }, 1000);
  expect(found).toBeGreaterThan(0.76);
  expect(found).toBeLessThan(0.88);
});
