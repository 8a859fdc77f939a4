import { z } from "zod";
import { wholeNumber } from "../number-options.ts";
import { pathOption } from "../path-option.ts";

const text = z.string().min(1, { error: "must not be empty" }).optional();

export const options = z.object({
  judgeModel: text.describe("The model that scores the answers [none: they are stored for regrade]"),
  judgeEndpoint: text.describe("The judge's server, with its key in JUDGE_API_KEY [the model's own]"),
  judgeSeed: wholeNumber(0, 2 ** 31 - 1001)
    .default(42)
    .describe("The judge's seed [42]"),
  judgeMaxTokens: wholeNumber(1, 1e7)
    .default(4096)
    .describe("The cap on each of the judge's replies, reasoning included [4096]"),
  judgeContext: wholeNumber(128, 1e8).optional().describe("The judge's context window [--context, or 8192]"),
  rubric: pathOption("Your own rubric, which the judge reads whole"),
});
export type Options = z.infer<typeof options>;

/** Room for a prompt and a long answer, or for a rubric, an answer and a verdict. */
export const WINDOW = 8192;
