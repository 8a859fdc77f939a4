import { join } from "node:path";
import { expect, test } from "vitest";
import { BACKENDS, readJsonLines } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { copyReleaseFixtures, findFixtureRun, readFixtureJson } from "../../test/rig/release-fixtures.ts";

const RUST_TASK = "label-38ca20bb";
const cwd = copyReleaseFixtures();

async function runCommand(...args) {
  const { exitCode, stdout, stderr } = await benchInProcess([...args, "--json"], cwd);
  expect(exitCode, stderr + stdout).toBe(0);
  return JSON.parse(stdout);
}

const listGrades = ({ items }) => items.map(({ id, status, score, cause }) => ({ id, status, score, cause }));

// Validation is first, since it uses the gradings of the baselines that the other tests find cached.
test("generated tasks of release 0.2.0 are valid on Docker", async () => {
  const { items } = await runCommand("agentic-fix", "validate", "--from", "tasks", "--sandbox", "docker");
  expect(items.map(({ valid }) => valid)).toEqual([true, true, true]);
});

// The stored setup.sh runs against whichever Cargo the back end has.
test.each(BACKENDS)("a Rust task with a generated toolchain of release 0.2.0 runs on %s", async (sandbox) => {
  const options = ["--from", "tasks", "--model", "control:reference", "--sandbox", sandbox];
  const { items } = await runCommand("agentic-fix", "run", RUST_TASK, ...options);
  expect(items).toMatchObject([{ id: RUST_TASK, status: "scored", score: 1 }]);
});

test.each([
  ["bundled-run", "agentic-fix-strong", []],
  ["generated-run", "agentic-fix-weak", ["--from", "tasks"]],
  ["sweep", "agentic-fix-weak", ["--from", "tasks"]],
])("the run %s/%s of release 0.2.0 regrades to the same scores", async (outputDirectory, suffix, options) => {
  const run = findFixtureRun(outputDirectory, suffix);
  const storedGrades = listGrades(readFixtureJson(run, "summary.json"));
  expect(listGrades(await runCommand("regrade", run, ...options))).toEqual(storedGrades);
  expect(readJsonLines(join(cwd, run, "grades.jsonl"))).toHaveLength(2 * storedGrades.length);
});
