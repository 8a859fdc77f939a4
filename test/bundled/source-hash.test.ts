import { expect, test } from "vitest";
import { hashSource } from "./source-hash.ts";

const SOURCE = `import { sum } from "./a.ts";
const SYSTEM_PROMPT = "Fix it.";
export const grade = (checks: number[]) => {
  const [, second] = checks;
  return (sum(checks, second) + 1) * 2 > 3 ? \`a \${second} b\` : { text: "no fix", pattern: /a b/ };
};`;

test.each([
  ["a comment", "export", "/** Grades. */ // Twice.\nexport"],
  ["line breaks and a trailing comma", "sum(checks, second)", "sum(\n  checks,\n  second,\n)"],
  ["a trailing comma in an object", "/a b/ }", "/a b/, // Last.\n}"],
  ["redundant parentheses", "sum(checks, second)", "(sum(checks, second))"],
  ["quotes", '"no fix"', "'no fix'"],
  ["a type annotation", "number[]", "readonly Check[]"],
  ["a type declaration", "export", "export type Check = number;\nexport"],
  ["an import path", "./a.ts", "../b.ts"],
  ["a prompt", "Fix it.", "Repair it."],
])("the hash ignores %s", (_, before, after) => {
  expect(SOURCE).toContain(before);
  expect(hashSource(SOURCE.replace(before, after))).toBe(hashSource(SOURCE));
});

test.each([
  ["an operator", "> 3", ">= 3"],
  ["precedence", "(sum(checks, second) + 1)", "sum(checks, second) + 1"],
  ["a hole in an array pattern", "[, second]", "[second]"],
  ["a string", "no fix", "no  fix"],
  ["a template", "} b", "}  b"],
  ["a regular expression", "/a b/", "/a b/i"],
])("the hash covers %s", (_, before, after) => {
  expect(hashSource(SOURCE.replace(before, after))).not.toBe(hashSource(SOURCE));
});
