import { z } from "zod";
import type { Sandbox } from "../../sandboxes/sandbox.ts";
import { clip } from "../base/text.ts";
import type { ToolCall } from "../model/chat.ts";
import { findJsonError } from "../model/json-error.ts";
import { formatParseError } from "../model/parse-error.ts";
import { parseArguments } from "../model/wire.ts";
import { editFile, listFiles, readFile, search, writeFile } from "./file-tools.ts";
import { run } from "./run-tool.ts";
import { defineTool, type Tool, ToolInputError } from "./tool.ts";

export const FINISH_TOOL_NAME = "finish";

const finish = defineTool(
  FINISH_TOOL_NAME,
  "End the task. Call it alone, after you have seen the results of all other calls.",
  { summary: z.string().optional() },
  async () => "Finished.",
);

const TOOLS = [listFiles, readFile, search, writeFile, editFile, run, finish];
export const TOOL_SPECS = TOOLS.map(({ spec }) => spec);
export const TOOL_NAMES = TOOL_SPECS.map((spec) => spec.function.name);

export type ToolResult = {
  content: string;
  flag?: "unknown_tool" | "malformed_arguments";
  isFinish?: boolean;
};

function formatSignature({ spec, parameters }: Tool): string {
  const names = Object.entries(parameters.shape).map(([name, schema]) =>
    z.safeParse(schema, undefined).success ? `${name} (optional)` : name,
  );
  return `${spec.function.name} takes these arguments: ${names.join(", ")}.`;
}

function describeInvalidArguments(text: string): string {
  const error = findJsonError(text);
  if (!error) return `the arguments must be a JSON object, but are ${clip(text.trim(), 80)}.`;
  return `the arguments are not valid JSON at ${formatParseError(text, error)}`;
}

/** An invalid call returns a result that says how to correct it. Only a lost sandbox throws. */
export async function callTool(call: ToolCall, sandbox: Sandbox): Promise<ToolResult> {
  const tool = TOOLS.find(({ spec }) => spec.function.name === call.name);
  if (!tool) {
    const content = `Error: there is no tool "${clip(call.name, 80)}". The tools are ${TOOL_NAMES.join(", ")}.`;
    return { content, flag: "unknown_tool" };
  }
  const malformed = (problem: string): ToolResult => ({
    content: `Error: ${problem}\n${formatSignature(tool)}`,
    flag: "malformed_arguments",
  });
  const given = parseArguments(call.arguments);
  if (!given) return malformed(describeInvalidArguments(call.arguments));
  // Models write null for an argument that they mean to leave out.
  const present = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const parsed = tool.parameters.safeParse(present);
  if (!parsed.success) {
    const problems = parsed.error.issues.map((issue) => {
      const name = String(issue.path[0]);
      if (!(name in present)) return `${name} is missing`;
      return issue.code === "invalid_type"
        ? `${name} must be of type ${issue.expected}`
        : `${name} is out of range`;
    });
    const unknownNames = Object.keys(present).filter((name) => !Object.hasOwn(tool.parameters.shape, name));
    if (unknownNames.length > 0)
      problems.push(`there is no parameter ${clip(unknownNames.join(" or "), 80)}`);
    return malformed(`${problems.join(", and ")}.`);
  }
  try {
    return { content: await tool.run(parsed.data as never, sandbox), isFinish: tool === finish };
  } catch (error) {
    if (error instanceof ToolInputError) return { content: `Error: ${error.message}` };
    throw error;
  }
}
