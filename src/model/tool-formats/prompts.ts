import type { ToolSpec } from "../chat.ts";
import { SYNTAXES, type TextFormat, type ToolFormat } from "./calls.ts";

export function describeTools(format: TextFormat, tools: readonly ToolSpec[]): string {
  return `# Tools

You have these tools, each with a JSON Schema of its parameters:

<tools>
${tools.map((tool) => JSON.stringify(tool)).join("\n")}
</tools>

${SYNTAXES[format].howTo}

For several calls, write one <tool_call> block after another. End your reply after the last one: \
the results come in the next message, in the same order, each in <tool_response> tags.`;
}

export function describeResult(content: string): string {
  return `<tool_response>\n${content}\n</tool_response>`;
}

/** The fixed text of a format, for a run's hash of its prompts. The agent's version covers parse errors. */
export function listFormatPrompts(format: ToolFormat): unknown[] {
  if (format === "native") return [];
  return [describeTools(format, []), describeResult("")];
}
