import type { SandboxPool } from "../../sandboxes/pool.ts";
import { fingerprint } from "../base/hash.ts";
import type { Check } from "../run/records.ts";
import type { Patch } from "./patch.ts";
import type { Task } from "./task.ts";

// A baseline grades the reference and the starter, and `validate` then asks for the same two gradings.
// The results are kept in memory and returned once, so N requests for a patch still cost N real gradings.
const unusedChecks = new WeakMap<SandboxPool, Map<string, Check[]>>();

const getKey = (task: Task, patch: Patch) => fingerprint([task.hash, task.toolchain.hash, patch]);

export function storeBaselineChecks(task: Task, patch: Patch, sandboxes: SandboxPool, checks: Check[]): void {
  unusedChecks.getOrInsert(sandboxes, new Map()).set(getKey(task, patch), checks);
}

/** Removes and returns the checks that a baseline has just measured for `patch` in `sandboxes`, if any. */
export function takeBaselineChecks(task: Task, patch: Patch, sandboxes: SandboxPool): Check[] | undefined {
  const checksByKey = unusedChecks.get(sandboxes);
  if (!checksByKey) return undefined;
  const key = getKey(task, patch);
  const checks = checksByKey.get(key);
  checksByKey.delete(key);
  return checks;
}
