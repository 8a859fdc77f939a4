import { UsageError } from "../base/errors.ts";
import { groupBy } from "../base/group-by.ts";
import { itemsToShow } from "../stats/paired.ts";
import { NOISE } from "../stats/sign-flip.ts";
import { refuseUnlike, type SettingDifference, settingDifferences } from "./comparable.ts";
import { changesOf, type Difference, differenceOf, type Pair, SIGNIFICANT } from "./difference.ts";
import { type Doubt, doubtOf } from "./doubt.ts";
import type { Measured } from "./measured.ts";
import { type Speed, speedOf } from "./speed.ts";

/** Two scores this close to the same end leave no room for a difference. */
const NEAR_AN_END = 0.05;
/** Where the runs hardly differ, this is the difference that we count the items for. */
const WORTH_FINDING = 0.05;

export type GroupDifference = Difference & { unableToRank: "saturated" | "blind spot" | null };

/** Whether the challenger's loss is shown to be within the margin, or beyond it. */
export type MarginVerdict = "within" | "beyond" | "unsettled";

export type Comparison = Omit<Difference, "incumbent" | "challenger"> & {
  instrument: string;
  incumbent: { run: string; label: string; score: number };
  challenger: { run: string; label: string; score: number };
  verdict: "better" | "worse" | "inconclusive";
  /** The test found a difference, but what is in `doubt` could reverse it. */
  isWithheld: boolean;
  groups: Record<string, Record<string, GroupDifference>>;
  /** Over the items that are in no group which is unable to rank. Null if that is all or none of them. */
  withoutUnableToRank: Difference | null;
  /** The items on which each scored higher than the other. */
  onlyIncumbent: string[];
  onlyChallenger: string[];
  doubt: Doubt;
  /** About how many items in all would show a difference of `size`. Null once the question is settled. */
  toSettle: { items: number; size: number } | null;
  margin: { size: number; verdict: MarginVerdict } | null;
  speed: Speed;
  settings: SettingDifference[];
};

function pairsOf(incumbent: Measured, challenger: Measured): Pair[] {
  const unscored = [incumbent, challenger].find(({ summary }) => summary.score === null)?.summary;
  const pairs = [...incumbent.items.values()].flatMap(({ id, groups, score }) => {
    const other = challenger.items.get(id)?.score;
    return score === undefined || other === undefined
      ? []
      : { id, groups, incumbent: score, challenger: other };
  });
  if (!unscored && pairs.length > 0) return pairs;
  const why = unscored ? `${unscored.run} has no score` : "no item is scored in both runs";
  throw new UsageError(
    `There is nothing to compare: ${why}. See why with bench report <run>, and finish it with --resume or regrade.`,
  );
}

function groupDifference(pairs: Pair[]): GroupDifference {
  const difference = differenceOf(pairs);
  const scores = [difference.incumbent, difference.challenger];
  const areNear = (end: number) =>
    difference.p >= SIGNIFICANT && scores.every((score) => Math.abs(score - end) <= NEAR_AN_END + NOISE);
  return { ...difference, unableToRank: areNear(1) ? "saturated" : areNear(0) ? "blind spot" : null };
}

function groupsOf(pairs: Pair[]): Comparison["groups"] {
  const axes = [...new Set(pairs.flatMap(({ groups }) => Object.keys(groups)))];
  const byAxis = (axis: string) =>
    groupBy(pairs, ({ groups }) => groups[axis]).map(([name, members]) => [name, groupDifference(members)]);
  return Object.fromEntries(axes.map((axis) => [axis, Object.fromEntries(byAxis(axis))]));
}

export function marginVerdict(
  { interval: [low, high], doubt }: Pick<Comparison, "interval" | "doubt">,
  margin: number,
): MarginVerdict {
  if (Math.min(low, doubt.reach[0]) >= -margin) return "within";
  return Math.max(high, doubt.reach[1]) < -margin ? "beyond" : "unsettled";
}

/** The challenger against the incumbent, paired by item. Throws if the runs cannot be compared. */
export function compareRuns(incumbent: Measured, challenger: Measured, marginSize?: number): Comparison {
  refuseUnlike(incumbent, challenger);
  const { balancedBy } = incumbent.instrument;
  const pairs = pairsOf(incumbent, challenger);
  const overall = differenceOf(pairs, balancedBy);
  const { delta, interval, p, n } = overall;
  const doubt = doubtOf(incumbent, challenger);
  const isSignificant = p < SIGNIFICANT;
  const isWithheld = isSignificant && (delta > 0 ? doubt.reach[0] < NOISE : doubt.reach[1] > -NOISE);
  const margin =
    marginSize === undefined
      ? null
      : { size: marginSize, verdict: marginVerdict({ interval, doubt }, marginSize) };

  const isOpen = margin ? margin.verdict === "unsettled" : !isSignificant;
  const size = margin ? Math.abs(delta + margin.size) : Math.max(Math.abs(delta), WORTH_FINDING);
  const items = itemsToShow(size, changesOf(pairs, balancedBy));
  const groups = groupsOf(pairs);
  const ranking = pairs.filter((pair) =>
    Object.entries(pair.groups).every(([axis, name]) => !groups[axis]?.[name]?.unableToRank),
  );
  const aheadOn = (sign: number) =>
    pairs.filter((pair) => sign * (pair.challenger - pair.incumbent) > NOISE).map(({ id }) => id);
  const side = ({ summary: { run, label } }: Measured, score: number) => ({ run, label, score });

  return {
    verdict: !isSignificant || isWithheld ? "inconclusive" : delta > 0 ? "better" : "worse",
    delta,
    interval,
    p,
    n,
    groups,
    instrument: incumbent.header.instrument,
    incumbent: side(incumbent, overall.incumbent),
    challenger: side(challenger, overall.challenger),
    isWithheld,
    withoutUnableToRank: ranking.length > 0 && ranking.length < n ? differenceOf(ranking, balancedBy) : null,
    onlyIncumbent: aheadOn(-1),
    onlyChallenger: aheadOn(1),
    doubt,
    toSettle: isOpen && size > 0.001 && items > n ? { items, size } : null,
    margin,
    speed: speedOf(incumbent, challenger, pairs),
    settings: settingDifferences(incumbent.header, challenger.header),
  };
}
