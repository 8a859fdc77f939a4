import { parseJUnitReport } from "../junit.ts";
import type { TestReport } from "../toolchain.ts";

/** Progress marks would count the canaries among the failures. */
const ROUTINE_LINE = /^(?:[.FEsxX]+ *\[ *\d+%\]|=+ (?:FAILURES|ERRORS) =+|-+ generated xml file: .*)\n/gm;

/** Reads pytest's output followed by its JUnit file, in which a file that cannot be imported is an error. */
export function parsePytestReport(output: string): TestReport {
  const { results, log } = parseJUnitReport(output);
  return { results, log: log.replace(ROUTINE_LINE, "") };
}
