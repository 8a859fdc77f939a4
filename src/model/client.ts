import { setTimeout as sleep } from "node:timers/promises";
import { ItemError, RunHalted } from "../base/errors.ts";
import { redactDiagnostic, redactSecrets } from "../base/secrets.ts";
import { clip } from "../base/text.ts";
import { getContextAdvice, NO_TOOLS_ADVICE } from "./advice.ts";
import type { ChatRequest, Message, Model, Reply, ToolCall } from "./chat.ts";
import type { Endpoint } from "./endpoint.ts";
import { RequestFailure } from "./failures.ts";
import { splitReasoning } from "./reasoning.ts";
import { type CompletionResult, requestCompletion } from "./request.ts";
import { ADAPTERS, type ServerKind } from "./servers/registry.ts";
import {
  type ContextLimits,
  findReachedLimit,
  isPromptTruncated,
  isRejectedAtRequiredContext,
  isTruncatedAtRequiredContext,
  type PromptEstimate,
  TruncationDetector,
} from "./truncation.ts";
import { toWireMessage } from "./wire.ts";

export type ClientOptions = {
  endpoint: Endpoint;
  server: ServerKind;
  /** Sent with every request: the model, sampling and token cap. A field that is null is left out. */
  fields: Record<string, unknown>;
  prefill?: string;
  timeoutSeconds: number;
  window: ContextLimits;
};

/** The delay before the next retry, or undefined if no retries remain. */
function getBackoffMs(failure: RequestFailure, tryCount: number, waitedMs: number, timeoutMs: number) {
  const maxTries = { loading: Infinity, busy: 6, dropped: 3, cut: 3 }[failure.kind as string] ?? 1;
  const delay = failure.retryAfterMs ?? Math.min(250 * 2 ** (tryCount - 1), 4000);
  return tryCount < maxTries && waitedMs + delay < timeoutMs ? delay : undefined;
}

/** Generates ids for calls with a missing or duplicate one. Mistral requires nine characters. */
function withUniqueIds(calls: ToolCall[], history: readonly Message[]): ToolCall[] {
  const used = new Set(history.flatMap((message) => (message.role === "tool" ? message.callId : [])));
  return calls.map((call) => {
    let { id } = call;
    for (let serial = used.size; !id || used.has(id); serial++) id = `call${String(serial).padStart(5, "0")}`;
    used.add(id);
    return { ...call, id };
  });
}

/** A model behind an OpenAI-compatible endpoint. Returns the model's failures, and throws the server's. */
export class ChatClient implements Model {
  private readonly truncationDetector = new TruncationDetector();
  private opensReasoningInPrompt = false;

  constructor(private readonly options: ClientOptions) {}

  async chat(request: ChatRequest): Promise<Reply> {
    const estimate = this.truncationDetector.estimatePrompt(request);
    const result = await this.requestWithRetries(request);
    const finish = await this.classifyFinish(result, estimate, request);
    this.truncationDetector.record(request, estimate, result.usage);
    // A proxy may echo the request's headers, and a reply goes on to the sandbox and the judge.
    return redactSecrets(this.toReply(result, finish, request), [request.messages, request.tools]);
  }

  private mergeFields({ maxTokens, fields: requestFields }: ChatRequest): Record<string, unknown> {
    const { fields } = this.options;
    const cap = fields.max_completion_tokens ? "max_completion_tokens" : "max_tokens";
    return { ...fields, ...(maxTokens && { [cap]: maxTokens }), ...requestFields };
  }

  private async requestWithRetries(request: ChatRequest): Promise<CompletionResult> {
    const { messages, tools, seed, signal, prefill = this.options.prefill } = request;
    const { endpoint, server, timeoutSeconds } = this.options;
    const timeoutMs = timeoutSeconds * 1000;
    let body: Record<string, unknown> = {
      seed,
      stream_options: { include_usage: true },
      ...this.mergeFields(request),
      messages: [
        ...messages.map(toWireMessage),
        ...(prefill ? [{ role: "assistant", content: prefill }] : []),
      ],
      tools: tools?.length ? tools : undefined,
      stream: true,
    };
    for (let tryCount = 1, waitedMs = 0; ; tryCount++) {
      body = Object.fromEntries(Object.entries(body).filter(([, value]) => value != null));
      const result = await requestCompletion(endpoint, body, { timeoutMs, signal });
      const { failure } = result;
      if (!failure) return result;

      // Some servers count the token cap against the context. Without a cap they use the remaining tokens.
      const countsCap = /max_(completion_)?tokens|completion|output tokens/.test(failure.message);
      if (failure.kind === "overflow" && countsCap && (body.max_tokens || body.max_completion_tokens)) {
        body = { ...body, max_tokens: null, max_completion_tokens: null };
        continue;
      }
      const { silentStreamErrors } = ADAPTERS[server];
      if (failure.kind === "cut" && silentStreamErrors) {
        // A non-streamed reply without a finish reason also means that the repeat limit was reached.
        if (result.assembler.repeatCount >= silentStreamErrors.repeatLimit || body.stream === false) {
          return {
            ...result,
            failure: new RequestFailure("runaway", "the server reached its repeat limit"),
          };
        }
        // The stream omits the error, which may be a tool-call parse error. Retry without streaming to get it.
        body = { ...body, stream: false, stream_options: null };
      }
      const delay = getBackoffMs(failure, tryCount, waitedMs, timeoutMs);
      if (delay === undefined) return result;
      await sleep(delay, undefined, { signal });
      waitedMs += delay;
    }
  }

