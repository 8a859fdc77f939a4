import { groupBy } from "../../src/base/group-by.ts";
import { decimal, duration, percent } from "../../src/report/format.ts";
import type { Figures, Result } from "../../src/run/instrument.ts";
import { mean, median } from "../../src/stats/estimate.ts";
import { BAIL_OUTS, type Facts, factsSchema } from "./mark.ts";

type Routed = Result & { facts: Facts };

/** Repeats are averaged within an item, as in the score. */
function meanOf(results: Routed[], value: (facts: Facts) => number | boolean): number {
  const items = groupBy(results, ({ id }) => id);
  return mean(items.map(([, repeats]) => mean(repeats.map(({ facts }) => Number(value(facts))))));
}

function matchesOf(results: Routed[]) {
  return {
    toolMatch: meanOf(results, ({ tool }) => tool === 1),
    argumentMatch: meanOf(results, ({ args }) => args === 1),
    halfCredit: meanOf(results, ({ halfCredit }) => halfCredit),
  };
}

function matchRows(results: Routed[]): string[][] {
  return ["bucket", "difficulty"].flatMap((axis) =>
    groupBy(results, ({ groups }) => groups[axis]).map(([name, members], index) => [
      index === 0 ? axis : "",
      name,
      ...Object.values(matchesOf(members)).map(percent),
      duration(median(members.map(({ cost }) => cost.seconds)) ?? 0),
    ]),
  );
}

/** A row for each pair that occurred, since a grid of a user's forty tools would fit no terminal. */
function confusionRows(results: Routed[]): string[][] {
  return groupBy(results, ({ facts }) => facts.expected).flatMap(([expected, members]) =>
    groupBy(members, ({ facts }) => facts.chosen)
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([chosen, { length }]) => [expected, chosen, String(length)]),
  );
}

export function intentFigures(all: Result[]): Figures {
  const results = all.flatMap((result): Routed | [] =>
    result.outcome.status === "scored" ? { ...result, facts: factsSchema.parse(result.outcome.facts) } : [],
  );
  if (results.length === 0) return { metrics: { publishedRubric: null } };

  const matches = matchesOf(results);
  const hasRubric = results.every(({ facts }) => facts.publishedRubric !== undefined);
  const publishedRubric = hasRubric ? meanOf(results, (facts) => facts.publishedRubric ?? 0) : null;
  const latencies = results.map(({ cost }) => Math.round(cost.seconds * 1000)).sort((a, b) => a - b);
  const medianLatencyMs = median(latencies) ?? 0;
  const p95LatencyMs = latencies[Math.ceil(latencies.length * 0.95) - 1] ?? 0;
  const bailOuts = results.filter(({ flags }) => flags.some((flag) => flag in BAIL_OUTS)).length;
  const bailOutRows = Object.entries(BAIL_OUTS).flatMap(([kind, meaning]) => {
    const { length } = results.filter(({ flags }) => flags.includes(kind));
    return length > 0 ? [[kind, String(length), meaning]] : [];
  });

  return {
    metrics: {
      publishedRubric,
      ...matches,
      bailOuts,
      meanLatencyMs: mean(latencies),
      medianLatencyMs,
      p95LatencyMs,
    },
    notes: [
      `Tool match ${percent(matches.toolMatch)}, argument match ${percent(matches.argumentMatch)}, ` +
        `half credit ${percent(matches.halfCredit)}, bail-outs ${bailOuts}.` +
        (publishedRubric === null
          ? ""
          : ` By Macrokit's published rubric: ${decimal(publishedRubric * 100)}%.`),
      `Latency ${duration(medianLatencyMs / 1000)} (median), ${duration(p95LatencyMs / 1000)} (95th percentile).`,
    ],
    tables: [
      {
        title: "Matches",
        heading: ["by", "", "tool", "arguments", "half credit", "median latency"],
        rows: matchRows(results),
      },
      { title: "Confusion", heading: ["expected", "chosen", "replies"], rows: confusionRows(results) },
      { title: "Bail-outs", heading: ["kind", "replies", "the model"], rows: bailOutRows },
    ].filter(({ rows }) => rows.length > 0),
  };
}
