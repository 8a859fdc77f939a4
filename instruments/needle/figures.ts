import { groupBy } from "../../src/base/group-by.ts";
import { plural } from "../../src/base/text.ts";
import {
  computeMedianOfDefined,
  computePrefillRate,
  describeTimingSource,
  exceedsCachedFraction,
  explainMissingPrefillRate,
} from "../../src/model/rates.ts";
import { percent, shown } from "../../src/report/format.ts";
import { tokensPerSecond } from "../../src/run/cost.ts";
import type { Figures, Result } from "../../src/run/instrument.ts";
import type { Header } from "../../src/run/records.ts";
import { questionsOf } from "./items.ts";
import { type Facts, factsSchema } from "./mark.ts";

/** A depth holds if this share of its answers is right. */
const PASS_MARK = 0.85;
/** Of a haystack's first question, a long chat template may have up to this share in the cache. */
const LONG_TEMPLATE_SHARE = 0.5;

type Answer = Result & Facts & { score: number };
type Depth = { depth: number; answers: Answer[]; others: Result[] };

const columnOf = ({ groups }: Pick<Result, "groups">) => groups.position ?? groups.kind;
const countOf = (answers: Answer[], test: (answer: Answer) => boolean) => answers.filter(test).length;

/** Over the replies that were not cut off. */
function accuracyOf(answers: Answer[]): { share?: number; cell: string } {
  const [right, finished] = [countOf(answers, (a) => a.score === 1), countOf(answers, (a) => !a.isCutOff)];
  return finished > 0 ? { share: right / finished, cell: `${right}/${finished}` } : { cell: "–" };
}

/** Where the server does not report its cache, only a far quicker second question shows that the first missed it. */
function uncached(answers: Answer[]): Answer[] {
  return answers.filter(({ usage, isFirst, repeat }) => {
    if (usage.cachedTokens !== undefined)
      return !exceedsCachedFraction(usage, isFirst ? LONG_TEMPLATE_SHARE : undefined);
    const later = answers.filter((answer) => answer.repeat === repeat && !answer.isFirst);
    const laterMs = computeMedianOfDefined(later.map((answer) => answer.usage.firstTokenMs));
    return isFirst && laterMs !== undefined && (usage.firstTokenMs ?? 0) > 2 * laterMs;
  });
}

function speedOf(answers: Answer[]) {
  const cold = uncached(answers);
  const later = answers.filter((answer) => !answer.isFirst && !cold.includes(answer));
  return {
    promptTokens: computeMedianOfDefined(answers.map(({ usage }) => usage.promptTokens)),
    prefillTokensPerSecond: computeMedianOfDefined(cold.map(({ usage }) => computePrefillRate(usage))),
    generationTokensPerSecond: tokensPerSecond(answers.map(({ cost }) => cost)),
    timeToFirstTokenMs: computeMedianOfDefined(cold.map(({ usage }) => usage.firstTokenMs)),
    laterTimeToFirstTokenMs: computeMedianOfDefined(later.map(({ usage }) => usage.firstTokenMs)),
  };
}

function whyNoPrefillIn(answers: Answer[]): string {
  const cold = uncached(answers);
  const isCounted = answers.some(({ usage }) => usage.promptTokens);
  if (cold.length > 0 || !isCounted)
    return explainMissingPrefillRate(
      cold.map(({ usage }) => usage),
      "Ask for a longer depth",
    );
  return answers.some(({ usage }) => usage.cachedTokens !== undefined)
    ? "most of each prompt came from the cache. Change --seed, or ask for a longer depth"
    : "the server does not report its cache, and no first question was much slower than the later ones";
}

/** One note for each reason. */
function prefillNotes(depths: Depth[]): string[] {
  const unknown = depths.filter(({ answers }) => speedOf(answers).prefillTokensPerSecond === undefined);
  return groupBy(unknown, ({ answers }) => whyNoPrefillIn(answers)).map(
    ([why, members]) =>
      `Prefill speed is unknown at ${members.map(({ depth }) => depth).join(", ")}: ${why}.`,
  );
}

