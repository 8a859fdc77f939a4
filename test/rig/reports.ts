import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { packageRoot } from "../../src/base/paths.ts";
import type { TestReport, TestResult } from "../../toolchains/toolchain.ts";

/** What a toolchain's test command really printed. */
export const recordedOutput = (toolchain: string, name: string) =>
  readFileSync(join(packageRoot, "toolchains", toolchain, "fixtures", `${name}.txt`), "utf8");

export const statusesOf = ({ results }: TestReport) =>
  Object.fromEntries(results.map(({ name, status }) => [name, status]));

/** Tests with distinct names, each with the unfinished line that it printed. */
export const anyTests = (name: fc.Arbitrary<string>) =>
  fc.uniqueArray(
    fc.record({
      name,
      status: fc.constantFrom<TestResult["status"]>("passed", "failed", "skipped"),
      printed: fc.string(),
    }),
    { selector: (test) => test.name },
  );
