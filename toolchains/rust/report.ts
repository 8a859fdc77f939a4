import { z } from "zod";
import { parseJson } from "../../src/base/text.ts";
import type { TestReport, TestResult } from "../toolchain.ts";

const eventSchema = z.object({
  type: z.string(),
  event: z.string(),
  name: z.string().optional(),
  stdout: z.string().optional(),
  message: z.string().optional(),
});

const STATUSES = new Map<string, TestResult["status"]>([
  ["ok", "passed"],
  ["failed", "failed"],
  ["ignored", "skipped"],
]);

// A canary fails every target, so Cargo's list of failed targets says nothing.
const ROUTINE_LINE =
  /^\s*($|(Compiling|Finished|Running) |note: run with `RUST_BACKTRACE|error: (test failed, to|\d+ targets? failed)|`(-p \S+ )?--(lib|bin|test)\b)/;

/** Reads Cargo's own lines, with each test program's JSON events between them. */
export function parseCargoReport(output: string): TestReport {
  const results: TestResult[] = [];
  const unfinished = new Set<string>();
  const log: string[] = [];
  let target = "";
  for (const line of output.split("\n")) {
    target = /^\s+Running (?:unittests )?(.{1,500}) \(/.exec(line)?.[1] ?? target;
    // A test's child process may have left its last line open.
    const start = line.lastIndexOf('{ "type": "');
    const event = start < 0 ? undefined : eventSchema.safeParse(parseJson(line.slice(start))).data;
    log.push(event ? line.slice(0, start) : line);

    // Tests that do not compile have no names, and must not pass for absent.
    const unbuilt = /^error: could not compile (`[^`]+`(?: \(.+?\))?)/.exec(line)?.[1];
    if (unbuilt) results.push({ name: `${unbuilt.replaceAll("`", "")} (does not build)`, status: "failed" });
    if (event?.type !== "test" || !event.name) continue;

    const name = `${target}::${event.name}`;
    const status = STATUSES.get(event.event);
    if (event.event === "started") unfinished.add(name);
    if (!status) continue;
    unfinished.delete(name);
    results.push({ name, status });
    if (status !== "failed") continue;
    const printed = `${event.stdout ?? ""}\n${event.message ?? ""}`.replace(/\n +(left|right): /g, ", $1: ");
    for (const each of `FAILED ${name}\n${printed}`.split("\n")) log.push(each);
  }
  // A stack overflow or an exit ends the program in mid-test.
  for (const name of unfinished) results.push({ name, status: "failed" });
  return { results, log: log.flatMap((line) => (ROUTINE_LINE.test(line) ? [] : `${line}\n`)).join("") };
}
