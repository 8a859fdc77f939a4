import { sum } from "../stats/estimate.ts";
import type { ChatRequest, Message, Usage } from "./chat.ts";

/** Context sizes in tokens: `needed` is required by the instrument, and `known` is reported by the server. */
export type ContextLimits = { needed: number; known?: number };

/** Bounds on a prompt's token count, estimated without the server's tokenizer. */
export type PromptEstimate = {
  minTokens: number;
  likelyTokens: number;
  /** The lower bound if the template drops all reasoning from the conversation. */
  minTokensWithoutReasoning: number;
  /** The prompt token counts of the conversation's last two requests, latest first. */
  previousCounts: number[];
  /** The largest prompt in any conversation, which is a lower bound on the context size. */
  maxSeenTokens: number;
};

/** Estimates are approximate, so this fraction of the context counts as full. */
const FULL_WINDOW_FRACTION = 0.85;
const CHARACTERS_PER_TOKEN = 3.3;

function getMessageText(message: Message): string {
  if (message.role !== "assistant") return message.content;
  return message.content + message.toolCalls.map((call) => ` ${call.name} ${call.arguments}`).join("");
}

/** A lower bound: half a token per word, where nearly every tokenizer uses at least one. */
function estimateMinTokens(text: string): number {
  let wordCount = 0;
  for (const _ of text.matchAll(/[\p{L}\p{N}]+/gu)) wordCount++;
  return Math.floor(Math.min(wordCount / 2, text.length / 8));
}

/** Templates may drop the reasoning of all but the latest turn, and of that too after a user's message. */
function estimateDroppableTokens(earlier: readonly Message[], added: readonly Message[]): number {
  const reasoningTokens = earlier.flatMap((message) =>
    message.role === "assistant" && message.reasoning
      ? 16 + Math.min(Buffer.byteLength(message.reasoning), message.usage.completionTokens || Infinity)
      : [],
  );
  const dropped = added.some(({ role }) => role === "user") ? reasoningTokens : reasoningTokens.slice(-1);
  return sum(dropped);
}

/** Tracks each conversation's `prompt_tokens`, which must cover the messages sent and increase with them. */
export class TruncationDetector {
  /** The counts of each request, keyed by its last message. */
  private readonly checkpoints = new WeakMap<
    Message,
    Pick<PromptEstimate, "previousCounts" | "minTokensWithoutReasoning">
  >();
  private maxSeenTokens = 0;

  estimatePrompt({ messages, tools }: ChatRequest): PromptEstimate {
    const lastSeenIndex = messages.findLastIndex(
      (message, index) => index < messages.length - 1 && this.checkpoints.has(message),
    );
    const earlier = messages.slice(0, lastSeenIndex + 1);
    const added = messages.slice(lastSeenIndex + 1);
    const checkpoint = this.checkpoints.get(earlier.at(-1) as Message);
    const text = added.map(getMessageText).join("\n");
    const minAddedTokens = Math.max(1, estimateMinTokens(text));
    const reasoning = added
      .map((message) => (message.role === "assistant" ? message.reasoning : ""))
      .join("");
    const characterCount =
      text.length + reasoning.length + (checkpoint ? 0 : JSON.stringify(tools ?? "").length);
    const previousCounts = checkpoint?.previousCounts ?? [];
    const [previousTokens = 0] = previousCounts;
    const minTokensWithoutReasoning = checkpoint ? checkpoint.minTokensWithoutReasoning + minAddedTokens : 0;
    // A short first prompt is no evidence of truncation, whatever count the server reports.
    const minTokensFromPrevious =
      checkpoint || minAddedTokens > 256
        ? previousTokens + minAddedTokens - estimateDroppableTokens(earlier, added)
        : 0;
    return {
      minTokens: Math.max(minTokensFromPrevious, minTokensWithoutReasoning),
      likelyTokens: previousTokens + Math.round(characterCount / CHARACTERS_PER_TOKEN),
      minTokensWithoutReasoning,
      previousCounts,
      maxSeenTokens: this.maxSeenTokens,
    };
  }

  record({ messages }: ChatRequest, estimate: PromptEstimate, { promptTokens }: Usage): void {
    const last = messages.at(-1);
    if (!last || !promptTokens) return;
    const previousCounts = [promptTokens, ...estimate.previousCounts.slice(0, 1)];
    this.checkpoints.set(last, {
      previousCounts,
      minTokensWithoutReasoning: estimate.minTokensWithoutReasoning || promptTokens,
    });
    this.maxSeenTokens = Math.max(this.maxSeenTokens, promptTokens);
  }
}

/** The multiple of 1024 or 1000 that is within 2 of `tokens`, if any. Configured context sizes are such numbers. */
function matchRoundWindow(tokens: number): number | undefined {
  const sizes = [1024, 1000].map((unit) => Math.max(1, Math.round(tokens / unit)) * unit);
  return sizes.find((size) => Math.abs(tokens - size) <= 2);
}

/** A prompt is truncated if its count is below the lower bound, stops increasing, or equals the context size. */
export function isPromptTruncated(
  { known = Infinity }: ContextLimits,
  estimate: PromptEstimate,
  promptTokens: number,
): boolean {
  const [last, secondLast] = estimate.previousCounts;
  const hasStoppedGrowing =
    promptTokens === last && (last === secondLast || matchRoundWindow(last) !== undefined);
  return (
    promptTokens < estimate.minTokens ||
    hasStoppedGrowing ||
    promptTokens === known ||
    promptTokens === known - 1
  );
}

/** After silent truncation: true if the conversation exceeded `window.needed`, false if the context is too small. */
export function isTruncatedAtRequiredContext(
  window: ContextLimits,
  estimate: PromptEstimate,
  promptTokens: number,
): boolean {
  // Servers truncate to the context size or to half of it. A much larger earlier prompt implies half.
  const wasHalved = promptTokens < 0.75 * estimate.maxSeenTokens;
  const size = window.known ?? Math.max(estimate.maxSeenTokens, (wasHalved ? 2 : 1) * promptTokens);
  return Math.min(size, estimate.likelyTokens) >= FULL_WINDOW_FRACTION * window.needed;
}

/** After an overflow error: whether the context size is at least `window.needed`. */
export function isRejectedAtRequiredContext(
  window: ContextLimits,
  estimate: PromptEstimate,
  reportedTokens?: number,
): boolean {
  const size = reportedTokens ?? window.known;
  return size === undefined
    ? estimate.likelyTokens >= FULL_WINDOW_FRACTION * window.needed
    : size >= window.needed;
}

/** For a reply truncated below `maxTokens`: the server's context or output limit that it reached, if identifiable. */
export function findReachedLimit(
  { known }: ContextLimits,
  { promptTokens = 0, completionTokens }: Usage,
  maxTokens: number,
): { window: number } | { output: number } | undefined {
  if (completionTokens === undefined || completionTokens >= maxTokens) return undefined;
  const total = promptTokens + completionTokens;
  const window = known ?? matchRoundWindow(total);
  if (promptTokens > 0 && window && Math.abs(total - window) <= 8) return { window };
  const isRound = completionTokens >= 256 && Number.isInteger(Math.log2(completionTokens));
  return isRound && completionTokens < 0.9 * maxTokens ? { output: completionTokens } : undefined;
}
