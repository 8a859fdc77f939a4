import { z } from "zod";
import { isObject } from "../../../base/is-object.ts";

export const functionSchema = z.object({
  name: z.string().min(1),
  description: z.string().default(""),
  parameters: z.record(z.string(), z.unknown()),
});

/** Any other type, or none, is text. */
const JSON_TYPES = new Map([
  ["dict", "object"],
  ["float", "number"],
  ["tuple", "array"],
  ...["object", "number", "array", "integer", "boolean"].map((type) => [type, type] as const),
]);

// BFCL's harness adds these two remarks, and some answers rest on them.
const PYTHON_REMARK = " Note that the provided function is in Python 3 syntax.";
const FLOAT_REMARK = " This is a float type value.";

function toJsonSchema(schema: unknown, isProperty = false): Record<string, unknown> {
  const own = isObject(schema) ? schema : {};
  const { type, description = "", properties, items } = own;
  return {
    ...own,
    type: JSON_TYPES.get(String(type)) ?? "string",
    ...(isProperty && type === "float" && { description: `${description}${FLOAT_REMARK}`, format: "float" }),
    ...(items !== undefined && { items: toJsonSchema(items) }),
    ...(isObject(properties) && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([name, each]) => [name, toJsonSchema(each, true)]),
      ),
    }),
  };
}

/** OpenAI's API allows no dot in a name. */
export const toolName = (name: string) => name.replaceAll(".", "_");

export function toTool({ name, description, parameters }: z.infer<typeof functionSchema>) {
  return {
    type: "function" as const,
    function: {
      name: toolName(name),
      description: description + PYTHON_REMARK,
      parameters: { ...toJsonSchema(parameters), type: "object" },
    },
  };
}
