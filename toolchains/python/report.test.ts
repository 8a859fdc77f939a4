import { expect, test } from "vitest";
import { recordedOutput, statusesOf } from "../../test/rig/reports.ts";
import { parsePytestReport } from "./report.ts";

const parse = (name: string) => parsePytestReport(recordedOutput("python", name));

test("skips, expected failures and errors in teardown are not passes", () => {
  expect(statusesOf(parse("mixed"))).toEqual({
    "tests.test_sum::test_passes": "passed",
    "tests.test_sum::test_fails": "failed",
    "tests.test_sum::test_skipped": "skipped",
    "tests.test_sum::test_expected": "skipped",
    "tests.test_sum::test_teardown": "failed",
    "tests.test_sum.TestSigns::test_passes[<]": "passed",
    "tests.test_sum.TestSigns::test_passes[&]": "passed",
  });
});

test("the log tells each failure once, without XML or progress marks", () => {
  const { log } = parse("mixed");
  expect(log.match(/^E {3}assert \(1 \+ 1\) == 3$/gm)).toHaveLength(1);
  expect(log).not.toMatch(/xml|100%/);
});

test("a test file that does not compile or import is a failure, and the other files still run", () => {
  const report = parse("compile-error");
  expect(statusesOf(report)).toEqual({
    "tests.test_import": "failed",
    "tests.test_sum": "failed",
    "tests.test_fine::test_passes": "passed",
  });
  expect(report.log).toContain("No module named 'missing'");
});
