import { z } from "zod";

export type ToolSpec = {
  type: "function";
  function: { name: string; description?: string; parameters?: Record<string, unknown> };
};

/** `arguments` is the text as the model wrote it, which need not be JSON. */
const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof toolCallSchema>;

/** A value that the server does not report is undefined, never 0. */
export const usageSchema = z.object({
  promptTokens: z.number().optional(),
  cachedTokens: z.number().optional(),
  completionTokens: z.number().optional(),
  firstTokenMs: z.number().optional(),
  /** The time to generate `completionTokens`, excluding prefill. */
  generationMs: z.number().optional(),
  /** Set if `generationMs` was reported by the server rather than measured from the stream. */
  isServerTimed: z.boolean().optional(),
  /** The server-reported time to process the uncached prompt tokens. */
  prefillMs: z.number().optional(),
  totalMs: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;

export const replySchema = z.object({
  /** The answer alone, with no reasoning in it. */
  content: z.string(),
  reasoning: z.string(),
  /** The response field that held the reasoning. The history uses the same field. */
  reasoningField: z.enum(["reasoning_content", "reasoning"]).optional(),
  /** The original content, if reasoning or tool calls were extracted from it. */
  rawContent: z.string().optional(),
  toolCalls: z.array(toolCallSchema),
  /** All but `stop` are the model's own failures. `unparseable` is a call that the server's parser rejected. */
  finish: z.enum(["stop", "max_tokens", "context_overflow", "timeout", "runaway", "unparseable"]),
  /** For `unparseable`: what was wrong and where, if the parser reported it. */
  parseError: z.string().optional(),
  /** The `model` field of the response. */
  model: z.string().optional(),
  usage: usageSchema,
});
export type Reply = z.infer<typeof replySchema>;

export type Message =
  /** `requestsToolCall` makes a text tool format append the syntax of a call. */
  | { role: "system" | "user"; content: string; requestsToolCall?: boolean }
  | { role: "tool"; callId: string; content: string }
  | ({ role: "assistant" } & Reply);

export type ChatRequest = {
  /** Append-only. Earlier messages must keep their object identity. */
  messages: readonly Message[];
  tools?: readonly ToolSpec[];
  seed?: number;
  /** Overrides the run's token cap. */
  maxTokens?: number;
  /** More request fields, for this request alone. */
  fields?: Record<string, unknown>;
  /** A prefix of the reply, which the model continues. */
  prefill?: string;
  signal?: AbortSignal;
};

/**
 * Throws ItemError if a request fails, and RunHalted if the server is down. Model failures are returned as
 * replies.
 */
export interface Model {
  chat(request: ChatRequest): Promise<Reply>;
}

export function createEmptyReply(finish: Reply["finish"], totalMs = 0): Reply {
  return { content: "", reasoning: "", toolCalls: [], finish, usage: { totalMs } };
}
