import { createEmptyReply, type Model } from "./chat.ts";
import { type ToolFormat, writeCalls } from "./tool-formats/calls.ts";

/** One scripted reply: plain text, or tool calls. */
export type Step = string | { name: string; arguments: Record<string, unknown> }[];

export function call(name: string, parameters: Record<string, unknown> = {}): Step {
  return [{ name, arguments: parameters }];
}

/** A model that returns one of `steps` per turn, and then empty replies. */
export function createScriptedModel(steps: readonly Step[], format: ToolFormat = "native"): Model {
  return {
    async chat({ messages, signal }) {
      signal?.throwIfAborted();
      const turn = messages.filter(({ role }) => role === "assistant").length;
      const step = steps[turn] ?? "";
      if (typeof step === "string") return { ...createEmptyReply("stop"), content: step };
      const toolCalls = step.map((stepCall, index) => ({
        id: `call-${turn}-${index}`,
        name: stepCall.name,
        arguments: JSON.stringify(stepCall.arguments),
      }));
      if (format === "native") return { ...createEmptyReply("stop"), toolCalls };
      return { ...createEmptyReply("stop"), content: writeCalls(format, toolCalls) };
    },
  };
}
