import type { SandboxPool } from "../../../sandboxes/pool.ts";
import type { Tree } from "../../base/tree.ts";
import { runCommand } from "../../task/gate-tools.ts";
import { GateFailure } from "../../task/gates.ts";
import { shortNames } from "../../task/grading.ts";
import { lay } from "../../task/layer.ts";
import { runTests, type TestRun } from "../../task/run-tests.ts";
import type { Task } from "../../task/task.ts";
import type { Dropped } from "../candidate.ts";
import { failureExcerpt } from "../excerpt.ts";
import type { Parts } from "./split.ts";

export const NOTHING_PASSES = "no test passes even with the fix";
export const FILTERS_BY_NAME = "its test command leaves out the canaries";

type Setting = Pick<Task, "toolchain" | "sandbox" | "gateSeconds">;
type Run = TestRun & { builds: boolean };

export type Findings = {
  /** The tests that fail or are flaky with the fix, or are a part of it. */
  optional: string[];
  before: Run;
  after: Run;
};

async function buildAndTest(setting: Setting, files: Tree, sandboxes: SandboxPool): Promise<Run> {
  const sandbox = await sandboxes.start(setting.toolchain, files, setting.sandbox);
  try {
    const { exitCode } = await runCommand(setting, sandbox, setting.toolchain.build);
    return { builds: exitCode === 0, ...(await runTests({ ...setting, optionalTests: [] }, sandbox, files)) };
  } finally {
    void sandbox.stop();
  }
}

/** A doctest or an in-source test that comes with the fix, and that a model's fix would not bring. */
function standsIn(reference: Tree, test: string): boolean {
  const [owner] = test.split("::");
  // A Rust test is named after its crate's root, wherever it stands.
  const paths = [...reference.keys()].filter((path) => !path.endsWith(".rs"));
  return paths.some((path) => [path, path.replace(/\.py$/, "").replaceAll("/", ".")].includes(owner ?? ""));
}

const allPass = ({ passed, failed }: TestRun) => passed.size > 0 && failed.size === 0;

/** The tests that passed and no longer do. Those that a new failure, such as a package's build, keeps from running count. */
function brokenBy(before: TestRun, ...runs: TestRun[]): string[] {
  const failsAlways = (name: string) => runs.every(({ failed }) => failed.has(name));
  const isGone = (name: string) => runs.every(({ passed, failed }) => !passed.has(name) && !failed.has(name));
  const hasNewFailure = [...(runs[0]?.failed ?? [])].some(
    (name) => failsAlways(name) && !before.failed.has(name),
  );
  return [...before.passed].filter((name) => failsAlways(name) || (hasNewFailure && isGone(name)));
}

/** Runs the commit's tests without its fix and with it, and stops as soon as it is of no use. */
export async function compareRuns(
  run: (files: Tree) => Promise<Run>,
  parts: Parts,
): Promise<Findings | Dropped> {
  const { starter, reference, hidden } = parts;
  const before = await run(lay(starter, hidden));
  if (allPass(before))
    return { dropped: before.failedCanaries > 0 ? "its tests pass without the fix" : FILTERS_BY_NAME };

  const solved = lay(lay(starter, reference), hidden);
  const after = await run(solved);
  if (after.passed.size === 0)
    return { dropped: NOTHING_PASSES, detail: failureExcerpt(after.log, { maxCharacters: 1500 }) };
  if (after.failedCanaries === 0) {
    return allPass(after)
      ? { dropped: FILTERS_BY_NAME }
      : {
          dropped: "its tests do not run to the end, even with the fix",
          detail: shortNames([...after.failed]),
        };
  }
  const isFixed = (name: string) => !before.passed.has(name) && !standsIn(reference, name);
  if (![...after.passed].some(isFixed))
    return { dropped: "no test goes from failing to passing", detail: shortNames([...after.failed]) };

  const again = await run(solved);
  const broken = brokenBy(before, after, again);
  if (broken.length > 0) return { dropped: "it breaks tests that passed", detail: shortNames(broken) };
  const isSteady = (name: string) => after.passed.has(name) && again.passed.has(name);
  const seen = [...new Set([after, again].flatMap(({ passed, failed }) => [...passed, ...failed]))].sort();
  if (!seen.filter(isSteady).some(isFixed)) return { dropped: "the tests that it fixes are flaky" };
  return { optional: seen.filter((name) => !isSteady(name) || standsIn(reference, name)), before, after };
}

export async function probe(
  setting: Setting,
  parts: Parts,
  sandboxes: SandboxPool,
): Promise<Findings | Dropped> {
  try {
    return await compareRuns((files) => buildAndTest(setting, files, sandboxes), parts);
  } catch (error) {
    if (!(error instanceof GateFailure)) throw error;
    return { dropped: "its tests went over a limit", detail: error.message };
  }
}
