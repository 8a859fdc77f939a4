import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseGoReport } from "./report.ts";

const recorded = readFileSync(new URL("fixtures/mixed.txt", import.meta.url), "utf8");

test("real output gives each test by name, and a log of what went wrong", () => {
  const { results, log } = parseGoReport(recorded);
  expect(Object.fromEntries(results.map(({ name, status }) => [name, status]))).toEqual({
    "m/broken (does not build)": "failed",
    "m/ok.TestPass": "passed",
    "m/ok.TestPass/sub_case": "passed",
    "m/ok.TestFail": "failed",
    "m/ok.TestSkip": "skipped",
  });
  expect(log).toMatch(/undefined: y.*got 1, want 2/s);
  expect(log).not.toContain("TestPass");
});

test("output that is cut short or has noise in it never gains a pass", async () => {
  const passes = (output) => parseGoReport(output).results.filter(({ status }) => status === "passed");
  await fc.assert(
    fc.property(fc.nat(recorded.length), fc.oneof(fc.string(), fc.json()), (cut, noise) => {
      expect(passes(recorded)).toEqual(
        expect.arrayContaining(passes(`${recorded.slice(0, cut)}\n${noise}\n--- PASS: TestFail`)),
      );
    }),
  );
});

test("a test that starts and never ends has failed", () => {
  const started = '{"Action":"run","Package":"m","Test":"TestExits"}\n{"Action":"fail","Package":"m"}';
  expect(parseGoReport(started).results).toEqual([{ name: "m.TestExits", status: "failed" }]);
});
