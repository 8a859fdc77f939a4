import { mean, sum, Z_95 } from "./estimate.ts";

export type Difference = { value: number; interval: [number, number] | null };

/** The 97.5th percentile of Student's t: exact values, then the Cornish–Fisher series, good to 0.001. */
export function tQuantile(degrees: number): number {
  const z = Z_95;
  const terms = [
    (z ** 3 + z) / 4,
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
    (79 * z ** 9 + 776 * z ** 7 + 1482 * z ** 5 - 1920 * z ** 3 - 945 * z) / 92160,
  ];
  return (
    [12.7062, 4.3027, 3.1824, 2.7764][degrees - 1] ??
    z + sum(terms.map((term, index) => term / degrees ** (index + 1)))
  );
}

/** The mean, with its 95% t interval. One value has none. */
export function meanWithInterval(values: number[]): Difference {
  const [value, n] = [mean(values), values.length];
  if (n < 2) return { value, interval: null };
  const reach = tQuantile(n - 1) * Math.sqrt(sum(values.map((each) => (each - value) ** 2)) / (n - 1) / n);
  return { value, interval: [value - reach, value + reach] };
}

/** The first total over the second, as a user's waiting adds up. The interval is the delta method's, on logs. */
export function ratioOfTotals(pairs: [number, number][]): Difference {
  const [top, bottom] = [mean(pairs.map(([a]) => a)), mean(pairs.map(([, b]) => b))];
  const value = top / bottom;
  const { interval } = meanWithInterval(pairs.map(([a, b]) => a / top - b / bottom));
  return { value, interval: interval && [value * Math.exp(interval[0]), value * Math.exp(interval[1])] };
}

/** With one gain and one loss added, as Bonett and Price do, so that a few like items do not pass for certainty. */
function smoothed(changes: number[]) {
  const n = changes.length + 2;
  const centre = sum(changes) / n;
  return { n, centre, variance: (2 + sum(changes.map((change) => change ** 2))) / n - centre ** 2 };
}

/** The change in a score, from each item's own change. For passes and fails the 95% interval is Bonett and Price's. */
export function changeInPassRate(changes: number[]): { value: number; interval: [number, number] } {
  const { n, centre, variance } = smoothed(changes);
  const [value, reach] = [mean(changes), Z_95 * Math.sqrt(variance / n)];
  return { value, interval: [Math.max(-1, centre - reach), Math.min(1, centre + reach)] };
}

const Z_80 = 0.8416212335729143;

/** How many items that vary as these do would show a true difference of this size, four times in five. */
export function itemsToShow(size: number, changes: number[]): number {
  // The last term pays for the exact test's whole steps.
  return Math.ceil((smoothed(changes).variance * (Z_95 + Z_80) ** 2) / size ** 2 + 2 / size);
}
