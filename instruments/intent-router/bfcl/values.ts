import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isObject } from "../../../src/base/is-object.ts";

/** The accepted value that lets an argument, or a key of an object, be left out. */
export const OMITTED = "";

const typeName = z.string().catch("string");

/** The part of an argument's JSON Schema that marking reads. */
export const parameterSchema = z
  .object({ type: typeName, items: z.object({ type: typeName }).optional().catch(undefined) })
  .catch({ type: "string" });
export type Parameter = z.infer<typeof parameterSchema>;

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

/** BFCL refuses 2 for 2.0 inside a list. We cannot, since some servers rewrite the one as the other. */
export function hasType(value: unknown, type: string): boolean {
  return type === "number" ? typeof value === "number" : typeOf(value) === type;
}

const firstOf = (accepted: unknown[]) => accepted.find((each) => each !== OMITTED);

/** Where the answer departs from the schema, as with a variable's name in place of a list, its type is allowed too. */
function hasEitherType(value: unknown, type: string, accepted: unknown[]): boolean {
  const first = firstOf(accepted);
  return hasType(value, type) || (first !== undefined && hasType(value, typeOf(first)));
}

/** A list's items are checked one level deep, and not at all if the list may be left out. */
export function isWellTyped(value: unknown, { type, items }: Parameter, accepted: unknown[]): boolean {
  if (type !== "array" || !items || !Array.isArray(value)) return hasEitherType(value, type, accepted);
  return accepted.some(
    (list) => !Array.isArray(list) || value.every((item) => hasEitherType(item, items.type, list)),
  );
}

/** Such values are compared exactly. */
function departsFromSchema({ type }: Parameter, accepted: unknown[]): boolean {
  const first = firstOf(accepted);
  return first !== undefined && !hasType(first, type);
}

const isSame = (a: unknown, b: unknown) => a === b || isDeepStrictEqual(a, b);

function normalize(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value
    .replace(/[ ,./_*^-]/g, "")
    .toLowerCase()
    .replaceAll("'", '"');
}

const isAlike = (given: unknown, wanted: unknown) => isSame(normalize(given), normalize(wanted));

function objectMatches(given: unknown, wanted: unknown): boolean {
  if (!isObject(given) || !isObject(wanted)) return false;
  return Object.keys({ ...given, ...wanted }).every((key) => {
    const accepted = Object.hasOwn(wanted, key) ? [wanted[key]].flat() : [];
    return Object.hasOwn(given, key)
      ? accepted.some((each) => isAlike(given[key], each))
      : accepted.includes(OMITTED);
  });
}

export function isAccepted(value: unknown, parameter: Parameter, accepted: unknown[]): boolean {
  if (departsFromSchema(parameter, accepted)) return accepted.some((each) => isSame(value, each));
  if (parameter.type === "object") return accepted.some((each) => objectMatches(value, each));
  if (!Array.isArray(value)) return accepted.some((each) => isAlike(value, each));
  const itemMatches = parameter.items?.type === "object" ? objectMatches : isAlike;
  return accepted
    .map((each) => (each === OMITTED ? [] : each))
    .some(
      (list) =>
        Array.isArray(list) &&
        list.length === value.length &&
        value.every((item, at) => itemMatches(item, list[at])),
    );
}
