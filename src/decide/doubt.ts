import { mean } from "../stats/estimate.ts";
import { weighted } from "./difference.ts";
import { GAPS_BY_WEIGHT, type Gap, type ItemScore, type Measured, wasDropped } from "./measured.ts";

/** What the paired difference leaves out, and how far that could move it. */
export type Doubt = {
  /** Items with no score on one side, by the weightiest reason. "unshared" ones are in one run alone. */
  leftOut: Record<Gap | "unshared", number>;
  /** Paired items with a repeat that is an error or was not run. */
  incomplete: number;
  /** Items that fell short by outgrowing the smaller of two context windows. */
  overflows: number;
  /** Whether a sweep stopped either run on seeing it behind, which overstates how far behind it is. */
  hasDrop: boolean;
  /** The least and the most that the difference could be, were all of these measured. */
  reach: [number, number];
};

/** An unknown window may be the smaller one, unless both are unknown. */
function hasSmallerWindow({ header: own }: Measured, { header: other }: Measured): boolean {
  const [mine, theirs] = [own.deployment.window, other.deployment.window];
  return mine !== theirs && (mine ?? 0) < (theirs ?? Infinity);
}

export function doubtOf(incumbent: Measured, challenger: Measured): Doubt {
  const isSmaller = [hasSmallerWindow(incumbent, challenger), hasSmallerWindow(challenger, incumbent)];
  const isCramped = (item: ItemScore, side: number) => item.hasOverflow && Boolean(isSmaller[side]);
  const leftOut = { error: 0, notRun: 0, window: 0, skipped: 0, spared: 0, unshared: 0 };
  let [incomplete, overflows] = [0, 0];
  const open: { groups: ItemScore["groups"]; least: number; most: number }[] = [];

  for (const id of new Set([...incumbent.items.keys(), ...challenger.items.keys()])) {
    const [a, b] = [incumbent.items.get(id), challenger.items.get(id)];
    if (!a || !b) {
      leftOut.unshared++;
      continue;
    }
    const gaps = [a, b].flatMap(({ score, gap }) => (score === undefined && gap ? gap : []));
    const reason = GAPS_BY_WEIGHT.find((gap) => gaps.includes(gap));
    if (reason) leftOut[reason]++;
    else if ([a, b].some(({ gap }) => gap && gap !== "spared")) incomplete++;
    // What this machine cannot run, a sweep did not reach, or neither window holds, favours neither model.
    if (gaps.includes("skipped") || gaps.includes("spared")) continue;
    if (gaps[0] === "window" && gaps[1] === "window") continue;
    if ([a, b].some(isCramped)) overflows++;
    const [aMost, bMost] = [isCramped(a, 0) ? 1 : a.bounds[1], isCramped(b, 1) ? 1 : b.bounds[1]];
    open.push({ groups: a.groups, least: b.bounds[0] - aMost, most: bMost - a.bounds[0] });
  }

  const { balancedBy } = incumbent.instrument;
  const over = (end: "least" | "most") => mean(weighted(open, balancedBy, (item) => item[end]));
  const hasDrop = [incumbent, challenger].some(wasDropped);
  return { leftOut, incomplete, overflows, hasDrop, reach: [over("least"), over("most")] };
}
