import { basename } from "node:path";
import { z } from "zod";
import { messageOf, UsageError } from "../../src/base/errors.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { displayPath } from "../../src/base/paths.ts";
import { parseInput, readUserYaml } from "../../src/base/user-files.ts";
import type { ToolSpec } from "../../src/model/chat.ts";
import type { ToolFormat } from "../../src/model/tool-formats/calls.ts";
import type { BrokenItem, Item } from "../../src/run/instrument.ts";
import { TOOL_FORMATS } from "../../src/run/settings.ts";

export const CALL_TASK_SUFFIX = /\.calls\.ya?ml$/i;

const object = z.record(z.string(), z.unknown());
const callSchema = z.strictObject({ name: z.string(), arguments: object.default({}) });

const fileSchema = z.strictObject({
  format: z.string().trim().toLowerCase().pipe(z.enum(TOOL_FORMATS)),
  prompt: z.string().trim().min(1),
  tools: z
    .array(
      z.strictObject({
        name: z
          .string()
          .regex(/^[\w.-]{1,64}$/, "must be up to 64 letters, digits, dots, dashes and underscores"),
        description: z.string().optional(),
        parameters: object.default({ type: "object", properties: {} }),
      }),
    )
    .refine((tools) => new Set(tools.map(({ name }) => name)).size === tools.length, "has one name twice"),
  expect: z.array(callSchema).min(1, "must list at least one call"),
});

export type ExpectedCall = z.infer<typeof callSchema>;

export type CallTask = Item & {
  kind: "tool-call";
  format: ToolFormat;
  prompt: string;
  tools: ToolSpec[];
  expected: ExpectedCall[];
};

/** No model should be marked against a call that the tools themselves rule out. */
function checkExpected({ tools, expect }: z.infer<typeof fileSchema>, file: string): void {
  for (const [index, call] of expect.entries()) {
    const where = `${displayPath(file)}: expect.${index}`;
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool)
      throw new UsageError(`${where} calls ${call.name}, which is not among the tools. Add it there.`);
    let schema: z.ZodType;
    try {
      schema = z.fromJSONSchema({ additionalProperties: false, ...tool.parameters });
    } catch (error) {
      const problem = `the parameters of ${tool.name} are not a usable JSON Schema: ${messageOf(error)}`;
      throw new UsageError(`${displayPath(file)}: ${problem}`, { cause: error });
    }
    parseInput(schema, call.arguments, `${where} does not fit the parameters of ${tool.name}`);
  }
}

export function loadCallTask(file: string): CallTask | BrokenItem {
  const id = basename(file).replace(CALL_TASK_SUFFIX, "");
  try {
    const task = readUserYaml(file, fileSchema);
    checkExpected(task, file);
    const { format, prompt, expect: expected } = task;
    const tools = task.tools.map((tool): ToolSpec => ({ type: "function", function: tool }));
    const askedHash = fingerprint([format, prompt, tools]);
    const [kind, hash] = ["tool-call" as const, fingerprint([askedHash, expected])];
    return { kind, id, askedHash, hash, groups: { kind, format }, format, prompt, tools, expected };
  } catch (error) {
    return { id, problem: messageOf(error) };
  }
}
