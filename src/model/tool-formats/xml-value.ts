import { z } from "zod";
import { parseJson } from "../../base/text.ts";

const hintsSchema = z.object({
  type: z.union([z.string(), z.array(z.string())]).default([]),
  enum: z.array(z.unknown()).default([]),
  const: z.unknown().optional(),
  anyOf: z.array(z.unknown()).default([]),
  oneOf: z.array(z.unknown()).default([]),
});

function getJsonType(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function listAllowedTypes(schema: unknown): string[] {
  const hints = hintsSchema.safeParse(schema).data;
  if (!hints) return [];
  return [
    ...[hints.type].flat().map((type) => (type === "integer" ? "number" : type)),
    ...[...hints.enum, hints.const].map(getJsonType),
    ...[...hints.anyOf, ...hints.oneOf].flatMap(listAllowedTypes),
  ];
}

/** Qwen's own template prints these as Python does. */
const PYTHON_LITERALS = new Map([
  ["True", "true"],
  ["False", "false"],
  ["None", "null"],
]);

/**
 * Converts a parameter's text to JSON. XML has no types, so `schema` determines whether 42 is a number. Text that
 * does not match `schema` stays a string, for the tool to reject.
 */
export function convertValueToJson(text: string, schema: unknown): string {
  const types = schema === undefined ? ["string"] : listAllowedTypes(schema);
  const literal = PYTHON_LITERALS.get(text.trim()) ?? text.trim();
  const value = parseJson(literal);
  const isLiteral =
    value !== undefined &&
    (!types.includes("string") || (typeof value !== "string" && types.includes(getJsonType(value))));
  return isLiteral ? literal : JSON.stringify(text);
}
