import type { ServerAdapter } from "./adapter.ts";
import { describeVersion } from "./common.ts";

export const sglang: ServerAdapter = {
  detect: { owner: "sglang", route: "/get_server_info" },
  describe: describeVersion,
  prefillFields: { continue_final_message: true, add_generation_prompt: false },
  advice: {
    context: (tokens) => `Restart SGLang with \`--context-length ${tokens}\`.`,
    tools: "Start SGLang with the model's --tool-call-parser.",
    reasoning: "Start SGLang with the model's --reasoning-parser.",
    cache: "Start SGLang without --disable-radix-cache.",
  },
};
