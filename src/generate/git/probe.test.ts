import { expect, test } from "vitest";
import { textFile } from "../../base/tree.ts";
import { compareRuns } from "./probe.ts";

/** Each run is its tests' names, with ! before those that fail and ? for a lost canary: one without the fix, then those with it. */
async function judge(...runs: string[]) {
  const reference = new Map([["pkg/calc.py", textFile("")]]);
  async function run() {
    const [tests, lost] = (runs.shift() as string).split("?");
    const names = tests.split(" ");
    const failed = names.filter((name) => name.startsWith("!")).map((name) => name.slice(1));
    return {
      passed: new Set(names.filter((name) => !name.startsWith("!"))),
      failed: new Set(failed),
      failedCanaries: lost === undefined ? 1 : 0,
      log: "",
    };
  }
  const verdict = await compareRuns(run, { starter: new Map(), reference, hidden: new Map() });
  return verdict.dropped ?? verdict.optional;
}

test.each([
  [["a !b", "a b", "a b"], []],
  [["a !b !net", "a b !net", "a b !net"], ["net"]],
  [["a !b", "a b", "!a b"], ["a"]],
  [["a !b", "a b pkg.calc::doctest", "a b pkg.calc::doctest"], ["pkg.calc::doctest"]],
  [["a b"], "its tests pass without the fix"],
  [["!a", "!a"], "no test passes even with the fix"],
  [["a !b", "a !b pkg.calc::doctest"], "no test goes from failing to passing"],
  [["a !b", "!a b", "!a b"], "it breaks tests that passed"],
  [["a !b", "!unbuilt b", "!unbuilt b"], "it breaks tests that passed"],
  [["old !b !net", "b !net", "b !net"], ["net"]],
  [["!b?", "a b", "a b"], []],
  [["a?"], "its test command leaves out the canaries"],
  [["!a?", "a?"], "its test command leaves out the canaries"],
  [["!a !crash?", "a !crash?"], "its tests do not run to the end, even with the fix"],
  [["a !b", "a b", "a !b"], "the tests that it fixes are flaky"],
])("the runs %j give %j", async (runs, verdict) => {
  expect(await judge(...runs)).toEqual(verdict);
});
