import { isObject } from "../../src/base/is-object.ts";
import { clip } from "../../src/base/text.ts";

const asObject = (value: unknown) => (isObject(value) ? value : undefined);
const membersOf = (value: unknown) => new Map(Object.entries(asObject(value) ?? {}));

/** The value as the tool would see it: at any depth, an optional argument that is absent or null has its default. */
export function withDefaults(value: unknown, schema: unknown): unknown {
  const { items, properties, required } = asObject(schema) ?? {};
  if (Array.isArray(value)) return value.map((each) => (items ? withDefaults(each, items) : each));
  if (!isObject(value)) return value;
  const members = membersOf(value);
  for (const [name, property] of membersOf(properties)) {
    const given = members.get(name);
    const isRequired = Array.isArray(required) && required.includes(name);
    const meant = isRequired ? given : (given ?? asObject(property)?.default);
    if (meant === undefined) members.delete(name);
    else members.set(name, withDefaults(meant, property));
  }
  return Object.fromEntries(members);
}

/** Brief, and safe on a value too deep to print. */
function show(value: unknown): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return isObject(value) ? "an object" : clip(JSON.stringify(value), 120);
}

function differencesAt(path: string, expected: unknown, given: unknown): string[] {
  if (expected === given) return [];
  if (given === undefined) return [`${path} is missing`];
  if (expected === undefined) return [`${path} was not asked for`];
  if (Array.isArray(expected) && Array.isArray(given) && expected.length === given.length) {
    return expected.flatMap((each, index) => differencesAt(`${path}[${index}]`, each, given[index]));
  }
  if (!isObject(expected) || !isObject(given)) return [`${path} is ${show(given)}, not ${show(expected)}`];
  const [wanted, found] = [membersOf(expected), membersOf(given)];
  return [...new Set([...wanted.keys(), ...found.keys()])].flatMap((name) =>
    differencesAt(path ? `${path}.${name}` : name, wanted.get(name), found.get(name)),
  );
}

/**
 * How a call's arguments differ from the expected ones, once both have the defaults of the tool's JSON Schema.
 * Types, the text of strings and the order of lists count. The order of keys does not.
 */
export function argumentDifferences(
  expected: Record<string, unknown>,
  given: Record<string, unknown>,
  schema: unknown,
): string[] {
  return differencesAt("", withDefaults(expected, schema), withDefaults(given, schema));
}
