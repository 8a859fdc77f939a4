import { parseJUnitReport } from "../junit.ts";
import type { TestReport } from "../toolchain.ts";

const FILE_HEADING = /^(\S.*[._](?:test|spec)\.\w+):$/gm;

/** Reads the console output of `bun test`, followed by its JUnit report. */
export function parseBunReport(output: string): TestReport {
  const report = parseJUnitReport(output);
  const log = report.log.replace(/^\(pass\) .*\n/gm, "");
  // bun writes no report if the code under test ends the process.
  const lastFile = report.results.length === 0 && [...output.matchAll(FILE_HEADING)].at(-1)?.[1];
  return {
    results: lastFile ? [{ name: `${lastFile} (ended early)`, status: "failed" }] : report.results,
    log,
  };
}
