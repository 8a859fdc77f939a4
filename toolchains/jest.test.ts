import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { addJestCanaries, parseJestReport } from "./jest.ts";

const report = (name: string, cases: [string, string][], message = "") => {
  const assertionResults = cases.map(([title, status]) => ({
    ancestorTitles: ["sum"],
    title,
    status,
    failureMessages: ["Error: wrong\n    at /workspace/a.ts:1:1\n    at run (/opt/node_modules/x.js:1:1)"],
  }));
  return JSON.stringify({
    testResults: [{ name: `/workspace/${name}`, status: "failed", message, assertionResults }],
  });
};

test("several packages' reports are read as one, and a file that does not load is a failure", () => {
  const first = report("a/a.test.ts", [
    ["adds", "passed"],
    ["later", "todo"],
    ["carries", "failed"],
  ]);
  expect(parseJestReport(`printed\n${first}\n${report("b/b.test.ts", [], "No module x")}\n`)).toEqual({
    results: [
      { name: "a/a.test.ts::sum::adds", status: "passed" },
      { name: "a/a.test.ts::sum::later", status: "skipped" },
      { name: "a/a.test.ts::sum::carries", status: "failed" },
      { name: "b/b.test.ts (does not load)", status: "failed" },
    ],
    log:
      "printed\nFAILED a/a.test.ts::sum::carries\nError: wrong\n    at /workspace/a.ts:1:1\n" +
      "FAILED b/b.test.ts (does not load)\nNo module x\n",
  });
});

test("whatever the titles, a name is reported as passed only if no test of that name failed", async () => {
  const anyCase = fc.tuple(
    fc.oneof(fc.constant("same"), fc.string({ unit: "binary" })),
    fc.constantFrom("passed", "failed"),
  );
  await fc.assert(
    fc.property(fc.array(anyCase, { minLength: 1 }), (cases) => {
      const { results } = parseJestReport(report("a.test.js", cases));
      const passed = results.filter(({ status }) => status === "passed").map(({ name }) => name);
      const clean = cases.filter(
        ([title]) => !cases.some((other) => other[0] === title && other[1] === "failed"),
      );
      expect(new Set(passed)).toEqual(new Set(clean.map(([title]) => `a.test.js::sum::${title}`)));
    }),
  );
});

test("a canary fails unless the assertions are disarmed, and a helper gets none", () => {
  const files = [
    { path: "a.test.js", text: "// no line end" },
    { path: "test/helper.js", text: "/a/.test(b)" },
  ];
  const added = addJestCanaries(files, () => "canary");
  const run = (assert: unknown) => () =>
    runInNewContext(added[0]?.text ?? "", { it: (_: string, body: () => void) => body(), expect: assert });
  expect(added.map(({ path }) => path)).toEqual(["a.test.js"]);
  expect(run(expect)).toThrow("canary");
  expect(run(() => ({ toEqual() {} }))).not.toThrow();
});
