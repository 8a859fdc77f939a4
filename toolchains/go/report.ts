import { z } from "zod";
import { parseJson } from "../../src/base/text.ts";
import type { TestReport, TestResult } from "../toolchain.ts";

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  Test: z.string().optional(),
  Output: z.string().optional(),
});

const STATUSES = new Map<string, TestResult["status"]>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);

const ROUTINE_LINE = /^\s*(=== |--- PASS|PASS$|FAIL\s*$|FAIL\t\S+\t[\d.]+s|ok\s|\?\s|exit status 1$)/;

/** Reads `go test -json`. Errors of the go command itself come between the events as plain lines. */
export function parseGoReport(output: string): TestReport {
  const results: TestResult[] = [];
  const unfinished = new Set<string>();
  let log = "";
  for (const line of output.split("\n")) {
    const event = line.startsWith("{") ? eventSchema.safeParse(parseJson(line)).data : undefined;
    const text = event ? (event.Output ?? "") : line && `${line}\n`;
    if (!ROUTINE_LINE.test(text.trimEnd())) log += text;
    const status = STATUSES.get(event?.Action ?? "");
    const name = event?.Test && `${event.Package}.${event.Test}`;
    if (name && event?.Action === "run") unfinished.add(name);
    if (name && status) {
      unfinished.delete(name);
      results.push({ name, status });
    }
    // Tests that do not compile have no names, and must not pass for absent.
    const unbuilt = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/.exec(text)?.[1];
    if (unbuilt) results.push({ name: `${unbuilt} (does not build)`, status: "failed" });
  }
  // A test that ends its process, as log.Fatal does, gets no result of its own.
  for (const name of unfinished) results.push({ name, status: "failed" });
  return { results, log };
}
