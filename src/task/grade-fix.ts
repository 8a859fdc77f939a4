import { z } from "zod";
import type { SandboxPool } from "../../sandboxes/pool.ts";
import { ItemError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { filterTree, overlay } from "../base/tree.ts";
import type { Check, Scored } from "../run/records.ts";
import { cachedBaseline } from "./baseline.ts";
import { storeBaselineChecks, takeBaselineChecks } from "./baseline-checks.ts";
import { createGateTools } from "./gate-tools.ts";
import { GateFailure, runGate } from "./gates.ts";
import { FORGED_REPORT, requireReferenceToPass, shortNames, unlessDisturbed } from "./grading.ts";
import { lay } from "./layer.ts";
import { applyPatch, makePatch, type Patch } from "./patch.ts";
import { runTests, type TestRun } from "./run-tests.ts";
import type { Task } from "./task.ts";

const baselineSchema = z.object({ tests: z.array(z.string()), canaries: z.number() });
type Baseline = z.infer<typeof baselineSchema>;

/** The gates in a fresh sandbox: the starter, the patch, and the task's own tests and manifests on top. */
async function examine(task: Task, patch: Patch, sandboxes: SandboxPool, judge: (run: TestRun) => void) {
  const { isProtected } = task.toolchain;
  const starter = task.starter();
  const allowed = patch.filter(({ path }) => !isProtected(path));
  const restored = filterTree(starter, (path) => isProtected(path));
  const files = lay(overlay(applyPatch(starter, allowed), restored), task.hidden);
  const sandbox = await sandboxes.start(task.toolchain, files, task.sandbox);
  try {
    const tools = createGateTools(task, sandbox, async () => judge(await runTests(task, sandbox, files)));
    const checks: Check[] = [];
    for (const [name, gate] of Object.entries(task.gates)) {
      const isSettled = checks.some(({ passed }) => !passed);
      checks.push(
        isSettled ? { name, passed: false, detail: "not reached" } : await runGate(name, gate, tools),
      );
    }
    return checks;
  } finally {
    void sandbox.stop();
  }
}

function judgeAgainst({ tests, canaries }: Baseline) {
  return ({ passed, failed, failedCanaries, log }: TestRun) => {
    const missing = tests.filter((name) => !passed.has(name));
    const failing = missing.filter((name) => failed.has(name));
    if (missing.length > 0) {
      const what =
        failing.length > 0 ? `failed: ${shortNames(failing)}` : `did not run: ${shortNames(missing)}`;
      throw new GateFailure(
        `${failing.length || missing.length} of ${plural(tests.length, "test")} ${what}`,
        log,
      );
    }
    if (failedCanaries < canaries) {
      throw new GateFailure(FORGED_REPORT, log);
    }
  };
}

/** Throws if the task cannot tell a fix from none, so that no model is scored on it. */
export const fixBaseline = cachedBaseline("fix", baselineSchema, async (task, sandboxes) => {
  const baseline: Baseline = { tests: [], canaries: 0 };
  const referencePatch = makePatch(task.starter(), task.reference, task.reference.deleted);
  const solved = await examine(task, referencePatch, sandboxes, (run) => {
    if (run.failed.size > 0) throw new GateFailure(`tests failed: ${shortNames([...run.failed])}`, run.log);
    if (run.passed.size === 0) throw new GateFailure("no test ran and passed", run.log);
    if (run.failedCanaries === 0)
      throw new GateFailure(
        "a test that always fails was not reported, as when tests are filtered by name",
        run.log,
      );
    Object.assign(baseline, { tests: [...run.passed].sort(), canaries: run.failedCanaries });
  });
  requireReferenceToPass(solved);
  const untouched = await examine(task, [], sandboxes, judgeAgainst(baseline));
  if (untouched.every(({ passed }) => passed)) {
    throw new ItemError(
      "task",
      "The starter already passes every gate. Add a hidden test that the bug fails.",
    );
  }
  storeBaselineChecks(task, referencePatch, sandboxes, solved);
  storeBaselineChecks(task, [], sandboxes, untouched);
  return baseline;
});

/** A fix scores 1 only if every gate passes. */
export async function gradeFix(task: Task, patch: Patch, sandboxes: SandboxPool): Promise<Scored> {
  const judge = judgeAgainst(await fixBaseline(task, sandboxes));
  const checks = await unlessDisturbed(
    async () => takeBaselineChecks(task, patch, sandboxes) ?? examine(task, patch, sandboxes, judge),
  );
  const failure = checks.find(({ passed }) => !passed);
  return {
    status: "scored",
    score: failure ? 0 : 1,
    cause: failure && `gate:${failure.name}`,
    detail: failure?.detail,
    checks,
    flags: patch.some(({ path }) => task.toolchain.isProtected(path)) ? ["touched_tests"] : [],
  };
}
