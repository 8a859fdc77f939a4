import { refuseUnlike, type SettingDifference, settingDifferences } from "./comparable.ts";
import type { Measured } from "./measured.ts";

/** Two runs of an instrument that has no score, figure by figure. */
export type MetricsComparison = {
  instrument: string;
  incumbent: { run: string; label: string };
  challenger: { run: string; label: string };
  /** `ratio` is the challenger's figure over the incumbent's. */
  metrics: Record<string, Record<"incumbent" | "challenger" | "ratio", number | null>>;
  settings: SettingDifference[];
};

export function compareMetrics(incumbent: Measured, challenger: Measured): MetricsComparison {
  refuseUnlike(incumbent, challenger);
  const [before, after] = [incumbent.summary.metrics, challenger.summary.metrics];
  const metrics = Object.keys({ ...before, ...after }).flatMap((name) => {
    const [a = null, b = null] = [before[name], after[name]];
    return a === null && b === null
      ? []
      : [[name, { incumbent: a, challenger: b, ratio: a && b !== null ? b / a : null }]];
  });
  const side = ({ summary: { run, label } }: Measured) => ({ run, label });
  return {
    instrument: incumbent.header.instrument,
    incumbent: side(incumbent),
    challenger: side(challenger),
    metrics: Object.fromEntries(metrics),
    settings: settingDifferences(incumbent.header, challenger.header),
  };
}
