import type { FixTopic, ServerAdapter } from "./adapter.ts";

/** Any other OpenAI-compatible server. Its advice is also the default for the other adapters. */
export const generic: ServerAdapter & { advice: Record<FixTopic, string> } = {
  knownErrors: {
    unparseable: /failed to parse tool call|tool_use_failed/i,
    overflow:
      /context_length_exceeded|maximum context length|(exceeds?|longer than|greater than) (the )?(model's |available )?context (size|length|window)/i,
  },
  advice: {
    context: (tokens) =>
      `Raise the server's context length to ${tokens} (llama-server: -c; Ollama: OLLAMA_CONTEXT_LENGTH; ` +
      "LM Studio: Context Length; vLLM: --max-model-len).",
    tools: "Switch function calling on in the server.",
    reasoning: "Switch the server's reasoning parser on, if it has one.",
    cache: "Switch prefix caching on in the server.",
    sampling:
      "Check that no preset or proxy replaces the temperature, and that no other client shares the server.",
  },
};
