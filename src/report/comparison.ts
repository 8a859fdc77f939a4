import { kebabCase, listSome, oneLine } from "../base/text.ts";
import type { SettingDifference } from "../decide/comparable.ts";
import type { Comparison } from "../decide/compare.ts";
import type { MetricsComparison } from "../decide/metrics.ts";
import type { Condition } from "../decide/promotion.ts";
import { decimal, paint, percent, table } from "./format.ts";
import { comparisonSentences, describeRatio, points, pValue, signed, signedRange, times } from "./verdict.ts";

const UNABLE = {
  saturated: "cannot rank: saturated",
  "blind spot": "cannot rank: a shared blind spot",
};

function sides({ instrument, incumbent, challenger }: Comparison | MetricsComparison): string {
  const rows = Object.entries({ incumbent, challenger }).map(([role, { label, run }]) =>
    [role, label, run].map(oneLine),
  );
  return table([oneLine(instrument), "model", "run"], rows);
}

function groupTable({ groups }: Comparison): string {
  const rows = Object.entries(groups)
    .filter(([, members]) => Object.keys(members).length > 1 || Object.values(members)[0]?.unableToRank)
    .flatMap(([axis, members]) =>
      Object.entries(members).map(([name, group], index) => [
        index === 0 ? oneLine(axis) : "",
        oneLine(name),
        String(group.n),
        percent(group.incumbent),
        percent(group.challenger),
        signed(group.delta),
        signedRange(group.interval),
        pValue(group.p),
        group.unableToRank ? paint("dim", UNABLE[group.unableToRank]) : "",
      ]),
    );
  const heading = ["by", "", "items", "incumbent", "challenger", "points", "95% interval", "p", ""];
  return rows.length > 0 ? table(heading, rows) : "";
}

function settingsTable(settings: SettingDifference[]): string {
  const show = (value: unknown) =>
    oneLine(typeof value === "string" ? value : value === null ? "–" : JSON.stringify(value));
  const rows = settings.map(({ setting, incumbent, challenger }) => [
    oneLine(kebabCase(setting)),
    show(incumbent),
    show(challenger),
  ]);
  return rows.length > 0 ? table(["also different", "incumbent", "challenger"], rows) : "";
}

function describeCondition({ name, bound, groups }: Condition, { speed }: Comparison): string {
  const measured =
    speed.caveat ?? (speed.ratio ? `it is ${describeRatio(speed.ratio)}` : "its speed is unknown");
  return {
    min_gain: `clearly better, by at least ${points(bound)}, however the unmeasured items would go`,
    max_loss: `a loss of more than ${points(bound)} is ruled out`,
    min_speedup: `clearly faster, by at least ${times(bound)} (${measured})`,
    max_slowdown: `at most ${times(bound)} as slow (${measured})`,
    max_group_loss: `no group clearly loses more than ${points(bound)}${groups?.length ? ` (${listSome(groups)})` : ""}`,
  }[name];
}

function promotion(conditions: Condition[], comparison: Comparison): string {
  const decision = conditions.every(({ isMet }) => isMet)
    ? `Promote ${comparison.challenger.label}: it clears the bar that its run registered.`
    : `Keep ${comparison.incumbent.label}: the challenger misses the bar that its run registered.`;
  const lines = conditions.map((condition) => {
    const mark = condition.isMet ? paint("green", "met   ") : paint("red", "missed");
    return `  ${mark}  ${condition.name}: ${oneLine(describeCondition(condition, comparison))}`;
  });
  return [paint("bold", oneLine(decision)), ...lines].join("\n");
}

/** The verdict comes last, where the prompt returns. */
export function renderComparison(comparison: Comparison, conditions?: Condition[]): string {
  const alone = Object.entries({
    incumbent: comparison.onlyIncumbent,
    challenger: comparison.onlyChallenger,
  });
  const [headline = "", ...rest] = comparisonSentences(comparison).map(oneLine);
  const scope = comparison.groups.codebase ? "tasks like these, on these codebases" : "items like these";
  return [
    sides(comparison),
    settingsTable(comparison.settings),
    groupTable(comparison),
    alone
      .map(([role, ids]) =>
        oneLine(`The ${role} did better on ${ids.length}${ids.length > 0 ? `: ${listSome(ids, 12)}` : "."}`),
      )
      .join("\n"),
    [paint("bold", headline), ...rest, paint("dim", `The interval and p speak of ${scope}.`)].join("\n"),
    conditions && promotion(conditions, comparison),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function renderMetricsComparison(comparison: MetricsComparison): string {
  const show = (value: number | null) => (value === null ? "–" : decimal(value, 2));
  const rows = Object.entries(comparison.metrics).map(([name, { incumbent, challenger, ratio }]) => [
    oneLine(name),
    show(incumbent),
    show(challenger),
    ratio === null ? "–" : times(ratio),
  ]);
  return [
    sides(comparison),
    settingsTable(comparison.settings),
    table(["", "incumbent", "challenger", "ratio"], rows),
    oneLine(`${comparison.instrument} has no score, so there is no verdict.`),
  ]
    .filter(Boolean)
    .join("\n\n");
}
