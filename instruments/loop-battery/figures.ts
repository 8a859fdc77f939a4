import { z } from "zod";
import { groupBy } from "../../src/base/group-by.ts";
import { plural } from "../../src/base/text.ts";
import { percent } from "../../src/report/format.ts";
import type { Figures, Result } from "../../src/run/instrument.ts";
import type { Header } from "../../src/run/records.ts";
import { mean, median, sum } from "../../src/stats/estimate.ts";
import { loopFactsSchema } from "./repetition.ts";

const factsSchema = z.object({
  replyHash: z.string(),
  reasoningRepetition: z.number().optional(),
  answerRepetition: z.number().optional(),
  loop: loopFactsSchema.optional(),
});
export type Facts = z.infer<typeof factsSchema>;

function metricsOf(runs: Facts[]) {
  const loops = runs.flatMap(({ loop }) => loop ?? []);
  const meanOf = (values: number[]) => (values.length > 0 ? mean(values) : null);
  return {
    runawayRate: meanOf(runs.map(({ loop }) => (loop ? 1 : 0))),
    loopStartToken: median(loops.map(({ startToken }) => startToken)) ?? null,
    tokensWasted: sum(loops.map(({ wastedTokens }) => wastedTokens)),
    reasoningRepetition: meanOf(runs.flatMap(({ reasoningRepetition }) => reasoningRepetition ?? [])),
    answerRepetition: meanOf(runs.flatMap(({ answerRepetition }) => answerRepetition ?? [])),
  };
}

export function loopFigures(results: Result[], { settings, deployment }: Header): Figures {
  const runs = results.flatMap(({ id, outcome }) =>
    outcome.status === "scored" ? { id, ...factsSchema.parse(outcome.facts) } : [],
  );
  if (runs.length === 0) return {};
  const byPrompt = groupBy(runs, ({ id }) => id);
  const runaways = (some: Facts[]) => `${some.filter(({ loop }) => loop).length} of ${some.length}`;
  const share = (value: number | null) => (value === null ? "–" : percent(value));
  const rows = byPrompt.map(([id, own]) => {
    const { loopStartToken, tokensWasted, reasoningRepetition, answerRepetition } = metricsOf(own);
    const parts = [...new Set(own.flatMap(({ loop }) => loop?.part ?? []))].join(" and ");
    const began = loopStartToken === null ? "–" : `${parts}, token ${Math.round(loopStartToken)}`;
    return [
      id,
      runaways(own),
      began,
      String(tokensWasted),
      share(reasoningRepetition),
      share(answerRepetition),
    ];
  });

  const metrics = metricsOf(runs);
  const notes = [
    `Runaway rate ${share(metrics.runawayRate)}: ${runaways(runs)} runs looped, wasting about ${plural(metrics.tokensWasted, "token")}.`,
  ];
  const identical = byPrompt.filter(
    ([, own]) => own.length > 1 && new Set(own.map(({ replyHash }) => replyHash)).size === 1,
  );
  if (identical.length > 0 && deployment.server !== "control") {
    const advice =
      settings.temperature === 0
        ? "Decoding is greedy: set the --temperature that you use."
        : "The server may be ignoring the temperature.";
    notes.push(
      `The runs came out identical for ${plural(identical.length, "prompt")}, so the repeats add nothing. ${advice}`,
    );
  }
  const heading = [
    "prompt",
    "runaways",
    "loop began in",
    "tokens wasted",
    "repeated reasoning",
    "repeated answer",
  ];
  return {
    metrics: { ...metrics, identicalPrompts: identical.length },
    notes,
    tables: [{ title: "Loops", heading, rows }],
  };
}
