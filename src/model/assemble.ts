import { z } from "zod";
import type { ToolCall, Usage } from "./chat.ts";
import { parseFailure, RequestFailure } from "./failures.ts";
import { createLoopDetector } from "./runaway.ts";

const text = z.string().nullish();
const count = z.number().nullish();

const callDeltaSchema = z.object({
  index: count,
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
});

const deltaSchema = z.object({
  content: text,
  reasoning_content: text,
  reasoning: text,
  tool_calls: z.array(callDeltaSchema).nullish(),
});

const chunkSchema = z.object({
  error: z.unknown().optional(),
  object: text,
  model: text,
  choices: z
    .array(z.object({ delta: deltaSchema.nullish(), message: deltaSchema.nullish(), finish_reason: text }))
    .nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
  timings: z
    .object({ prompt_n: count, prompt_ms: count, cache_n: count, predicted_n: count, predicted_ms: count })
    .nullish(),
});
type Chunk = z.infer<typeof chunkSchema>;

/** A longer first delta was buffered by the server, so its generation time is unknown. */
const MAX_UNBUFFERED_DELTA_LENGTH = 64;
const MAX_STREAMED_DELTA_LENGTH = 4000;

/** Builds one reply from the chunks of a stream, or from one whole completion. */
export class ReplyAssembler {
  content = "";
  reasoning = "";
  reasoningField?: "reasoning_content" | "reasoning";
  readonly calls: ToolCall[] = [];
  finishReason?: string;
  model?: string;
  /** When the last text, reasoning or tool delta arrived, in ms since the request began. */
  lastTokenMs?: number;
  /** The number of consecutive identical deltas at the end of the stream. */
  repeatCount = 0;

  private readonly textLoopDetectors = [createLoopDetector(), createLoopDetector()];
  private detectCallLoop = createLoopDetector({ isCode: true });
  private readonly callsByIndex = new Map<number, ToolCall>();
  /** The calls whose arguments so far end in a brace. */
  private readonly completeCalls = new Set<ToolCall | undefined>();
  private firstTokenMs?: number;
  private isBuffered = false;
  private arrivalCount = 0;
  private lastDeltaText = "";
  private usage: Chunk["usage"];
  private timings: Chunk["timings"];

  add(data: unknown, atMs: number): void {
    const chunk = chunkSchema.safeParse(data).data;
    if (!chunk) throw new RequestFailure("dropped", "the reply is not a chat completion");
    if (chunk.error || chunk.object === "error") throw parseFailure(200, data);
    this.model ??= chunk.model || undefined;
    this.usage = chunk.usage ?? this.usage;
    this.timings = chunk.timings ?? this.timings;
    const choice = chunk.choices?.[0];
    this.finishReason = choice?.finish_reason || this.finishReason;
    const delta = choice?.delta ?? choice?.message;
    if (!delta) return;

    const reasoning = delta.reasoning_content || delta.reasoning || "";
    if (reasoning) this.reasoningField ??= delta.reasoning_content ? "reasoning_content" : "reasoning";
    this.reasoning += reasoning;
    this.content += delta.content ?? "";
    const callText = (delta.tool_calls ?? []).map((call) => this.addCall(call)).join("");
    const deltaText = reasoning + (delta.content ?? "") + callText;
    if (!deltaText) return;

    if (this.firstTokenMs === undefined)
      this.isBuffered =
        deltaText.length > MAX_UNBUFFERED_DELTA_LENGTH || this.completeCalls.has(this.calls.at(-1));
    this.firstTokenMs ??= atMs;
    if (atMs !== this.lastTokenMs) this.arrivalCount++;
    this.lastTokenMs = atMs;
    this.repeatCount = deltaText.trim() === this.lastDeltaText ? this.repeatCount + 1 : 1;
    this.lastDeltaText = deltaText.trim();
  }

  get isBlank(): boolean {
    return !this.content.trim() && !this.reasoning && this.calls.length === 0;
  }

  /** An empty reply with `prompt_tokens` of 0 means that the server did not run the model. */
  get isPromptUnprocessed(): boolean {
    return this.isBlank && this.usage?.prompt_tokens === 0 && !this.usage.completion_tokens && !this.timings;
  }

  /** Whether the output is repeating. Output that the server buffered is ignored, since aborting it saves nothing. */
  isLooping(): boolean {
    if (this.finishReason && this.finishReason !== "length") return false;
    if (!this.finishReason && this.lastDeltaText.length > MAX_STREAMED_DELTA_LENGTH) return false;
    const [detectReasoningLoop, detectContentLoop] = this.textLoopDetectors;
    return Boolean(
      detectReasoningLoop?.(this.reasoning) ??
        detectContentLoop?.(this.content) ??
        this.detectCallLoop(this.calls.at(-1)?.arguments ?? ""),
    );
  }

  /** Servers repeat, omit and reuse both `index` and `id`, so a new call is detected from several fields. */
  private addCall({ index, id, function: part }: z.infer<typeof callDeltaSchema>): string {
    const name = part?.name ?? "";
    const raw = part?.arguments ?? "";
    const deltaText = typeof raw === "string" ? raw : JSON.stringify(raw);
    let call = index == null ? this.calls.at(-1) : this.callsByIndex.get(index);
    const isNamed = Boolean(name && call?.name);
    const isNewCall =
      (id && call?.id && id !== call.id && name) ||
      (isNamed && name !== call?.name) ||
      (isNamed && this.completeCalls.has(call) && (deltaText.startsWith("{") || (!id && !deltaText)));
    if (!call || isNewCall) {
      if (!id && !name && !deltaText) return "";
      call = { id: "", name: "", arguments: "" };
      this.calls.push(call);
      this.detectCallLoop = createLoopDetector({ isCode: true });
      if (index != null) this.callsByIndex.set(index, call);
    }
    call.id ||= id ?? "";
    call.name ||= name;
    call.arguments += deltaText;
    if (deltaText.trimEnd().endsWith("}")) this.completeCalls.add(call);
    else if (deltaText.trim()) this.completeCalls.delete(call);
    return name + deltaText;
  }

  /** Tokens are counted by the server, never from chunks. */
  measureUsage(totalMs: number): Usage {
    const { usage, timings, firstTokenMs } = this;
    const cachedTokens = usage?.prompt_tokens_details?.cached_tokens ?? timings?.cache_n ?? undefined;
    const reportedTokens = usage?.prompt_tokens ?? timings?.prompt_n ?? 0;
    const excludesCachedTokens = usage?.prompt_tokens == null || reportedTokens < (cachedTokens ?? 0);
    const promptTokens = reportedTokens + (excludesCachedTokens ? (cachedTokens ?? 0) : 0) || undefined;
    const completionTokens = usage?.completion_tokens ?? timings?.predicted_n ?? undefined;
    const generationMs = timings?.predicted_ms || this.estimateGenerationMs(completionTokens ?? 0);
    const serverTimings = {
      isServerTimed: timings?.predicted_ms ? true : undefined,
      prefillMs: timings?.prompt_ms || undefined,
    };
    return {
      promptTokens,
      cachedTokens,
      completionTokens,
      firstTokenMs,
      generationMs,
      ...serverTimings,
      totalMs,
    };
  }

  private estimateGenerationMs(tokens: number): number | undefined {
    const interval = (this.lastTokenMs ?? 0) - (this.firstTokenMs ?? 0);
    if (this.isBuffered || this.arrivalCount < 3 || interval < 10 || tokens < 2) return undefined;
    // The interval excludes the first token, so scale it to all tokens.
    return (interval * tokens) / (tokens - 1);
  }
}
