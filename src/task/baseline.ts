import { existsSync, readFileSync } from "node:fs";
import type { z } from "zod";
import type { SandboxPool } from "../../sandboxes/pool.ts";
import { fingerprint } from "../base/hash.ts";
import { memoize } from "../base/memoize.ts";
import { cachePath } from "../base/paths.ts";
import { parseJson } from "../base/text.ts";
import { writeJsonAtomically } from "../base/write-atomically.ts";
import type { Task } from "./task.ts";

/**
 * What a task's reference and starter do in one environment, measured once and kept in the user's cache.
 * Change `name` whenever `measure` comes to mean something else.
 */
export function cachedBaseline<T>(
  name: string,
  schema: z.ZodType<T>,
  measure: (task: Task, sandboxes: SandboxPool) => Promise<T>,
): (task: Task, sandboxes: SandboxPool) => Promise<T> {
  const load = memoize(
    async ({ file, task, sandboxes }: { file: string; task: Task; sandboxes: SandboxPool }) => {
      const cached = existsSync(file)
        ? schema.safeParse(parseJson(readFileSync(file, "utf8"))).data
        : undefined;
      if (cached) return cached;
      const baseline = await measure(task, sandboxes);
      try {
        writeJsonAtomically(file, baseline);
      } catch {
        // A full disk costs only measuring it again.
      }
      return baseline;
    },
    ({ file }) => file,
  );
  return async (task, sandboxes) => {
    const { id } = await sandboxes.provide(task.toolchain);
    const file = cachePath("baselines", `${name}-${fingerprint([task.hash, task.toolchain.hash, id])}.json`);
    return load({ file, task, sandboxes });
  };
}
