import { expect, test } from "vitest";
import { shortNames } from "./grading.ts";

test.each([
  ["example.com/semver/v3.TestParse/empty", "TestParse/empty"],
  ["example.com/semver/v3.FuzzParse/seed#0", "FuzzParse/seed#0"],
  ["example.com/semver/v3.ExampleParse", "ExampleParse"],
  ["tests/test_sum.py::test_zero", "test_zero"],
])("%s is named without its package", (name, short) => {
  expect(shortNames([name])).toBe(short);
});
