import { join } from "node:path";
import { z } from "zod";
import { ItemError, UsageError } from "../../src/base/errors.ts";
import { readRecords } from "../../src/base/json-lines.ts";
import { listSome } from "../../src/base/text.ts";
import { splitReasoning } from "../../src/model/reasoning.ts";
import type { Context } from "../../src/run/instrument.ts";
import { mean, median } from "../../src/stats/estimate.ts";
import { BUNDLED, type Question } from "./items.ts";
import { Judge, NoVerdict } from "./judge.ts";
import type { Options } from "./options.ts";
import { TOP_SCORE, verdictSchema } from "./verdict.ts";

const sampleSchema = z.object({
  id: z.string().trim().min(1),
  item: z.string().trim(),
  answer: z
    .string()
    .transform((text) => splitReasoning(text).answer)
    .refine((text) => text.trim() !== "", { error: "is empty, and no judge sees an empty answer" }),
  score: z.preprocess(
    (score) => (typeof score === "string" && /^\s*\d+(\.\d+)?\s*$/.test(score) ? Number(score) : score),
    verdictSchema.shape.score,
  ),
});

/** An answer whose score is known. */
export type Sample = { id: string; question: Question; answer: string; score: number };

export function readSamples(file: string | undefined, questions: Question[]): Sample[] {
  const records = readRecords(file ?? join(BUNDLED, "starter-v1-sample.jsonl"), sampleSchema);
  return records.map(({ item, source, ...sample }) => {
    const question = questions.find(({ id }) => id === item);
    if (question) return { ...sample, question };
    const ids = listSome(
      questions.map(({ id }) => id),
      20,
    );
    throw new UsageError(
      `${source}: the battery has no item "${item}". Correct it, or check --from. It has: ${ids}.`,
    );
  });
}

/** A sample's reference score, and the judge's in each repeat. Null is a verdict that could not be read. */
export type Graded = { id: string; reference: number; scores: (number | null)[] };

/** In points out of 10. */
export type Calibration = {
  /** The mean distance from the reference. An unreadable verdict counts as the whole scale. */
  error: number;
  /** The mean distance between two verdicts on one answer. Null if no answer has two. */
  spread: number | null;
  /** Above 0 for a judge that is kinder than the reference. */
  bias: number | null;
  unreadable: number;
};

const meanIfAny = (values: number[]) => (values.length > 0 ? mean(values) : null);

export function calibrationOf(graded: Graded[]): Calibration {
  const offsets = graded.flatMap(({ reference, scores }) =>
    scores.map((score) => (score === null ? null : score - reference)),
  );
  const spreads = graded.flatMap(({ scores }) => {
    const read = scores.filter((score) => score !== null);
    return (
      meanIfAny(read.flatMap((one, at) => read.slice(0, at).map((other) => Math.abs(one - other)))) ?? []
    );
  });
  return {
    error: mean(offsets.map((offset) => Math.abs(offset ?? TOP_SCORE))),
    spread: meanIfAny(spreads),
    bias: meanIfAny(offsets.filter((offset) => offset !== null)),
    unreadable: offsets.filter((offset) => offset === null).length,
  };
}

/** The error of the best judge that reads nothing and gives one score throughout. */
export function constantError(samples: Pick<Sample, "score">[]): number {
  const scores = samples.map(({ score }) => score);
  const middle = median(scores) ?? 0;
  return mean(scores.map((score) => Math.abs(score - middle)));
}

/** Best first. */
export function ranked<C extends Calibration>(candidates: C[]): C[] {
  const distance = ({ error, spread }: Calibration) => error + (spread ?? 0);
  return candidates.toSorted((a, b) => distance(a) - distance(b));
}

export type Candidate = Calibration & { model: string; samples: Graded[] };

/**
 * Each repeat has the next seed, which also changes the tags in the prompt: a change that should move no score.
 * A fault of the server says nothing of the judge, and leaves it unmeasured.
 */
export async function measureJudge(
  model: string,
  samples: Sample[],
  context: Context<Options>,
): Promise<Candidate | { model: string; problem: string }> {
  const releases: (() => Promise<void>)[] = [];
  const judge = new Judge(model, { ...context, defer: (release) => void releases.push(release) });
  const graded: Graded[] = [];
  try {
    for (const { id, question, answer, score: reference } of samples) {
      const scores: Graded["scores"] = [];
      for (let repeat = 0; repeat < context.settings.repeats; repeat++) {
        const verdict = await judge
          .grade(question, answer, context.options.judgeSeed + repeat)
          .catch((error) => {
            if (!(error instanceof NoVerdict)) throw error;
          });
        scores.push(verdict?.score ?? null);
      }
      graded.push({ id, reference, scores });
      context.log(
        `${model}  ${id}  reference ${reference}, judged ${scores.map((score) => score ?? "?").join(" ")}`,
      );
    }
    return { model, ...calibrationOf(graded), samples: graded };
  } catch (error) {
    if (!(error instanceof ItemError) || context.signal.aborted) throw error;
    return { model, problem: error.message };
  } finally {
    // Before the next judge loads, since they may share a GPU.
    await Promise.allSettled(releases.map((release) => release()));
  }
}
