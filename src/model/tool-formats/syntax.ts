import type { ToolCall, ToolSpec } from "../chat.ts";
import type { ParseError } from "../parse-error.ts";

/** A call parsed from a reply's text, before it is assigned an id. */
export type TextCall = Omit<ToolCall, "id">;

/** The result of parsing at an opening: a call, an error, or neither. Scanning resumes at `end`. */
export type CallMatch = { end: number; call?: TextCall; error?: ParseError };

/** One way to write tool calls as text. */
export type Syntax = {
  /** Shows a model the form of a call. */
  howTo: string;
  /** Why the text at `start`, which follows <tool_call>, is not a call. */
  diagnose(text: string, start: number): ParseError;
  /** Where a call may start. */
  opening: RegExp;
  /** Matches a call in <tool_call> tags, but never text inside a value. If it matches, untagged text is prose. */
  taggedCall?: RegExp;
  /** Must not read past the `end` that it returns, so that parsing takes linear time. */
  read(text: string, start: number, tools: readonly ToolSpec[], isTagged: boolean): CallMatch;
  /** The call without its <tool_call> tags. */
  write(name: string, parameters: Record<string, unknown>): string;
};

export function findTool(tools: readonly ToolSpec[], name: string): ToolSpec["function"] | undefined {
  return tools.find((tool) => tool.function.name === name)?.function;
}
