import type { ServerAdapter } from "./adapter.ts";
import { describeVersion } from "./common.ts";

export const vllm: ServerAdapter = {
  detect: { owner: "vllm", route: "/version" },
  describe: describeVersion,
  prefillFields: { continue_final_message: true, add_generation_prompt: false },
  knownErrors: { no_tools: /--enable-auto-tool-choice/i },
  advice: {
    context: (tokens) => `Restart vLLM with \`--max-model-len ${tokens}\`.`,
    tools: "Start vLLM with --enable-auto-tool-choice and the model's --tool-call-parser.",
    reasoning: "Start vLLM with the model's --reasoning-parser.",
    cache: "Start vLLM with --enable-prefix-caching.",
  },
};
