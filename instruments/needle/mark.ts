import { z } from "zod";
import { type Reply, usageSchema } from "../../src/model/chat.ts";
import type { Scored } from "../../src/run/records.ts";
import { isEmptyReply } from "../single-turn.ts";
import { ABSENT } from "./haystack.ts";

export const evidenceSchema = z.object({
  /** Null where the right answer is that there is none. */
  code: z.string().nullable(),
  needles: z.array(z.string()),
  lookAlikes: z.array(z.string()),
  /** Whether this was the first request on its haystack. */
  isFirst: z.boolean(),
  /** Whether the server's count confirmed the depth. */
  isCounted: z.boolean(),
  /** Whether the server's count left out the part of the prompt that it had cached. */
  isCacheHit: z.boolean().optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const factsSchema = evidenceSchema
  .pick({ isFirst: true, isCounted: true })
  .extend({ usage: usageSchema, isCutOff: z.boolean() });
export type Facts = z.infer<typeof factsSchema>;

/** Six digits that are no part of a longer word or number, with or without a thousands separator. */
const CODE = /(?<![\p{L}\d]|\d[.,])\d{3}[, ]?\d{3}(?![\p{L}\d]|\.\d)/gu;

/** A first line or sentence that is the answer alone, and that no "or" follows. */
const BARE_OPENING = /^[\s*_`"]*(none|\d{3}[, ]?\d{3})[*_`"]*(?:[.!][*_`"]*\s|[ \t]*\r?\n)(?![\s(*_]*or\b)/i;

const SAYS_ABSENT = new RegExp(
  [
    "\\b(none|unknown|n/a)\\b",
    "\\bthere( is| are| was|['’]s) no\\b",
    "\\bno (such|mention|information|record|(access )?code)\\b",
    "(\\bnot|n['’]t|cannot|never|unable to)( \\w+){0,2} " +
      "(know|have|exist|giv|say|stat|mention|list|provid|specif|contain|includ|appear|find|found|present|available|in the)",
  ].join("|"),
  "i",
);

export function codesIn(text: string): string[] {
  const plain = text.replace(/(?<=\d{6}),/g, " ");
  return [...new Set(plain.match(CODE)?.map((code) => code.replace(/\D/g, "")))];
}

function missOf(
  answer: string,
  { code, lookAlikes }: Evidence,
): Pick<Scored, "cause" | "detail"> | undefined {
  const codes = codesIn(answer);
  const expected = `expected ${code ?? ABSENT}`;
  const [given] = codes;
  if (codes.length > 1 || (given && answer.includes(ABSENT)))
    return { cause: "several_answers", detail: expected };
  if (given === code) return undefined;
  if (given) {
    const cause = lookAlikes.some((sentence) => sentence.includes(given)) ? "look_alike" : "wrong_code";
    return { cause, detail: `${expected}, got ${given}` };
  }
  return code === null && SAYS_ABSENT.test(answer) ? undefined : { cause: "not_found", detail: expected };
}

/** Undoes what a count without the cached tokens led the client to report. */
export function asCacheHit(reply: Reply, maxTokens: number): Reply {
  const isCapped = (reply.usage.completionTokens ?? 0) >= maxTokens;
  const ending = isCapped ? "max_tokens" : "stop";
  const finish = reply.finish === "context_overflow" ? ending : reply.finish;
  return { ...reply, finish, usage: { ...reply.usage, promptTokens: undefined } };
}

export function markNeedle(evidence: Evidence, reply: Reply): Scored {
  const miss = missOf(BARE_OPENING.exec(reply.content)?.[1] ?? reply.content, evidence);
  const isCutOff = miss !== undefined && reply.finish !== "stop";
  const facts: Facts = {
    isFirst: evidence.isFirst,
    isCounted: evidence.isCounted,
    usage: reply.usage,
    isCutOff,
  };
  const grade: Scored = { status: "scored", score: miss ? 0 : 1, checks: [], flags: [], facts };
  if (isCutOff) return { ...grade, cause: reply.finish, detail: "cut off before a right answer" };
  if (isEmptyReply(reply)) return { ...grade, cause: "empty", detail: "the model gave no answer" };
  return { ...grade, ...miss };
}
