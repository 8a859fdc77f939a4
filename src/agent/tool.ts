import { posix } from "node:path";
import { z } from "zod";
import { type Sandbox, WORKSPACE } from "../../sandboxes/sandbox.ts";
import { plural } from "../base/text.ts";
import type { ToolSpec } from "../model/chat.ts";

/** About 3,000 tokens, so that a few results fit a 16K window. */
export const MAX_RESULT_CHARACTERS = 10_000;
/** For each line of a listing or a search result. */
export const MAX_LINE_CHARACTERS = 300;

/** An invalid call. The message tells the model how to correct it. */
export class ToolInputError extends Error {}

export type Tool = {
  spec: ToolSpec;
  parameters: z.ZodObject;
  /** Takes arguments that `parameters` has accepted. */
  run(parameters: never, sandbox: Sandbox): Promise<string>;
};

export function defineTool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (parameters: z.output<z.ZodObject<Shape>>, sandbox: Sandbox) => Promise<string>,
): Tool {
  const parameters = z.object(shape);
  const { $schema: _, ...schema } = z.toJSONSchema(parameters, {
    io: "input",
    // Bounds cost tokens on every request, and some servers cannot turn them into a grammar.
    override({ jsonSchema }) {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
    },
  });
  return { spec: { type: "function", function: { name, description, parameters: schema } }, parameters, run };
}

/** Small models often quote their numbers. */
export const integerSchema = z.preprocess(
  (value) => (typeof value === "string" && /^\s*-?\d+\s*$/.test(value) ? Number(value) : value),
  z.int(),
);

/** The path from the workspace, starting with ./ so that no command reads it as an option. */
export function resolveWorkspacePath(path: string): string {
  const relative = posix.relative(WORKSPACE, posix.resolve(WORKSPACE, path.trim()));
  if (relative.split("/")[0] === ".." || path.includes("\0")) {
    throw new ToolInputError(
      `${path} is outside the workspace. Use a relative path, as list_files shows them.`,
    );
  }
  return `./${relative}`;
}

/** Whole lines from the start, as many as fit in a result. */
export function takeLinesThatFit(lines: string[]): string[] {
  let remainingCharacters = MAX_RESULT_CHARACTERS;
  const end = lines.findIndex((line) => {
    remainingCharacters -= line.length + 1;
    return remainingCharacters < 0;
  });
  return end < 0 ? lines : lines.slice(0, Math.max(1, end));
}

/** Joins the lines that fit in a result. `advice` says how to get the omitted ones. */
export function formatLines(lines: string[], advice: string): string {
  const shown = takeLinesThatFit(lines);
  if (shown.length === lines.length) return shown.join("\n");
  return `${shown.join("\n")}\n[Truncated after ${plural(shown.length, "line")}. ${advice}]`;
}
