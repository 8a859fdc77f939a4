export const Z_95 = 1.959963984540054;

export type Estimate = { score: number; interval: [number, number]; n: number; headroom: number };

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

export function median(values: number[]): number | undefined {
  if (values.length === 0) return undefined;
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice((values.length - 1) >> 1, (values.length >> 1) + 1));
}

/** The 95% Wilson interval. For scores between 0 and 1 it errs on the wide side. */
export function wilson(share: number, n: number): [number, number] {
  const pull = Z_95 ** 2 / n;
  const centre = (share + pull / 2) / (1 + pull);
  const reach = (Z_95 * Math.sqrt((share * (1 - share)) / n + pull / (4 * n))) / (1 + pull);
  // Rounding must not put a perfect or a zero score outside its own interval.
  return [Math.max(0, Math.min(share, centre - reach)), Math.min(1, Math.max(share, centre + reach))];
}

/** From one score for each item. Headroom is how many items' worth of gain is left to show. */
export function estimate(itemScores: number[]): Estimate {
  const [score, n] = [mean(itemScores), itemScores.length];
  return { score, interval: wilson(score, n), n, headroom: n - sum(itemScores) };
}

/** The mean of the groups' means. Unequal groups tell less than their items would, so the interval is wider. */
export function balancedEstimate(groups: number[][]): Estimate {
  if (groups.length === 1) return estimate(groups.flat());
  const [score, n] = [mean(groups.map(mean)), groups.flat().length];
  const effectiveN = groups.length ** 2 / sum(groups.map(({ length }) => 1 / length));
  return { score, interval: wilson(score, effectiveN), n, headroom: (1 - score) * n };
}
