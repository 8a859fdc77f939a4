import { z } from "zod";
import { groupBy } from "../../src/base/group-by.ts";
import { plural } from "../../src/base/text.ts";
import { describeThinking } from "../../src/model/think-switch.ts";
import { decimal, percent } from "../../src/report/format.ts";
import type { Figures, Result } from "../../src/run/instrument.ts";
import { mean } from "../../src/stats/estimate.ts";
import {
  changeInPassRate,
  type Difference,
  meanWithInterval,
  ratioOfTotals,
} from "../../src/stats/paired.ts";

export const switchSchema = z.object({
  state: z.enum(["switchable", "unstoppable", "never"]),
  name: z.string().optional(),
});

const armSchema = z.object({
  right: z.number(),
  ms: z.number(),
  tokens: z.number().optional(),
  hasReasoned: z.boolean(),
  finish: z.string(),
});
export type ArmFacts = z.infer<typeof armSchema>;

/** `on` is absent where there was no switch, and the one reply stands as `off`. */
const factsSchema = switchSchema.extend({ on: armSchema.optional(), off: armSchema });
type Pair = { id: string; on: ArmFacts; off: ArmFacts };

/** Each item's mean for either arm. Repeats are not more items. */
function byItem(pairs: Pair[], figure: (arm: ArmFacts) => number): [number, number][] {
  return groupBy(pairs, ({ id }) => id).map(([, own]) => [
    mean(own.map(({ on }) => figure(on))),
    mean(own.map(({ off }) => figure(off))),
  ]);
}

function asMetrics(name: string, difference?: Difference) {
  const [low = null, high = null] = difference?.interval ?? [];
  return { [name]: difference?.value ?? null, [`${name}Low`]: low, [`${name}High`]: high };
}

const NO_METRICS = { ...asMetrics("speedup"), ...asMetrics("tokensSaved"), ...asMetrics("accuracyChange") };

function compare(pairs: Pair[]): Figures {
  const times = byItem(pairs, ({ ms }) => ms);
  const isCounted = pairs.every(({ on, off }) => on.tokens !== undefined && off.tokens !== undefined);
  const tokens = isCounted ? byItem(pairs, (arm) => arm.tokens ?? 0) : undefined;
  const marks = byItem(pairs, ({ right }) => right);
  const speedup = ratioOfTotals(times);
  const saved = tokens && meanWithInterval(tokens.map(([on, off]) => on - off));
  const change = changeInPassRate(marks.map(([on, off]) => off - on));

  const arms = (values: [number, number][], show: (value: number) => string) =>
    [0, 1].map((arm) => show(mean(values.map((pair) => pair[arm] ?? 0))));
  const told = ({ value, interval }: Difference, show: (value: number) => string) => [
    show(value),
    interval?.map(show).join(" to ") ?? "–",
  ];
  const points = (value: number) => `${value > 0 ? "+" : ""}${decimal(value * 100, 0)}`;
  const rows = [
    [
      "seconds, and on over off",
      ...arms(times, (ms) => decimal(ms / 1000, 2)),
      ...told(speedup, (ratio) => `${decimal(ratio, 2)}×`),
    ],
    tokens && saved
      ? [
          "tokens, and tokens saved",
          ...arms(tokens, (count) => decimal(count, 0)),
          ...told(saved, (count) => decimal(count, 0)),
        ]
      : ["tokens, and tokens saved", "unknown", "unknown", "–", "–"],
    ["accuracy, and points gained", ...arms(marks, percent), ...told(change, points)],
  ];
  return {
    metrics: {
      ...asMetrics("speedup", speedup),
      ...asMetrics("tokensSaved", saved),
      ...asMetrics("accuracyChange", change),
      accuracyOn: mean(marks.map(([on]) => on)),
      accuracyOff: mean(marks.map(([, off]) => off)),
    },
    tables: [
      { title: "For each prompt", heading: ["", "reasoning on", "off", "off gives", "95% interval"], rows },
    ],
  };
}

export function noThinkFigures(results: Result[]): Figures {
  const all = results.flatMap(({ id, outcome }) =>
    outcome.status === "scored" ? { id, ...factsSchema.parse(outcome.facts) } : [],
  );
  const [first] = all;
  const pairs = all.flatMap(({ id, on, off }) => (on ? { id, on, off } : []));
  const noRatio = (why: string) => ({ metrics: NO_METRICS, notes: [`${why} There is no ratio.`] });
  if (!first) return { metrics: NO_METRICS };
  if (!all.some(({ on, off }) => on?.hasReasoned || off.hasReasoned))
    return noRatio("The model did not reason on any prompt.");
  if (pairs.length === 0) return noRatio(describeThinking({ state: "unstoppable" }));

  // The test question is only one. These replies are the proof that the switch worked.
  const leaks = pairs.filter(({ off }) => off.hasReasoned).length;
  if (leaks > 0 && 2 * leaks >= pairs.filter(({ on }) => on.hasReasoned).length) {
    return noRatio(
      `The switch had no effect: the model reasoned in ${leaks} of ${pairs.length} replies with it off.`,
    );
  }
  const cuts = pairs.flatMap(({ on, off }) => [on.finish, off.finish]).filter((finish) => finish !== "stop");
  const advice = cuts.includes("max_tokens") ? " Raise --max-tokens." : "";
  const notes = [
    `${describeThinking({ state: "switchable", name: all.find(({ on }) => on)?.name })} The score is the accuracy with it off.`,
    leaks > 0 && `With it off, the model still reasoned on ${plural(leaks, "prompt")}.`,
    cuts.length > 0 &&
      `${cuts.length} of the replies were cut short (${[...new Set(cuts)].join(", ")}), which skews the ratio.${advice}`,
  ];
  return { ...compare(pairs), notes: notes.filter((note) => note !== false) };
}
