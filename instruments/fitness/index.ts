import { join } from "node:path";
import { z } from "zod";
import { LETTERS, UNKNOWN } from "../../src/answer/mentions.ts";
import { IMPOSSIBLE } from "../../src/answer/read.ts";
import { readRecords } from "../../src/base/json-lines.ts";
import { packageRoot } from "../../src/base/paths.ts";
import { plural } from "../../src/base/text.ts";
import type { Result } from "../../src/run/instrument.ts";
import { sum } from "../../src/stats/estimate.ts";
import { countCause, questionInstrument, questionItem } from "../questions.ts";
import { questionOf } from "./questions.ts";
import { recordSchema } from "./records.ts";

const searchFacts = z.object({
  missed: z.number(),
  volatile: z.number(),
  needless: z.number(),
  stable: z.number(),
});

/** Both ways of getting search wrong, over the answers that could be read. */
function searchFigures(results: Result[]) {
  const all = results.flatMap(
    ({ outcome }) => (outcome.status === "scored" && searchFacts.safeParse(outcome.facts?.search).data) || [],
  );
  const total = (name: keyof z.infer<typeof searchFacts>) => sum(all.map((facts) => facts[name]));
  const [missed, volatile, needless, stable] = [
    total("missed"),
    total("volatile"),
    total("needless"),
    total("stable"),
  ];
  const note =
    `Search: missed ${missed} of ${plural(volatile, "question")} that needed one, ` +
    `and searched for ${needless} of ${stable} that did not.`;
  return {
    metrics: {
      missedSearchRate: volatile > 0 ? missed / volatile : null,
      needlessSearchRate: stable > 0 ? needless / stable : null,
    },
    notes: all.length > 0 ? [note] : [],
  };
}

export const fitness = questionInstrument({
  name: "fitness",
  purpose: "Judgement for agent work: effort, routing, planning, logic, knowledge, doctrine and search",
  options: z.object({}),
  balancedBy: "dimension",
  mixedAnswers: [2, 3, 4, 5, 6, 7, 8, 9].flatMap((rating) =>
    LETTERS.slice(0, 5).map((letter) => `${UNKNOWN}, ${IMPOSSIBLE}, ${rating}, ${letter}`),
  ),

  async items(from = join(packageRoot, "tasks/fitness")) {
    return readRecords(from, recordSchema).map((record) =>
      questionItem(record.id, { dimension: record.dimension }, questionOf(record), record.answer),
    );
  },

  figures(results) {
    const search = searchFigures(results);
    const overconfident = countCause(results, "overconfident");
    const note = `In ${plural(overconfident, "attempt")} the model gave a confident answer where there was none to give.`;
    return {
      metrics: { overconfident, ...search.metrics },
      notes: [...(overconfident > 0 ? [note] : []), ...search.notes],
    };
  },
});
