import { sum } from "./estimate.ts";

/** Scores that differ by less than this are the same score, added up in another order. */
export const NOISE = 1e-9;

/** Bounds on the table of sums and on the additions into it, which keep a test well under a second. */
const MOST_SUMS = 2 ** 20;
const MOST_ADDITIONS = 2 ** 27;
/** With more differences than this, rounding would err by more than the normal curve does. */
const MOST_ROUNDED = 500;

/** The largest step of which both are multiples. */
function commonStep(a: number, b: number): number {
  return b < NOISE ? a : commonStep(b, Math.abs(a - b * Math.round(a / b)));
}

/** Two-sided, by Abramowitz and Stegun's 7.1.26. */
function normalP(z: number): number {
  const t = 1 / (1 + (0.3275911 * Math.abs(z)) / Math.SQRT2);
  const terms = [0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429];
  return sum(terms.map((term, index) => term * t ** (index + 1))) * Math.exp(-(z ** 2) / 2);
}

/**
 * The exact two-sided p of paired differences: how often flipping each sign by a coin gives a sum as far from zero.
 * Differences with no coarse common step are rounded to a fine one. Past what can be counted, p is the normal limit.
 */
export function signFlipP(differences: number[]): number {
  const changed = differences.filter((difference) => Math.abs(difference) > NOISE);
  const sizes = changed.map(Math.abs);
  const common = sizes.reduce(commonStep, 0);
  const finest = sum(sizes) / Math.min(MOST_SUMS, MOST_ADDITIONS / sizes.length);
  if (finest > common && sizes.length > MOST_ROUNDED)
    return normalP(sum(changed) / Math.sqrt(sum(sizes.map((size) => size ** 2))));

  const step = Math.max(common, finest);
  const steps = changed.map((difference) => Math.round(difference / step));
  const [gains, losses] = [1, -1].map((sign) => sum(steps.map((each) => Math.max(0, sign * each))));
  const tail = Math.min(gains ?? 0, losses ?? 0);

  // chances[total] is the chance that the steps which come up heads add up to that total.
  const chances = new Float64Array(tail + 1);
  chances[0] = 1;
  for (const size of steps.map(Math.abs)) {
    for (let total = tail; total >= 0; total--) {
      const heads = total >= size ? (chances[total - size] as number) : 0;
      chances[total] = ((chances[total] as number) + heads) / 2;
    }
  }
  return Math.min(1, 2 * sum([...chances]));
}
