import * as fc from "fast-check";
import { expect, test } from "vitest";
import { anyTests, recordedOutput, statusesOf } from "../../test/rig/reports.ts";
import { parseCargoReport } from "./report.ts";

const parse = (name: string) => parseCargoReport(recordedOutput("rust", name));

test("each test is named by its file, and an ignored one is not passed", () => {
  expect(statusesOf(parse("mixed"))).toEqual({
    "src/lib.rs::tests::passes": "passed",
    "tests/sum.rs::passes": "passed",
    "tests/sum.rs::fails": "failed",
    "tests/sum.rs::never_panics": "failed",
    "tests/sum.rs::skipped": "skipped",
  });
});

test("the log tells why tests failed, without events or Cargo's routine", () => {
  const { log } = parse("mixed");
  expect(log).toContain("assertion `left == right` failed, left: 2, right: 3\n");
  expect(log).toContain("test did not panic as expected");
  expect(log).not.toMatch(/"type"|Compiling|to rerun/);
});

test("a test file that does not compile is a failure, with the compiler's message", () => {
  const report = parse("compile-error");
  expect(statusesOf(report)).toEqual({ 'calc (test "sum") (does not build)': "failed" });
  expect(report.log).toContain("cannot find function `missing`");
});

test("a test that exits 0 in its middle has failed", () => {
  expect(statusesOf(parse("exit"))["tests/sum.rs::exits"]).toBe("failed");
});

test("any tests are read back, whatever they print", async () => {
  const events = { passed: "ok", failed: "failed", skipped: "ignored" };
  await fc.assert(
    fc.property(anyTests(fc.stringMatching(/^\w+(::\w+)?$/)), (tests) => {
      const lines = tests.flatMap(({ name, status, printed }) => [
        `{ "type": "test", "event": "started", "name": "${name}" }`,
        `x${printed}{ "type": "test", "name": "${name}", "event": "${events[status]}", "stdout": ${JSON.stringify(printed)} }`,
      ]);
      const { results } = parseCargoReport(["     Running tests/a.rs (target/a-1)", ...lines].join("\n"));
      expect(results).toEqual(tests.map(({ name, status }) => ({ name: `tests/a.rs::${name}`, status })));
    }),
  );
});

test("a failed test that printed 200,000 lines is read", () => {
  const event = `{ "type": "test", "name": "loud", "event": "failed", "stdout": "${"x\\n".repeat(200_000)}" }`;
  expect(statusesOf(parseCargoReport(event))).toEqual({ "::loud": "failed" });
});
