import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";
import { isObject } from "../base/is-object.ts";
import { parseJson } from "../base/text.ts";
import type { Message } from "./chat.ts";

/** The maximum JSON nesting depth: above any real call, and well below a stack overflow in JSON.stringify. */
export const MAX_DEPTH = 200;

/** Undefined unless `text` is JSON nested no deeper than MAX_DEPTH. */
export function parseShallowJson(text: string): unknown {
  const value = parseJson(text);
  let level = text.length > 2 * MAX_DEPTH ? [value] : [];
  for (let depth = 0; level.length > 0 && depth <= MAX_DEPTH; depth++)
    level = level.flatMap((node) => (node && typeof node === "object" ? Object.values(node) : []));
  return level.length > 0 ? undefined : value;
}

/** Undefined unless the text is a JSON object. No text at all means no arguments. */
export function parseArguments(text: string): Record<string, unknown> | undefined {
  const value = text.trim() === "" ? {} : parseShallowJson(text);
  return isObject(value) ? value : undefined;
}

/** Replaces lone surrogates, raw or escaped, which make servers reject every later request. */
function sanitizeArguments(text: string): string {
  const value = text.trim() === "" ? undefined : parseArguments(text);
  if (!value) return "{}";
  if (!/\\ud[89a-f]/i.test(text)) return text.toWellFormed();
  return JSON.stringify(value, (_, part) => (typeof part === "string" ? part.toWellFormed() : part));
}

/** Malformed call arguments are sent as `{}`, since some servers reject any history that contains them. */
export function toWireMessage(message: Message): ChatCompletionMessageParam {
  const content = message.content.toWellFormed();
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content };
  if (message.role !== "assistant") return { role: message.role, content };
  const { rawContent, reasoning, reasoningField, toolCalls } = message;
  return {
    role: "assistant",
    content: rawContent?.toWellFormed() ?? content,
    ...(reasoningField && { [reasoningField]: reasoning.toWellFormed() }),
    ...(toolCalls.length > 0 && {
      tool_calls: toolCalls.map((call) => ({
        id: call.id,
        type: "function" as const,
        function: {
          name: call.name.toWellFormed() || "unnamed",
          arguments: sanitizeArguments(call.arguments),
        },
      })),
    }),
  };
}
