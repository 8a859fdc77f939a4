import { z } from "zod";
import type { SandboxPool } from "../../sandboxes/pool.ts";
import { ResourceLimitError, type Sandbox } from "../../sandboxes/sandbox.ts";
import { ItemError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import type { Tree } from "../base/tree.ts";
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

/** The starter and the patch in a fresh sandbox, with hidden/ on top. */
async function withProduct<T>(
  task: Task,
  patch: Patch,
  sandboxes: SandboxPool,
  use: (sandbox: Sandbox, files: Tree) => Promise<T>,
): Promise<T> {
  const files = lay(applyPatch(task.starter(), patch), task.hidden);
  const sandbox = await sandboxes.start(task.toolchain, files, task.sandbox);
  return use(sandbox, files).finally(() => void sandbox.stop());
}

/** The tests that pass with no product at all, and so say nothing about it. */
async function idleTests(task: Task, patch: Patch, sandboxes: SandboxPool): Promise<Set<string>> {
  const testsOnly = patch.filter(({ path }) => task.toolchain.isProtected(path));
  try {
    const run = await withProduct(task, testsOnly, sandboxes, (sandbox, files) =>
      runTests(task, sandbox, files),
    );
    return run.passed;
  } catch (error) {
    // A test may well wait for ever for a server that is not there.
    if (error instanceof GateFailure || error instanceof ResourceLimitError) return new Set();
    throw error;
  }
}

const hasOwnTests = (task: Task, patch: Patch) =>
  patch.some(({ path, kind }) => kind !== "deleted" && task.toolchain.isTestFile(path));

function judgeOwnTests(task: Task, patch: Patch, idle: Set<string>, run: TestRun) {
  const { passed, failed, failedCanaries, log } = run;
  const { testFiles } = task.toolchain;
  if (failed.size > 0)
    throw new GateFailure(`${plural(failed.size, "test")} failed: ${shortNames([...failed])}`, log);
  if (!hasOwnTests(task, patch))
    throw new GateFailure(`expected tests in ${testFiles.join(" or ")}, saw no such file of its own`, log);
  if (passed.size === 0) throw new GateFailure("expected a test that passes, saw none", log);
  if (failedCanaries === 0) throw new GateFailure(FORGED_REPORT, log);
  if ([...passed].every((name) => idle.has(name))) {
    throw new GateFailure(
      `expected a test of the product, saw only tests that pass without it: ${shortNames([...passed])}`,
    );
  }
}

/** Each gate has its turn, unless there is no build to put to them. */
async function examine(task: Task, patch: Patch, sandboxes: SandboxPool): Promise<Check[]> {
  // One sandbox at a time: under a quota, gradings that each held one and wanted a second would wait for ever.
  const idle = hasOwnTests(task, patch) ? await idleTests(task, patch, sandboxes) : new Set<string>();
  return withProduct(task, patch, sandboxes, async (sandbox, files) => {
    const tools = createGateTools(task, sandbox, async () =>
      judgeOwnTests(task, patch, idle, await runTests(task, sandbox, files)),
    );
    const checks: Check[] = [];
    for (const [name, gate] of Object.entries(task.gates)) {
      const isUnbuilt = checks.some((check) => check.name === "build" && !check.passed);
      checks.push(
        isUnbuilt ? { name, passed: false, detail: "not reached" } : await runGate(name, gate, tools),
      );
      await sandbox.killAll();
    }
    return checks;
  });
}

/** The gates that the untouched starter passes. Throws if the task is unsound, so that no model is scored on it. */
export const productBaseline = cachedBaseline("product", z.array(z.string()), async (task, sandboxes) => {
  const referencePatch = makePatch(task.starter(), task.reference, task.reference.deleted);
  const solved = await examine(task, referencePatch, sandboxes);
  requireReferenceToPass(solved);
  const untouched = await examine(task, [], sandboxes);
  if (untouched.every(({ passed }) => passed))
    throw new ItemError("task", "The starter already passes every gate. Add a gate that it fails.");
  storeBaselineChecks(task, referencePatch, sandboxes, solved);
  storeBaselineChecks(task, [], sandboxes, untouched);
  return untouched.filter(({ passed }) => passed).map(({ name }) => name);
});

/** A gate that the starter passes earns nothing, but counts against a product that breaks it. */
export function scoreProduct(checks: Check[], passedByStarter: string[]): Scored {
  const counted = checks.filter(({ name, passed }) => !passed || !passedByStarter.includes(name));
  const failure = checks.find(({ passed }) => !passed);
  return {
    status: "scored",
    score: counted.filter(({ passed }) => passed).length / counted.length,
    cause: failure && `gate:${failure.name}`,
    detail: failure?.detail,
    checks,
    flags: [],
    facts: { allGatesPassed: !failure },
  };
}

export async function gradeProduct(task: Task, patch: Patch, sandboxes: SandboxPool): Promise<Scored> {
  const passedByStarter = await productBaseline(task, sandboxes);
  const checks = await unlessDisturbed(
    async () => takeBaselineChecks(task, patch, sandboxes) ?? examine(task, patch, sandboxes),
  );
  return scoreProduct(checks, passedByStarter);
}
