import { expect, test } from "vitest";
import { textFile } from "../src/base/tree.ts";
import { scoreProduct } from "../src/task/grade-product.ts";
import { benchInProcess } from "../test/rig/bench-in-process.ts";
import { decoyFiles, problemWithDecoy, productFigures } from "./product.ts";

const GATES = ["build", "test", "test-race", "serve"];
const failing = (...names: string[]) =>
  GATES.map((name) => ({
    name,
    passed: !names.includes(name),
    detail: names.includes(name) ? "no" : undefined,
  }));

test("a gate that the starter passes earns nothing, and costs if it is broken", () => {
  expect(scoreProduct(failing("serve"), [])).toMatchObject({ score: 0.75, cause: "gate:serve" });
  expect(scoreProduct(failing("test", "test-race", "serve"), ["build"]).score).toBe(0);
  expect(scoreProduct(failing("test"), ["test"])).toMatchObject({
    score: 0.75,
    facts: { allGatesPassed: false },
  });
  expect(scoreProduct(failing(), ["build"])).toMatchObject({ score: 1, facts: { allGatesPassed: true } });
});

test("a decoy is laid over the reference, and a blank file takes the reference's away", () => {
  const treeOf = (files) => new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));
  const reference = treeOf({ kept: "a", changed: "b", removed: "c" });
  expect(
    decoyFiles({ reference }, treeOf({ changed: "x", removed: "\ufeff\r\n", "__init__.py": "" })),
  ).toEqual(treeOf({ kept: "a", changed: "x", "__init__.py": "" }));
});

test("a decoy must first fail the gate that its name starts with", () => {
  const problem = (name: string, ...gates: string[]) =>
    problemWithDecoy(name, scoreProduct(failing(...gates), []));
  expect(problem("Test-none", "test", "serve")).toBeUndefined();
  expect(problem("test-race-unlocked", "test-race")).toBeUndefined();
  expect(problem("serve-canned", "build", "serve")).toBe(
    "The decoy serve-canned should first fail serve, but fails build (no).",
  );
  expect(problem("server", "serve")).toContain("names no gate. Rename it <gate>-server");
});

test("the share that passed every gate weighs tasks equally, and leaves errors out", () => {
  const results = [
    { id: "a", outcome: scoreProduct(failing(), []) },
    { id: "a", outcome: scoreProduct(failing("serve"), []) },
    { id: "b", outcome: scoreProduct(failing(), []) },
    { id: "b", outcome: { status: "error" } },
  ];
  expect(productFigures(results, { settings: { repeats: 2 } })).toEqual({
    metrics: { allGatesPassed: 0.75 },
    notes: ["The score is the share of gates passed. 2 of 3 attempts passed every gate."],
  });
});

test.each([["cohort"], ["agentic-multitask", "cohort"]])(
  "%s refuses an unknown task before it starts",
  async (...words) => {
    const { exitCode, stderr } = await benchInProcess([
      ...words,
      "go_htmx",
      "go_html",
      "--model",
      "control:reference",
    ]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("There is no item go_html")]);
  },
);
