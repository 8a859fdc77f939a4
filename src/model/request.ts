import type { ChatCompletionCreateParams } from "openai/resources/chat/completions";
import { ReplyAssembler } from "./assemble.ts";
import type { Usage } from "./chat.ts";
import { describeNetworkError, type Endpoint } from "./endpoint.ts";
import { RequestFailure } from "./failures.ts";
import { readReply } from "./stream.ts";

export type CompletionResult = {
  assembler: ReplyAssembler;
  usage: Usage;
  timedOut: boolean;
  failure?: RequestFailure;
};

/** At the timeout, a stream counts as stalled if its last token is older than this. */
const getStallThresholdMs = (timeoutMs: number) => Math.min(60_000, timeoutMs / 2);

function toRequestFailure(error: unknown): RequestFailure {
  if (error instanceof RequestFailure) return error;
  if (error instanceof Error && error.cause instanceof RequestFailure) return error.cause;
  return new RequestFailure("dropped", describeNetworkError(error), { cause: error });
}

/** Sends one completion request, without retries. Throws only if `signal` aborts. */
export async function requestCompletion(
  endpoint: Endpoint,
  body: Record<string, unknown>,
  { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
): Promise<CompletionResult> {
  signal?.throwIfAborted();
  const assembler = new ReplyAssembler();
  const abortController = new AbortController();
  const abort = () => abortController.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener("abort", abort);
  const startMs = performance.now();
  const getElapsedMs = () => performance.now() - startMs;

  let failure: RequestFailure | undefined;
  try {
    const response = await endpoint.sdk.chat.completions
      .create(body as unknown as ChatCompletionCreateParams, { signal: abortController.signal })
      .asResponse();
    if (response.body) await readReply(response.body, assembler, getElapsedMs);
    if (!assembler.finishReason) failure = new RequestFailure("cut", "the stream ended before the reply did");
    if (assembler.isPromptUnprocessed)
      failure = new RequestFailure("dropped", "a blank reply, with no prompt read");
    if (assembler.finishReason === "content_filter")
      failure = new RequestFailure("refused", "the provider's filter stopped the reply");
    if (/^(error|abort)$/.test(assembler.finishReason ?? "")) {
      failure = new RequestFailure("dropped", `the server gave up on the reply (${assembler.finishReason})`);
    }
  } catch (error) {
    failure = toRequestFailure(error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  signal?.throwIfAborted();

  const usage = assembler.measureUsage(getElapsedMs());
  if (!abortController.signal.aborted) return { assembler, usage, timedOut: false, failure };
  if (assembler.finishReason) return { assembler, usage, timedOut: false };
  if (usage.totalMs - (assembler.lastTokenMs ?? -Infinity) < getStallThresholdMs(timeoutMs))
    return { assembler, usage, timedOut: true };
  const state = assembler.lastTokenMs === undefined ? "no token came" : "the stream stalled and did not end";
  const stalled = `${state} within ${timeoutMs / 1000} s. If the server is merely slow, raise --http-timeout`;
  return { assembler, usage, timedOut: false, failure: new RequestFailure("stalled", stalled) };
}
