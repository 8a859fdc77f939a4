import type { ServerAdapter } from "./adapter.ts";
import { generic } from "./generic.ts";
import { llamaServer } from "./llama-server.ts";
import { llamaSwap } from "./llama-swap.ts";
import { lmStudio } from "./lm-studio.ts";
import { ollama } from "./ollama.ts";
import { sglang } from "./sglang.ts";
import { vllm } from "./vllm.ts";

/** In order of detection. The keys are stored in runs. */
export const ADAPTERS = {
  "llama-server": llamaServer,
  "lm-studio": lmStudio,
  ollama,
  vllm,
  sglang,
  "llama-swap": llamaSwap,
  unknown: generic,
} satisfies Record<string, ServerAdapter>;

export type ServerKind = keyof typeof ADAPTERS;
export const SERVER_KINDS = Object.keys(ADAPTERS) as ServerKind[];
