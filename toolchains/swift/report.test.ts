import * as fc from "fast-check";
import { expect, test } from "vitest";
import { anyTests, recordedOutput, statusesOf } from "../../test/rig/reports.ts";
import { parseXCTestReport } from "./report.ts";

const parse = (name: string) => parseXCTestReport(recordedOutput("swift", name));

test("a skipped test is not passed, and the log keeps failures without the build's progress", () => {
  const report = parse("mixed");
  expect(statusesOf(report)).toEqual({
    "SumTests.testPasses": "passed",
    "SumTests.testFails": "failed",
    "SumTests.testSkipped": "skipped",
  });
  expect(report.log).toContain('("2") is not equal to ("3")');
  expect(report.log).not.toMatch(/Compiling|Test Suite/);
});

test("a test file that does not compile is a failure, with the compiler's message", () => {
  const report = parse("compile-error");
  expect(statusesOf(report)).toEqual({ "the tests (do not build)": "failed" });
  expect(report.log).toContain("cannot find 'missing' in scope");
});

test("a test that traps has failed", () => {
  expect(statusesOf(parse("trap"))).toEqual({
    "SumTests.testPasses": "passed",
    "SumTests.testTraps": "failed",
  });
});

test("any tests are read back, whatever they print", async () => {
  await fc.assert(
    fc.property(anyTests(fc.stringMatching(/^\w+\.test\w*$/)), (tests) => {
      const lines = tests.map(
        ({ name, status, printed }) =>
          `Test Case '${name}' started at 2027-01-02\n${printed}Test Case '${name}' ${status} (0.0 seconds)\n`,
      );
      expect(parseXCTestReport(lines.join("")).results).toEqual(
        tests.map(({ name, status }) => ({ name, status })),
      );
    }),
  );
});

test("a program that exits before a test has ended passes nothing", () => {
  const output = recordedOutput("swift", "mixed");
  for (let end = 0; end < output.indexOf("' passed "); end++)
    expect(Object.values(statusesOf(parseXCTestReport(output.slice(0, end))))).not.toContain("passed");
});
