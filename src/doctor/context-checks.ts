import { randomInt } from "node:crypto";
import { ItemError } from "../base/errors.ts";
import { groupBy } from "../base/group-by.ts";
import { getContextAdvice, getFixAdvice } from "../model/advice.ts";
import type { Reply } from "../model/chat.ts";
import { RequestFailure } from "../model/failures.ts";
import { ADAPTERS } from "../model/servers/registry.ts";
import { type CheckContext, chatUntilAnswer, sendPrompt } from "./check-context.ts";
import type { Finding } from "./finding.ts";

/** Limits the probe's duration. A larger reported context size is not verified. */
const MAX_PROBE_TOKENS = 5000;
const SENTENCE = "The river runs past the old mill and on to the sea. ";
const TOKENS_IN_SENTENCE = 13;

/** Prompts start with a random code, so that they miss the prefix cache. */
function createFiller() {
  const code = String(randomInt(1e5, 1e6));
  return {
    code,
    createPrompt: (sentences: number, ending = "Say OK.") =>
      `The code is ${code}. ${SENTENCE.repeat(sentences)}${ending}`,
  };
}

export async function checkWindow({
  deployment: { server, window },
  needs,
  maxContextTokens,
}: CheckContext): Promise<Finding> {
  if (window === undefined)
    return { status: "unknown", detail: "The server does not tell it. See the truncation check." };
  const unmet = groupBy(needs, (need) => (need.window > window ? String(need.window) : undefined));
  if (unmet.length === 0)
    return { status: "ok", detail: `${window} tokens, where ${maxContextTokens} are needed.` };
  const requirements = unmet.map(([tokens, instruments]) =>
    instruments.length === needs.length
      ? tokens
      : `${tokens} by ${instruments.map(({ name }) => name).join(", ")}`,
  );
  const note = ADAPTERS[server].hasDynamicContext
    ? " bench raises it for its own runs, but your other tools get this one."
    : "";
  const detail = `${window} tokens is less than is needed: ${requirements.join("; ")}.${note}`;
  return { status: "fault", detail, fix: getContextAdvice(server, maxContextTokens) };
}

export async function checkPrefixCache(checkContext: CheckContext): Promise<Finding> {
  const { server } = checkContext.deployment;
  const { createPrompt } = createFiller();
  const { usage: cold } = await sendPrompt(checkContext, createPrompt(40), { maxTokens: 1 });
  const { usage: warm } = await sendPrompt(checkContext, createPrompt(40, "Say yes."), { maxTokens: 1 });
  const fix = `Each turn of an episode will read the whole conversation again. ${getFixAdvice("cache", server)}`;
  if (warm.cachedTokens !== undefined && warm.promptTokens) {
    const detail = `${warm.cachedTokens} of ${warm.promptTokens} tokens of a repeated prompt came from the cache.`;
    if (warm.cachedTokens >= warm.promptTokens / 2) return { status: "ok", detail };
    // Hosted APIs cache only longer prompts than this.
    return { status: server === "unknown" ? "note" : "fault", detail, fix };
  }
  const detail = `A repeated prompt took ${Math.round(warm.totalMs)} ms against ${Math.round(cold.totalMs)} ms. The server does not count cached tokens.`;
  if (cold.totalMs < 200) return { status: "unknown", detail: `${detail} That is too quick to tell.` };
  return warm.totalMs < 0.6 * cold.totalMs ? { status: "ok", detail } : { status: "note", detail, fix };
}

/** Converts the client's overflow and truncation errors to "refused" and "cut". */
async function catchOverflow(pendingReply: Promise<Reply>): Promise<Reply | "refused" | "cut"> {
  try {
    const reply = await pendingReply;
    return reply.finish === "context_overflow" && reply.usage.promptTokens === undefined ? "refused" : reply;
  } catch (error) {
    if (!(error instanceof ItemError)) throw error;
    const kind = error.cause instanceof RequestFailure ? error.cause.kind : undefined;
    if (kind === "overflow" || kind === "refused") return "refused";
    if (error.reason === "truncated_prompt") return "cut";
    throw error;
  }
}

export async function checkTruncation(checkContext: CheckContext): Promise<Finding> {
  const { deployment, maxContextTokens } = checkContext;
  const { server, window } = deployment;
  // Use a new code for each request: a count that excludes cached tokens would look like truncation.
  const countTokens = async (sentences: number) =>
    (await sendPrompt(checkContext, createFiller().createPrompt(sentences), { maxTokens: 1 })).usage
      .promptTokens ?? 0;
  const shortTokens = await countTokens(10);
  const longTokens = await countTokens(30);
  const isCounted = shortTokens > 0 && longTokens > shortTokens;
  const tokensPerSentence = isCounted ? (longTokens - shortTokens) / 20 : TOKENS_IN_SENTENCE;
  const targetTokens =
    window === undefined ? 0.97 * maxContextTokens : Math.min(1.2 * window, MAX_PROBE_TOKENS);
  const sentences = Math.ceil((targetTokens - shortTokens) / tokensPerSentence) + (isCounted ? 10 : 0);
  const sentTokens = Math.round(
    isCounted ? shortTokens + (sentences - 10) * tokensPerSentence : targetTokens,
  );

  const { code, createPrompt } = createFiller();
  const askForCode = (length: number) =>
    chatUntilAnswer(checkContext, {
      messages: [{ role: "user", content: createPrompt(length, "What is the code?") }],
    });
  const reply = await catchOverflow(
    isCounted ? sendPrompt(checkContext, createPrompt(sentences), { maxTokens: 1 }) : askForCode(sentences),
  );
  const createFault = (detail: string): Finding => ({
    status: "fault",
    detail,
    fix: getContextAdvice(server, maxContextTokens),
  });
  if (reply === "cut")
    return createFault(`The server silently cuts long prompts: it read only part of ${sentTokens} tokens.`);
  if (reply === "refused") {
    if (sentTokens > (window ?? Infinity))
      return { status: "ok", detail: "A prompt beyond the window is refused, not cut." };
    return createFault(`A prompt of ${sentTokens} tokens was refused, so the window is smaller than that.`);
  }
  const notTruncated: Finding = {
    status: "ok",
    detail: `A prompt of about ${sentTokens} tokens was read whole. Longer ones were not tried.`,
  };
  if (isCounted) {
    const readTokens = reply.usage.promptTokens ?? 0;
    return readTokens >= 0.98 * sentTokens
      ? notTruncated
      : createFault(
          `The server silently cuts long prompts: it read only ${readTokens} tokens of ${sentTokens}.`,
        );
  }
  if (reply.content.includes(code)) return notTruncated;
  return (await askForCode(1)).content.includes(code)
    ? createFault(
        `The model repeats a code from a short prompt, but not from the start of ${sentTokens} tokens: the server may be cutting it.`,
      )
    : {
        status: "unknown",
        detail: "The server counts no tokens and the model cannot repeat a code, so a cut would go unseen.",
      };
}
