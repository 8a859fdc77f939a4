import type { TestReport, TestResult } from "../toolchain.ts";

const ROUTINE_LINE =
  /^(\[\d+\/\d+\] |Building for |Build complete|Test Suite '|\t Executed \d|Test Case '.*' (started|passed) |$)/;

/** Reads XCTest's lines. SwiftPM's own xUnit file needs --parallel, and shows a skipped test as passed. */
export function parseXCTestReport(output: string): TestReport {
  const results: TestResult[] = [];
  const unfinished = new Set<string>();
  // A test's own output may have left a line open.
  for (const [, name = "", event] of output.matchAll(
    /Test Case '([^'\n]+)' (started|passed|failed|skipped) /g,
  )) {
    if (event === "started") {
      unfinished.add(name);
    } else {
      unfinished.delete(name);
      results.push({ name, status: event as TestResult["status"] });
    }
  }
  // A trap or an exit ends the program in mid-test.
  for (const name of unfinished) results.push({ name, status: "failed" });
  // Tests that do not compile have no names, and must not pass for absent.
  if (results.length === 0 && /(^|: )error: /m.test(output)) {
    results.push({ name: "the tests (do not build)", status: "failed" });
  }
  const log = output.split("\n").flatMap((line) => (ROUTINE_LINE.test(line) ? [] : `${line}\n`));
  return { results, log: log.join("") };
}
