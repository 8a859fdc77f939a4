import * as fc from "fast-check";
import { expect, test } from "vitest";
import { signFlipP } from "./sign-flip.ts";

const wholeSteps = fc.array(fc.integer({ min: -12, max: 12 }), { maxLength: 11 });

test("p is the share of all sign patterns that sum as far from zero, on any scale and in any order", async () => {
  await fc.assert(
    fc.property(wholeSteps, fc.constantFrom(12, 35, 100, 840), (steps, scale) => {
      const observed = Math.abs(steps.reduce((total, step) => total + step, 0));
      const sums = steps.reduce((all, step) => all.flatMap((total) => [total + step, total - step]), [0]);
      const share = sums.filter((total) => Math.abs(total) >= observed).length / sums.length;
      expect(signFlipP(steps.map((step) => step / scale))).toBeCloseTo(share, 12);
      expect(signFlipP(steps.map((step) => -step / scale).reverse())).toBeCloseTo(share, 12);
    }),
  );
});

test("scores that differ only by rounding are ties", () => {
  expect(signFlipP(Array(50).fill(0.1 + 0.2 - 0.3))).toBe(1);
});

test("thousands of differences with no common step agree with the normal curve", () => {
  const noise = Array.from({ length: 5000 }, (_, index) => Math.abs(Math.sin(index + 1)));
  const balanced = [...noise, ...noise.map((size) => -size)];
  // The sum is 1.96 standard deviations from zero.
  const shift = (1.96 * Math.hypot(...balanced)) / balanced.length;
  expect(signFlipP(balanced.map((size) => size + shift))).toBeCloseTo(0.05, 3);
});