  private async classifyFinish(
    { assembler, usage, timedOut, failure }: CompletionResult,
    estimate: PromptEstimate,
    request: ChatRequest,
  ) {
    const { window, server } = this.options;
    const fields = this.mergeFields(request);
    if (failure?.kind === "unparseable" || failure?.kind === "runaway") return failure.kind;
    if (failure?.kind === "overflow") {
      if (isRejectedAtRequiredContext(window, estimate, failure.window)) return "context_overflow";
      throw this.createTruncationError(
        `The server refused the prompt (${this.describeFailure(failure)}).`,
        failure,
      );
    }
    if (failure) throw await this.createEndpointError(failure);
    if (timedOut) return "timeout";

    const { promptTokens } = usage;
    if (promptTokens !== undefined && isPromptTruncated(window, estimate, promptTokens)) {
      if (isTruncatedAtRequiredContext(window, estimate, promptTokens)) return "context_overflow";
      throw this.createTruncationError(
        `The server silently cut the prompt: it read ${promptTokens} tokens of about ${estimate.likelyTokens}.`,
      );
    }
    const isCallDropped =
      ADAPTERS[server].dropsUnparseableCalls &&
      request.tools?.length &&
      assembler.isBlank &&
      (usage.completionTokens ?? 0) > 16;
    if (assembler.finishReason !== "length") return isCallDropped ? "unparseable" : "stop";
    const cap = Number(fields.max_tokens ?? fields.max_completion_tokens);
    const reached = findReachedLimit(window, usage, cap);
    if (!reached) return "max_tokens";
    if ("output" in reached) {
      const advice = `Raise the server's limit on output, or pass --max-tokens ${reached.output} to measure it so.`;
      throw new ItemError(
        "endpoint",
        `The server cut the reply at ${reached.output} tokens, though ${cap} were allowed. ${advice}`,
      );
    }
    if (reached.window >= window.needed) return "context_overflow";
    throw this.createTruncationError(`The reply ran into the end of a ${reached.window}-token window.`);
  }

  private toReply(
    { assembler, usage, failure }: CompletionResult,
    finish: Reply["finish"],
    { messages }: ChatRequest,
  ): Reply {
    let { answer, reasoning, form } = splitReasoning(assembler.content);
    this.opensReasoningInPrompt ||= form === "closing_tag_only";
    // If the template opens the reasoning, a reply truncated before the closing tag is all reasoning.
    if (this.opensReasoningInPrompt && form === "none" && finish !== "stop" && !assembler.reasoning) {
      reasoning = answer;
      answer = "";
    }
    return {
      content: answer,
      reasoning: assembler.reasoning || reasoning,
      reasoningField: assembler.reasoningField,
      rawContent: answer === assembler.content || assembler.reasoningField ? undefined : assembler.content,
      toolCalls: withUniqueIds(assembler.calls, messages),
      finish,
      parseError:
        failure?.kind === "unparseable" ? `The server reported: ${this.describeFailure(failure)}` : undefined,
      model: assembler.model,
      usage,
    };
  }

  private describeFailure(failure: RequestFailure): string {
    return clip(redactDiagnostic(failure.message), 400);
  }

  private createTruncationError(evidence: string, cause?: RequestFailure): ItemError {
    const { server, window } = this.options;
    return new ItemError("truncated_prompt", `${evidence} ${getContextAdvice(server, window.needed)}`, {
      cause,
    });
  }

  /** Returns RunHalted if the failure is permanent or the server is down, and otherwise ItemError. */
  private async createEndpointError(failure: RequestFailure): Promise<ItemError> {
    const { endpoint } = this.options;
    const summary = `${endpoint.baseUrl} failed (${this.describeFailure(failure)}).`;
    const advice = {
      unauthorized: endpoint.keyAdvice,
      no_quota: "The account has no quota left.",
      unknown_model: "It does not serve this model: check --model.",
      no_tools: NO_TOOLS_ADVICE,
    }[failure.kind as string];
    if (advice) return new RunHalted("endpoint", `${summary} ${advice}`, { cause: failure });
    const health = await endpoint.request("models", { seconds: 5 }).catch(() => undefined);
    if (health && health.status < 500) return new ItemError("endpoint", summary, { cause: failure });
    return new RunHalted("endpoint", `${summary} It no longer answers: start it again.`, { cause: failure });
  }
}
