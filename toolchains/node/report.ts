import { z } from "zod";
import { parseJson } from "../../src/base/text.ts";
import type { TestReport, TestResult } from "../toolchain.ts";

const eventSchema = z.union([
  z.object({ printed: z.string() }),
  z.object({
    file: z.string(),
    titles: z.array(z.string()),
    kind: z.string(),
    status: z.enum(["passed", "failed", "skipped"]),
    error: z.string(),
  }),
]);

const INTERNAL_FRAME = /^[ \t]+at (?=.*\bnode:).*\n/gm;

/** Reads what reporter.mjs writes. */
export function parseNodeReport(output: string): TestReport {
  const results: TestResult[] = [];
  let log = "";
  for (const line of output.split("\n").filter(Boolean)) {
    const event = eventSchema.safeParse(parseJson(line)).data ?? { printed: `${line}\n` };
    if ("printed" in event) {
      log += event.printed;
      continue;
    }
    const { file, titles, kind, status, error } = event;
    if (kind === "file") {
      // Node names a file only if it crashed or reported no test, and calls one that exits 0 on load a pass.
      results.push({ name: `${file} (ended early)`, status: "failed" });
      continue;
    }
    // A suite passes when it is empty, and fails for its hooks as well as for its tests.
    if (kind === "suite" && (status !== "failed" || /^\d+ subtests? failed/.test(error))) continue;
    const name = [file, ...titles].join("::");
    results.push({ name, status });
    if (status === "failed") log += `FAILED ${name}\n${error && `${error}\n`}`;
  }
  return { results, log: log.replace(INTERNAL_FRAME, "") };
}
