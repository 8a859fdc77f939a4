import { listSome, plural } from "../base/text.ts";
import type { Row } from "../decide/board.ts";
import type { Comparison } from "../decide/compare.ts";
import type { Difference } from "../decide/difference.ts";
import type { Choice } from "../decide/shortlist.ts";
import { decimal, percent } from "./format.ts";

// The sentences that the terminal, Markdown and HTML share. They are plain text, which each must escape.

export const points = (share: number) => plural(Number(decimal(Math.abs(share) * 100)), "point");

export function signed(share: number): string {
  const size = decimal(Math.abs(share) * 100);
  return size === "0" ? size : `${share < 0 ? "−" : "+"}${size}`;
}

export const signedRange = ([low, high]: [number, number]) => `${signed(low)} to ${signed(high)}`;

/** Rounded down, so that a p below 0.05 never reads as 0.05. */
export const pValue = (p: number) => (p < 0.001 ? "<0.001" : decimal(Math.floor(p * 1000 + 1e-6) / 1000, 3));

function describeDifference({ delta, interval, p, n }: Omit<Difference, "incumbent" | "challenger">) {
  const test = p < 0.001 ? "p < 0.001" : `p = ${pValue(p)}`;
  return `${signed(delta)} points on ${plural(n, "item")}, 95% interval ${signedRange(interval)}, ${test}`;
}

export const times = (ratio: number) => `${decimal(ratio, 2)}×`;

export function describeRatio(ratio: number): string {
  return ratio >= 1 ? `${times(ratio)} as fast` : `${times(1 / ratio)} as slow`;
}

function headline({ verdict, isWithheld, incumbent, challenger }: Comparison): string {
  if (isWithheld) return "No verdict: what was not measured could reverse the difference.";
  return verdict === "inconclusive"
    ? `Inconclusive: these items do not separate ${challenger.label} from ${incumbent.label}.`
    : `${challenger.label} is ${verdict} than ${incumbent.label}.`;
}

function marginSentence({ margin, challenger }: Comparison): string | undefined {
  if (!margin) return undefined;
  const size = points(margin.size);
  return {
    within: `Within the margin: ${challenger.label} is no more than ${size} worse.`,
    beyond: `Beyond the margin: ${challenger.label} is more than ${size} worse.`,
    unsettled: `Not shown to be within the margin of ${size}.`,
  }[margin.verdict];
}

function openQuestion({ verdict, margin, interval, doubt, toSettle }: Comparison): string[] {
  if (verdict !== "inconclusive" && margin?.verdict !== "unsettled") return [];
  const worst = Math.min(interval[0], doubt.reach[0]);
  const roughly = (items: number) => Number(items.toPrecision(2));
  return [
    worst < 0
      ? `A loss of up to ${points(worst)} cannot be ruled out.`
      : "A loss is unlikely, but a tie cannot be ruled out.",
    ...(toSettle
      ? [
          `About ${roughly(toSettle.items)} items in all would ${margin ? "settle the margin" : `show a true difference of ${points(toSettle.size)}`}, four times in five.`,
        ]
      : []),
  ];
}

function doubtSentences({ doubt: { leftOut, incomplete, overflows, hasDrop, reach } }: Comparison): string[] {
  const reasons = [
    leftOut.error && `${leftOut.error} with an error`,
    leftOut.notRun && `${leftOut.notRun} not run or not judged`,
    leftOut.window && `${leftOut.window} beyond a context window`,
    leftOut.skipped && `${leftOut.skipped} skipped`,
    leftOut.spared && `${leftOut.spared} that a sweep stopped short of`,
    leftOut.unshared && `${leftOut.unshared} in one run only`,
  ].filter(Boolean);
  const canResume = leftOut.error + leftOut.notRun + incomplete > 0;
  const cure = canResume ? "Finish the runs with --resume." : "Run both with the same --context.";
  return [
    reasons.length > 0 && `Items left out: ${reasons.join(", ")}.`,
    hasDrop && "A sweep stopped a run on seeing it behind, so that run may be better than it looks here.",
    incomplete > 0 && `${plural(incomplete, "item")} had a repeat with no score.`,
    overflows > 0 && `${plural(overflows, "item")} outgrew the smaller context window.`,
    reach[1] - reach[0] > 1e-6 &&
      `Measured in full, the difference could be anywhere from ${signedRange(reach)} points. ${cure}`,
  ].filter((sentence) => sentence !== false);
}

function speedSentence({ speed, incumbent, challenger }: Comparison): string {
  const { ratio, interval, whereBothSolved, generation, caveat, spill } = speed;
  if (ratio === null) return "The speed ratio is unknown.";
  const ends = interval && (ratio >= 1 ? interval : [1 / interval[1], 1 / interval[0]]);
  const parts = [
    `${challenger.label} is ${describeRatio(ratio)} over these items${ends ? ` (95% interval ${ends.map(times).join(" to ")})` : ""}`,
    whereBothSolved && `${describeRatio(whereBothSolved)} on those that both solved`,
    generation && `${describeRatio(generation)} in tokens/s`,
  ];
  const spills = [
    { label: incumbent.label, spill: spill.incumbent ?? 0 },
    { label: challenger.label, spill: spill.challenger ?? 0 },
  ].map((side) =>
    side.spill ? ` ${side.label} ran ${side.spill < 1 ? "with " : ""}${describeSpill(side)}.` : "",
  );
  return `${parts.filter(Boolean).join(", ")}.${caveat ? ` But ${caveat}.` : ""}${spills.join("")}`;
}

/** The verdict first, then what it rests on. */
export function comparisonSentences(comparison: Comparison): string[] {
  const { incumbent, challenger, withoutUnableToRank: without } = comparison;
  return [
    headline(comparison),
    marginSentence(comparison) ?? [],
    `${percent(challenger.score)} against ${percent(incumbent.score)}: ${describeDifference(comparison)}.`,
    without ? `Without the groups that cannot rank them: ${describeDifference(without)}.` : [],
    openQuestion(comparison),
    doubtSentences(comparison),
    speedSentence(comparison),
  ].flat();
}

export function describeSpill({ spill }: Pick<Row, "spill">): string {
  if (!spill) return "";
  return spill === 1 ? "on the CPU" : `${percent(spill)} spilled out of VRAM`;
}

export const rate = (value: number | null | undefined) =>
  value == null ? "–" : decimal(value, value < 100 ? 1 : 0);

export function choiceSentence({ board, leaders, fastest }: Choice): string {
  const ranked = board.rows.filter(({ place }) => place !== "unranked");
  const names = (some: Row[]) => listSome(some.map(({ name }) => name));
  const open = leaders.filter(({ place }) => place === "unsettled");
  const tied = board.rows.filter(({ place }) => place === "best" || place === "tied");
  if (leaders.length === 0) return "No model scored above 0.";
  if (ranked.length === 1) return `${names(leaders)} is the only model measured.`;
  const unfinished = open.length > 0 ? ` Too unfinished to place: ${names(open)}.` : "";
  if (tied.length === 1)
    return `${names(tied)} ${open.length > 0 ? "leads" : "is clearly ahead"}.${unfinished}`;
  const quickest = fastest ? ` Of these, ${fastest.name} solves the most in an hour.` : "";
  return `A tie on these items: ${names(tied)}.${quickest}${unfinished}`;
}
