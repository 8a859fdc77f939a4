import { inspect } from "node:util";
import { clip } from "../base/text.ts";
import { GateFailure } from "./gates.ts";

/** Each method fails the gate with "<what>: expected …, saw …". */
export type Expectation = {
  /** Deeply equal. */
  toBe(expected: unknown): void;
  /** As toBe, but objects may have more keys, and a RegExp stands for any text that it matches. */
  toMatch(pattern: unknown): void;
  /** Text has this part, or an array has an element that matches it. */
  toContain(part: unknown): void;
  toLack(part: unknown): void;
};

/** Both sides may come from the app, so the stack must not depend on their depth. */
const MAX_DEPTH = 50;

export function show(value: unknown): string {
  return clip(inspect(value, { depth: 4, breakLength: Number.POSITIVE_INFINITY, compact: true }), 400);
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

function matches(seen: unknown, expected: unknown, isExact: boolean, depth = 0): boolean {
  if (expected instanceof RegExp) return typeof seen === "string" && seen.search(expected) >= 0;
  if (!isObject(seen) || !isObject(expected)) return seen === expected;
  if (depth > MAX_DEPTH || Array.isArray(seen) !== Array.isArray(expected)) return false;
  const keys = Object.keys(expected);
  if ((isExact || Array.isArray(expected)) && Object.keys(seen).length !== keys.length) return false;
  return keys.every(
    (key) => Object.hasOwn(seen, key) && matches(seen[key], expected[key], isExact, depth + 1),
  );
}

/** Undefined if `seen` is not a thing that has parts. */
function contains(seen: unknown, part: unknown): boolean | undefined {
  if (Array.isArray(seen)) return seen.some((each) => matches(each, part, false));
  if (typeof seen !== "string") return undefined;
  return part instanceof RegExp ? matches(seen, part, false) : seen.includes(String(part));
}

/** `output` is stored with a failure, for `bench show`. */
export function expectThat(what: string, seen: unknown, output?: string): Expectation {
  function check(holds: boolean, relation: string, expected: unknown) {
    if (!holds)
      throw new GateFailure(`${what}: expected ${relation}${show(expected)}, saw ${show(seen)}`, output);
  }
  return {
    toBe: (expected) => check(matches(seen, expected, true), "", expected),
    toMatch: (pattern) => check(matches(seen, pattern, false), "", pattern),
    toContain: (part) => check(contains(seen, part) === true, "it to contain ", part),
    toLack: (part) => check(contains(seen, part) === false, "it not to contain ", part),
  };
}
