import { isObject } from "../../src/base/is-object.ts";
import { withDefaults } from "../coding-suite/arguments.ts";

type Arguments = Record<string, unknown>;

const NUMBER = /^-?\d+(\.\d+)?$/;

/** Strings are trimmed, and "12" equals 12. Two strings are never compared as numbers: "1.10" is not "1.1". */
function isSame(wanted: unknown, given: unknown, anyCase: boolean): boolean {
  if (Array.isArray(wanted) && Array.isArray(given))
    return wanted.length === given.length && wanted.every((each, at) => isSame(each, given[at], anyCase));
  if (isObject(wanted) && isObject(given))
    return Object.keys({ ...wanted, ...given }).every((key) => isSame(wanted[key], given[key], anyCase));
  if (typeof wanted !== "string")
    return typeof given === "string" ? isSame(given, wanted, anyCase) : wanted === given;
  const fold = (text: string) => (anyCase ? text.trim().toLowerCase().normalize() : text.trim());
  if (typeof given === "number") return NUMBER.test(wanted.trim()) && Number(wanted) === given;
  if (typeof given === "boolean") return anyCase && fold(wanted) === String(given);
  return typeof given === "string" && fold(wanted) === fold(given);
}

/** The published rule: every expected argument is present and equal, and extra ones are ignored. */
export function matchesAsPublished(expected: Arguments, given: Arguments): boolean {
  return Object.entries(expected).every(([name, wanted]) => isSame(wanted, given[name], false));
}

/** The expected arguments that the call gets wrong, once defaults are applied and letter case is set aside. */
export function wrongArguments(expected: Arguments, given: Arguments, schema: unknown): string[] {
  const memberOf = (value: unknown, name: string) => (isObject(value) ? value[name] : undefined);
  const filled = [expected, given].map((args) => withDefaults(args, schema));
  return Object.keys(expected).filter((name) => {
    const [wanted, actual] = filled.map((args) => memberOf(args, name));
    const isSet = ["properties", name, "uniqueItems"].reduce(memberOf, schema) === true;
    if (!isSet || !Array.isArray(wanted) || !Array.isArray(actual)) return !isSame(wanted, actual, true);
    const covers = (all: unknown[], some: unknown[]) =>
      some.every((one) => all.some((other) => isSame(one, other, true)));
    return !covers(wanted, actual) || !covers(actual, wanted);
  });
}
