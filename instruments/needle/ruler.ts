import { seededRandom } from "../../src/base/random.ts";
import { TYPICAL_CHARACTERS_PER_TOKEN, writeProse } from "../timed-prompts/prose.ts";
import { type Plan, promptFor, writeHaystack } from "./haystack.ts";

/** Turns a depth into characters of prose. The frame is the rest: chat template, facts and question. */
export type Ruler = { frameTokens: number; charactersPerToken: number; isCalibrated: boolean };

/** About 500 tokens: cheap to prefill, and long enough to use most of the vocabulary. */
const SAMPLE_CHARACTERS = 2500;

function frameOf(plan: Plan): string {
  // Under the haystack's own title, it would leave the start of that haystack in the cache.
  return promptFor(writeHaystack({ ...plan, title: "Notebook 0000" }, 0), {
    text: plan.questions[0]?.text ?? "",
  });
}

export function roughRuler(plan: Plan): Ruler {
  const frameTokens = Math.round(frameOf(plan).length / 3.3);
  return { frameTokens, charactersPerToken: TYPICAL_CHARACTERS_PER_TOKEN, isCalibrated: false };
}

/** From the server's count of three short prompts, since few servers will count without reading. */
export async function calibrate(
  plan: Plan,
  countTokens: (prompt: string) => Promise<number | undefined>,
  window = Infinity,
): Promise<Ruler> {
  const opening = "Read this. ";
  const sample = writeProse(seededRandom("sample"), Math.min(SAMPLE_CHARACTERS, 3 * window));
  const without = await countTokens(opening.trim());
  const withSample = without && (await countTokens(opening + sample.trim()));
  const frameTokens = withSample && withSample > without && (await countTokens(frameOf(plan)));
  if (!frameTokens) return roughRuler(plan);
  return { frameTokens, charactersPerToken: sample.length / (withSample - without), isCalibrated: true };
}

export function charactersFor(depth: number, { frameTokens, charactersPerToken }: Ruler): number {
  // The prose ends with a whole sentence, and so runs over by half of one on average.
  return Math.max(0, Math.round((depth - frameTokens) * charactersPerToken) - 35);
}

/** The ruler that would have given `depth`, where this one gave `counted`. */
export function corrected(ruler: Ruler, depth: number, counted: number): Ruler {
  const ratio = (depth - ruler.frameTokens) / (counted - ruler.frameTokens);
  return { ...ruler, charactersPerToken: ruler.charactersPerToken * ratio };
}
