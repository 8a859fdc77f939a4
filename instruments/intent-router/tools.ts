import { join } from "node:path";
import { z } from "zod";
import { messageOf, UsageError } from "../../src/base/errors.ts";
import { displayPath, packageRoot } from "../../src/base/paths.ts";
import { parseInput, readUserText } from "../../src/base/user-files.ts";
import type { ToolSpec } from "../../src/model/chat.ts";
import { findTool } from "../../src/model/tool-formats/syntax.ts";

export const BUNDLED = join(packageRoot, "tasks/intent-router");

const FORM = 'must be a list of tools, each {"type": "function", "function": {"name", "parameters"}}';

// Loose, so that the model sees the tools as the user's own program would send them.
export const toolSchema = z.looseObject({
  type: z.literal("function").default("function"),
  function: z.looseObject(
    {
      name: z.string().min(1),
      description: z.string().optional(),
      parameters: z.record(z.string(), z.unknown()).optional(),
    },
    { error: `is missing. The file ${FORM}` },
  ),
});
const toolsSchema = z.array(toolSchema, { error: FORM }).min(1, { error: FORM });

/** An OpenAI `tools` list, bare or as the `tools` of a request. */
export function readTools(file = join(BUNDLED, "tools.json")): ToolSpec[] {
  const [text, source] = [readUserText(file), displayPath(file)];
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${source} is not valid JSON (${messageOf(error)}). It ${FORM}.`, { cause: error });
  }
  const list = z.object({ tools: z.array(z.unknown()) }).safeParse(data).data?.tools ?? data;
  const tools = parseInput(toolsSchema, list, source);
  const repeated = namesOf(tools).find((name, index, names) => names.indexOf(name) < index);
  if (repeated) throw new UsageError(`${source} has two tools named "${repeated}". Rename one.`);
  return tools;
}

export function namesOf(tools: readonly ToolSpec[]): string[] {
  return tools.map((tool) => tool.function.name);
}

/** The JSON Schema of the tool's arguments. */
export function parametersOf(tools: readonly ToolSpec[], name: string): Record<string, unknown> {
  return findTool(tools, name)?.parameters ?? {};
}

export function argumentNamesOf(tools: readonly ToolSpec[]): string[] {
  return tools.flatMap((tool) => Object.keys(tool.function.parameters?.properties ?? {}));
}
