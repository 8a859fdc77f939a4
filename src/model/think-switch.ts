import { ItemError, RunHalted } from "../base/errors.ts";
import type { ChatRequest, Model, Reply } from "./chat.ts";
import { ADAPTERS, type ServerKind } from "./servers/registry.ts";

/** The request options that enable or disable reasoning. */
export type ThinkingOptions = Pick<ChatRequest, "fields" | "prefill">;

type ThinkSwitch = { name: string; on?: ThinkingOptions; off: ThinkingOptions };

const createTemplateOptions = (isOn: boolean): ThinkingOptions => ({
  // Granite and DeepSeek templates read the second key.
  fields: { chat_template_kwargs: { enable_thinking: isOn, thinking: isOn } },
});

const TEMPLATE: ThinkSwitch = {
  name: "chat_template_kwargs",
  on: createTemplateOptions(true),
  off: createTemplateOptions(false),
};
const EFFORT: ThinkSwitch = {
  name: "reasoning_effort",
  on: { fields: { reasoning_effort: "medium" } },
  off: { fields: { reasoning_effort: "none" } },
};

/** The switch that `server` is known to support comes first. */
function listSwitches(server: ServerKind): ThinkSwitch[] {
  const { prefersReasoningEffort, prefillFields = {} } = ADAPTERS[server];
  return [
    ...(prefersReasoningEffort ? [EFFORT, TEMPLATE] : [TEMPLATE, EFFORT]),
    { name: "an empty think prefill", off: { prefill: "<think>\n\n</think>\n\n", fields: prefillFields } },
  ];
}

/** `sample` is a reply that shows how the model's reasoning arrives. */
export type ThinkingSupport =
  | { state: "switchable"; name: string; on: ThinkingOptions; off: ThinkingOptions; sample: Reply }
  | { state: "unstoppable"; on: ThinkingOptions; off?: undefined; sample: Reply }
  /** `off` is for a model that reasons only on questions harder than QUESTION. */
  | { state: "never"; name?: string; off?: ThinkingOptions; isUnsure?: boolean };

const QUESTION = "A train leaves at 9:40 and the trip takes 95 minutes. When does it arrive? Answer briefly.";

export const hasReasoned = ({ reasoning }: Reply) => reasoning.trim() !== "";

/** Undefined if the server rejects the request, as strict servers do for unknown fields. */
async function askQuestion(
  model: Model,
  options: ThinkingOptions,
  signal?: AbortSignal,
): Promise<Reply | undefined> {
  const request = { messages: [{ role: "user" as const, content: QUESTION }], seed: 0, signal, ...options };
  try {
    const preview = await model.chat({ ...request, maxTokens: 32 });
    // Reasoning that has only a closing tag looks like an answer until it ends.
    const isUndecided = preview.finish === "max_tokens" && !hasReasoned(preview);
    return isUndecided ? await model.chat({ ...request, maxTokens: 1024 }) : preview;
  } catch (error) {
    if (error instanceof ItemError && !(error instanceof RunHalted)) return undefined;
    throw error;
  }
}

/** Tries each switch in order, and verifies its effect on the reply. */
export async function findThinkSwitch(
  model: Model,
  server: ServerKind,
  signal?: AbortSignal,
): Promise<ThinkingSupport> {
  const switches = listSwitches(server);
  const isAnswer = (reply?: Reply) => reply && !hasReasoned(reply) && reply.content.trim() !== "";
  const samples: Reply[] = [];
  for (const on of [{}, ...switches.flatMap((candidate) => candidate.on ?? [])]) {
    const sample = await askQuestion(model, on, signal);
    if (sample) samples.push(sample);
    if (!sample || !hasReasoned(sample)) continue;
    for (const { name, off } of switches) {
      if (isAnswer(await askQuestion(model, off, signal)))
        return { state: "switchable", name, on, off, sample };
    }
    return { state: "unstoppable", on, sample };
  }
  if (samples.length === 0)
    throw new ItemError("endpoint", "The server failed every question that tests for reasoning.");
  const [{ name, off }] = switches as [ThinkSwitch];
  const isUnsure = samples.some(({ finish }) => finish === "max_tokens");
  return { state: "never", isUnsure, ...(isAnswer(await askQuestion(model, off, signal)) && { name, off }) };
}

export function describeThinking(thinking: Pick<ThinkingSupport, "state"> & { name?: string }): string {
  if (thinking.state === "switchable") return `Reasoning is switched off by ${thinking.name}.`;
  return thinking.state === "never"
    ? "The model did not reason on a test question, with any switch."
    : "Nothing stops this model from reasoning: not chat_template_kwargs, reasoning_effort or an empty think prefill.";
}
