import { z } from "zod";
import { clip, parseJson } from "../../base/text.ts";
import type { ToolSpec } from "../chat.ts";
import { scanJson } from "../json-error.ts";
import { describeToken, matchFrom, type ParseError } from "../parse-error.ts";
import { MAX_DEPTH } from "../wire.ts";
import { type CallMatch, findTool, type Syntax } from "./syntax.ts";

// Llama writes "parameters".
const flatSchema = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  parameters: z.unknown().optional(),
  description: z.unknown().optional(),
});
const callSchema = z.union([
  flatSchema,
  z.object({ function: flatSchema }).transform((call) => call.function),
]);

/** The index after the object that opens at `start`, found by matching only brackets and quotes. */
function findObjectEnd(text: string, start: number): number | undefined {
  let isInString = false;
  for (let index = start, depth = 0; index < text.length && depth < MAX_DEPTH; index++) {
    const character = text[index];
    if (character === '"') isInString = !isInString;
    else if (isInString) index += character === "\\" ? 1 : 0;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return index + 1;
  }
  return undefined;
}

/** The whitespace, code fence or list bracket that may precede a call. */
const CALL_PREFIX = /[\s[]*(?:```\w*[\s[]*)?/y;

function diagnose(text: string, start: number): ParseError {
  const index = start + (matchFrom(CALL_PREFIX, text, start)?.[0].length ?? 0);
  if (text[index] !== "{")
    return {
      index,
      message: `expected a JSON object after <tool_call>, but found ${describeToken(text, index)}`,
    };
  const end = scanJson(text, index);
  if (typeof end !== "number") return { ...end, message: `not valid JSON: ${end.message}` };
  const value = parseJson(text.slice(index, end)) as Record<string, unknown>;
  const keys = clip(JSON.stringify(Object.keys(value)), 120);
  const message = `expected "name" (the name of a tool) followed by "arguments" (an object), but the keys are ${keys}`;
  const hasInvalidName = "name" in value && typeof value.name !== "string";
  return { index, message: hasInvalidName ? '"name" must be a string' : message };
}

function read(text: string, start: number, tools: readonly ToolSpec[], isTagged: boolean): CallMatch {
  const objectEnd = findObjectEnd(text, start);
  const end = objectEnd ?? text.length;
  const source = text.slice(start, end);
  const value = objectEnd === undefined ? undefined : parseJson(source);
  if (value === undefined) {
    const isCall = /["'](?:arguments|parameters)["']\s*:/.test(source);
    return isCall ? { end, error: diagnose(text, start) } : { end };
  }
  const call = callSchema.safeParse(value).data;
  const rawArguments = call?.arguments ?? call?.parameters;
  // A JSON answer may also have a "name". Without arguments, it is a call only if it names a tool.
  if (!call || (rawArguments === undefined && !findTool(tools, call.name))) return { end };
  // Outside tags, an object with a description is a quoted tool definition.
  if (call.description !== undefined && !isTagged) return { end };
  const parameters = typeof rawArguments === "string" ? rawArguments : JSON.stringify(rawArguments ?? {});
  return { end, call: { name: call.name, arguments: parameters } };
}

/** The form of Hermes, Qwen 2.5 and Llama 3: an object with the tool's name and arguments. */
export const json: Syntax = {
  howTo: `To call a tool, write one JSON object in this form:

<tool_call>
{"name": "TOOL_NAME", "arguments": {"PARAMETER_NAME": "value"}}
</tool_call>`,
  diagnose,
  opening: /\{\s*["'](?:name|arguments|parameters|function|type|id|description)["']\s*:/,
  // Inside a JSON string, the key's quotes would be escaped.
  taggedCall: /(?<!`)<tool_call>[\s[]*(?:```\w*[\s[]*)?\{\s*"\w+"\s*:/,
  read,
  write: (name, parameters) => JSON.stringify({ name, arguments: parameters }),
};
