import { groupBy } from "../../src/base/group-by.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { plural } from "../../src/base/text.ts";
import type { Figures, Result } from "../../src/run/instrument.ts";
import { describeLimit, isLimit } from "../../src/run/limits.ts";
import type { Header } from "../../src/run/records.ts";
import { factsOf } from "./facts.ts";
import type { Pin } from "./judge.ts";

function describeJudge({ model, weights, seed, rubric }: Pin): string {
  const which = [weights.quantisation, weights.digest?.slice(0, 12) ?? weights.file]
    .filter(Boolean)
    .join(" ");
  return `${model}${which && ` (${which})`}, seed ${seed}, rubric ${rubric}`;
}

function judgeNotes(judges: [Pin, ...Pin[]][], { deployment }: Header): string[] {
  const [only] = judges;
  if (!only) return [];
  if (judges.length === 1) {
    const bias = only[0].model === deployment.model ? " It judged its own answers, and may favour them." : "";
    return [`Judged by ${describeJudge(only[0])}.${bias}`];
  }
  const each = judges.map((pins) => `${plural(pins.length, "answer")} by ${describeJudge(pins[0])}`);
  return [
    `There is no score, as it would mix ${judges.length} judges. Regrade the run with one. ${each.join("; ")}.`,
  ];
}

/** Empty answers score 0 with no judge, and alone they would make a score that is nobody's. */
function hasOnlyEmptyScored(results: Result[]): boolean {
  const scored = results.filter(({ outcome }) => outcome.status === "scored");
  return (
    scored.length > 0 && scored.length < results.length && !scored.some(({ outcome }) => factsOf(outcome))
  );
}

export function batteryFigures(results: Result[], header: Header): Figures {
  const pins = results.flatMap(({ outcome }) => factsOf(outcome)?.judge ?? []);
  const judges = groupBy(pins, fingerprint).map(([, same]) => same as [Pin, ...Pin[]]);
  const limits = results.flatMap(({ flags }) => flags.filter(isLimit));
  const cutOff = [...new Set(limits)].map((limit) => {
    const { length } = limits.filter((each) => each === limit);
    return `${plural(length, "answer")} ${length === 1 ? "was" : "were"} cut off by ${describeLimit(limit, header)}.`;
  });
  const isUnjudged = hasOnlyEmptyScored(results);
  const unjudged = isUnjudged
    ? ["There is no score yet: only the empty answers are scored, as no other is judged."]
    : [];
  return {
    withholdsScore: isUnjudged || judges.length > 1,
    metrics: { judges: judges.length, cutOff: limits.length },
    notes: [...judgeNotes(judges, header), ...unjudged, ...cutOff],
  };
}
