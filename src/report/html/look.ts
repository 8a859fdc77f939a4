import type { Outcome } from "../../run/records.ts";
import { mean } from "../../stats/estimate.ts";
import { percent } from "../format.ts";

/** How a result is shown: never by colour alone. */
export type Look = {
  state: "pass" | "part" | "fail" | "apart";
  verdict: string;
  sign: string;
  score?: number;
};

export const LOOKS = {
  pass: { state: "pass", verdict: "pass", sign: "✓" },
  fail: { state: "fail", verdict: "fail", sign: "✕" },
  error: { state: "apart", verdict: "error", sign: "!" },
  skipped: { state: "apart", verdict: "skipped", sign: "–" },
  ungraded: { state: "apart", verdict: "not graded", sign: "?" },
} as const;

/** Of one attempt, or of an item's repeats. As in the score, only those that were scored count. */
export function lookOf(outcomes: Outcome[]): Look {
  const scores = outcomes.flatMap((outcome) => (outcome.status === "scored" ? outcome.score : []));
  if (scores.length === 0)
    return LOOKS[outcomes.find((each) => each.status !== "scored")?.status ?? "ungraded"];
  const score = mean(scores);
  if (score === 0 || score === 1) return { ...LOOKS[score === 1 ? "pass" : "fail"], score };
  return { state: "part", verdict: percent(score), sign: percent(score).slice(0, -1), score };
}
