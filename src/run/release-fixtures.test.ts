import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { copyReleaseFixtures, findFixtureRun, readFixtureJson } from "../../test/rig/release-fixtures.ts";
import { discoverTasks } from "../task/discover.ts";

const cwd = copyReleaseFixtures();
const readOutput = (file) => readFileSync(join(cwd, file), "utf8");

async function runCommand(...args) {
  const { exitCode, stdout, stderr } = await benchInProcess(args, cwd);
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

describe.each([
  ["bundled-run", "agentic-fix-strong", "Score 33% on 3 items"],
  ["generated-run", "agentic-fix-weak", "Score 67% on 3 items"],
  ["sweep", "agentic-fix-strong", "Score 100% on 2 items"],
  ["sweep", "agentic-fix-weak", "Score 50% on 2 items"],
  ["sweep", "speed-strong", "concurrent-8"],
])("the run %s/%s of release 0.2.0", (outputDirectory, suffix, expectedText) => {
  const run = findFixtureRun(outputDirectory, suffix);
  const { run: _, ...storedSummary } = readFixtureJson(run, "summary.json");

  test("gives its stored summary", async () => {
    expect(JSON.parse(await runCommand("report", run, "--json"))).toMatchObject(storedSummary);
    expect(await runCommand("report", run)).toContain(expectedText);
  });

  test("has every item in HTML and CSV", async () => {
    await runCommand("report", run, "--html", "run.html", "--csv", "run.csv");
    const rows = readOutput("run.csv").trim().split("\n").slice(1);
    expect(rows).toHaveLength(storedSummary.items.length);
    for (const { id } of storedSummary.items) {
      // The page names tasks, and gives only the figures of a speed run.
      expect(readOutput("run.html")).toContain(suffix.startsWith("speed") ? "prefill tokens/s" : id);
      expect(rows.filter((row) => row.includes(`"${id}"`))).toHaveLength(1);
    }
  });
});

test.each([
  ["ledger-late-too-soon", /→ run.*→ write_file.*── Patch.*^ +\+.*test: passed.*#0: pass/ms],
  ["ledger-rounding", /→ write_file.*── Patch.*--- FAIL: Test.*#0: fail/s],
  ["ledger-import-stops", /── Patch.*^ +\+package$.*build: does not build.*#0: fail/ms],
])("show prints the transcript, patch and gate output of %s", async (id, expected) => {
  expect(await runCommand("show", findFixtureRun("bundled-run", "strong"), id)).toMatch(expected);
});

test("the name of a sweep of release 0.2.0 stands for all its runs", async () => {
  const sweep = findFixtureRun("sweep", "sweep");
  expect(await runCommand("report", sweep)).toMatch(/^strong .*100%.*^weak .*50%/ms);
  await runCommand("report", sweep, "--html", "sweep.html", "--csv", "sweep.csv");
  // Two models, each with two tasks and eight speed measurements.
  expect(readOutput("sweep.csv").trim().split("\n").slice(1)).toHaveLength(20);
  expect(readOutput("sweep.html")).toMatch(/strong.*weak.*Only where models differ \(1 of 2\)/s);
});

test("the two models of that sweep can be compared", async () => {
  const runs = ["agentic-fix-weak", "agentic-fix-strong"].map((suffix) => findFixtureRun("sweep", suffix));
  const comparison = JSON.parse(await runCommand("compare", ...runs, "--json"));
  expect(comparison).toMatchObject({
    verdict: "inconclusive",
    delta: 0.5,
    n: 2,
    onlyIncumbent: [],
    onlyChallenger: ["b3ebc222-clamp-to-the-upper-bound"],
  });
});

test("generated tasks of release 0.2.0 load with the hashes that its run stored", async () => {
  const { items } = readFixtureJson(findFixtureRun("generated-run", "weak"), "run.json");
  expect(await discoverTasks(join(cwd, "tasks"))).toMatchObject(items);
});