/** The longest depth up to which every depth holds, and in words what ends it. */
function reachOf(
  depths: Depth[],
  { options, settings }: Header,
  counts: (groups: Result["groups"]) => boolean,
): { tokens?: number; text: string } {
  // Of a whole depth, whatever was selected or skipped, so that a verdict holds however the rest would go.
  const planned = questionsOf(Number(options.needles)).filter(counts).length * settings.repeats;
  const holds = (right: number) => right >= PASS_MARK * planned;
  let tokens: number | undefined;
  const atLeast = (why: string) => ({
    tokens,
    text: `${tokens ? `at least ${tokens} tokens` : "unknown"} (${why})`,
  });
  for (const { depth, answers: all } of depths) {
    const answers = all.filter(({ groups }) => counts(groups));
    if (answers.length === 0) return atLeast(`${depth} was not measured`);
    const right = countOf(answers, ({ score }) => score === 1);
    const misses = answers.filter(({ score, isCutOff }) => score < 1 && !isCutOff);
    if (!holds(planned - countOf(misses, ({ isCounted }) => isCounted)))
      return { tokens, text: tokens ? `${tokens} tokens (${depth} falls short)` : `below ${depth} tokens` };
    if (!holds(planned - misses.length)) return atLeast(`${depth} may have been cut by the server`);
    if (!holds(right)) {
      return atLeast(
        answers.length < planned
          ? `only ${answers.length} of ${plural(planned, "question")} measured at ${depth}`
          : `too many replies were cut off at ${depth}`,
      );
    }
    tokens = depth;
  }
  return atLeast("the longest depth asked");
}

function accuracyRow({ depth, answers, others }: Depth, columns: string[]): string[] {
  const cutOff = countOf(answers, ({ isCutOff }) => isCutOff);
  const apart = groupBy(others, ({ outcome }) => `${outcome.status} (${outcome.cause})`);
  const { share } = accuracyOf(answers);
  return [
    String(depth),
    ...columns.map((column) => accuracyOf(answers.filter((answer) => columnOf(answer) === column)).cell),
    share === undefined ? "–" : percent(share),
    [
      ...(cutOff > 0 ? [`${cutOff} cut off`] : []),
      ...apart.map(([why, { length }]) => `${length} ${why}`),
    ].join(", "),
  ];
}

export function needleFigures(results: Result[], header: Header): Figures {
  const { items, deployment } = header;
  const isModel = deployment.server !== "control";
  const all = results.flatMap(({ outcome, ...rest }): Answer | [] => {
    if (outcome.status !== "scored") return [];
    const facts = factsSchema.parse(outcome.facts);
    // Nothing cuts a control's prompt.
    return { ...rest, outcome, score: outcome.score, ...facts, isCounted: facts.isCounted || !isModel };
  });
  const depths = groupBy(items, ({ groups }) => groups.depth).map(
    ([depth]): Depth => ({
      depth: Number(depth),
      answers: all.filter(({ groups }) => groups.depth === depth),
      others: results.filter(({ groups, outcome }) => groups.depth === depth && outcome.status !== "scored"),
    }),
  );
  const columns = groupBy(items, columnOf).map(([column]) => column);
  const effective = reachOf(depths, header, () => true);
  const retrieval = reachOf(depths, header, ({ kind }) => kind === "plain");
  const byDepth = depths.flatMap(({ depth, answers }) =>
    Object.entries({ accuracy: accuracyOf(answers).share, ...speedOf(answers) }).map(([name, value]) => [
      `${name}@${depth}`,
      value ?? null,
    ]),
  );
  const timed = depths.filter(({ answers }) => isModel && answers.length > 0);
  const uncounted = countOf(all, ({ isCounted }) => !isCounted);
  const cutOff = countOf(all, ({ isCutOff }) => isCutOff);

  return {
    metrics: {
      effectiveContext: effective.tokens ?? null,
      retrievalContext: retrieval.tokens ?? null,
      ...Object.fromEntries(byDepth),
    },
    notes: [
      `Effective context, with ${percent(PASS_MARK)} of answers right: ${effective.text}.`,
      `For plain retrieval alone: ${retrieval.text}.`,
      ...(cutOff > 0
        ? [
            `The score, overall and by group, includes ${plural(cutOff, "cut-off answer")} as 0. ` +
              "The table of right answers does not include them.",
          ]
        : []),
      ...prefillNotes(timed),
      ...(uncounted > 0
        ? [
            `The server gave no usable token count for ${plural(uncounted, "prompt")}. ` +
              "Their depth is an estimate, and a silent cut would look like a miss.",
          ]
        : []),
    ],
    tables: [
      {
        title: "Right answers, by the needle's position and by kind",
        heading: ["depth", ...columns, "right", "set apart"],
        rows: depths.map((depth) => accuracyRow(depth, columns)),
      },
      {
        title: `Speed, timed by ${describeTimingSource(all.map(({ usage }) => usage))}`,
        heading: [
          "depth",
          "prompt tokens",
          "prefill tokens/s",
          "generation tokens/s",
          "first token, uncached",
          "later questions",
        ],
        rows: timed.map(({ depth, answers }) => {
          const speed = speedOf(answers);
          return [
            String(depth),
            shown.count(speed.promptTokens),
            shown.rate(speed.prefillTokensPerSecond),
            shown.rate(speed.generationTokensPerSecond),
            shown.time(speed.timeToFirstTokenMs),
            shown.time(speed.laterTimeToFirstTokenMs),
          ];
        }),
      },
    ].filter(({ rows }) => rows.length > 0),
  };
}
