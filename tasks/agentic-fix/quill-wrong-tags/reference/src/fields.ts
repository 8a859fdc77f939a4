import type { Fields } from "./types.ts";

/** Combines layers of front matter, lowest first. Lists add up; other values replace. */
export function mergeFields(layers: Fields[]): Fields {
  const [lowest = {}, ...rest] = layers;
  const merged = { ...lowest };
  for (const layer of rest) {
    for (const [key, value] of Object.entries(layer)) {
      const current = merged[key];
      if (Array.isArray(current) && Array.isArray(value)) {
        merged[key] = [...current, ...value];
      } else {
        merged[key] = value;
      }
    }
  }
  return merged;
}

export function textField(fields: Fields, key: string): string | undefined {
  const value = fields[key];
  return value === undefined ? undefined : String(value);
}

/** Reads a list without repeats. A single value counts as a list of one. */
export function listField(fields: Fields, key: string): string[] {
  const value = fields[key] ?? [];
  return Array.isArray(value) ? [...new Set(value)] : [String(value)];
}
