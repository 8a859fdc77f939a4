import { z } from "zod";
import { UsageError } from "../../src/base/errors.ts";
import { oneLine, plural, shellQuote } from "../../src/base/text.ts";
import { decimal, table } from "../../src/report/format.ts";
import { type CallOptions, withContext } from "../../src/run/context.ts";
import { resolveInstrumentOptions } from "../../src/run/resolve-options.ts";
import { selectItems } from "../../src/run/select.ts";
import { settingsSchema } from "../../src/run/settings.ts";
import { type Candidate, constantError, measureJudge, ranked, readSamples } from "./calibration.ts";
import { battery } from "./index.ts";
import { readQuestions } from "./items.ts";
import { checkJudge } from "./judge-server.ts";
import { options as optionsSchema } from "./options.ts";

const REPEATS = 3;

type Ranking = {
  /** Null if none does better than a constant score. */
  best: string | null;
  judges: Candidate[];
  unmeasured: { model: string; problem: string }[];
  constantError: number;
  answers: number;
  repeats: number;
  rubric: string | undefined;
};

export function renderRanking({
  best,
  judges,
  unmeasured,
  constantError,
  answers,
  repeats,
  rubric,
}: Ranking): string {
  const points = (value: number | null) => (value === null ? "–" : decimal(value, 2));
  const rows = judges.map(({ model, error, spread, bias, unreadable }, index) => [
    String(index + 1),
    oneLine(model),
    ...[error, spread, bias].map(points),
    `${unreadable} of ${answers * repeats}`,
  ]);
  const ranking = [
    `${table(["rank", "judge", "error", "spread", "bias", "unreadable"], rows)}\n`,
    `${plural(answers, "answer")}, each judged ${repeats} times by rubric ${rubric}. Figures are points out of 10.`,
    "Error is the distance from the reference, and spread the distance between repeats. The least sum ranks first.",
    `One constant score would have an error of ${points(constantError)}.`,
    best
      ? `Pin it with: --judge-model ${oneLine(shellQuote(best))}`
      : "No candidate does better than that. Try a stronger model.",
  ];
  const faults = unmeasured.map(({ problem }) => `Not ranked: ${oneLine(problem)}`);
  return [...(judges.length > 0 ? ranking : []), ...faults].join("\n");
}

/** Ranks candidate judges, one after another, by agreement with a reference sample and with themselves. */
export async function calibrate(
  call: CallOptions & { judges: string[]; sample?: unknown },
): Promise<Ranking> {
  const settings = settingsSchema.parse({ repeats: REPEATS, ...call });
  const options = optionsSchema.parse(resolveInstrumentOptions(battery, call));
  const names = [...new Set(call.judges.map((name) => name.trim()).filter(Boolean))];
  const sample = z.string().optional().safeParse(call.sample);
  if (names.length === 0) throw new UsageError("Name the candidates, as in --judges qwen3:14b,gemma3:12b.");
  if (!sample.success) throw new UsageError("--sample is given more than once. Keep one.");
  if (settings.repeats < 2) throw new UsageError("Self-consistency needs --repeats 2 or more.");
  if (settings.from && !sample.data)
    throw new UsageError("Your battery needs scored answers of its own. Give them with --sample.");

  const questions = readQuestions(settings.from, options);
  const all = readSamples(sample.data, questions).map((each) => ({ ...each.question, ...each }));
  const samples = selectItems(all, settings);

  return withContext(call, { settings, options }, async (untyped) => {
    const context = { ...untyped, options };
    for (const name of names) await checkJudge(name, context);
    const measured = [];
    for (const name of names) measured.push(await measureJudge(name, samples, context));

    const judges = ranked(measured.filter((each) => "samples" in each));
    const floor = constantError(samples);
    return {
      best: judges.find(({ error }) => error < floor)?.model ?? null,
      judges,
      unmeasured: measured.filter((each) => "problem" in each),
      constantError: floor,
      answers: samples.length,
      repeats: settings.repeats,
      rubric: questions[0]?.rubric.hash,
    };
  });
}
