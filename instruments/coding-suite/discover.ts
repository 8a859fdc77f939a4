import glob from "fast-glob";
import { UsageError } from "../../src/base/errors.ts";
import { displayPath, isFolder } from "../../src/base/paths.ts";
import type { BrokenItem } from "../../src/run/instrument.ts";
import { isBroken } from "../../src/run/select.ts";
import { discoverTasks } from "../../src/task/discover.ts";
import { CALL_TASK_SUFFIX, type CallTask, loadCallTask } from "./call-task.ts";
import { type FixTask, toFixTask } from "./fix-task.ts";

export type SuiteTask = FixTask | CallTask;

/** One tool-calling file, one bug fix's folder, or a folder with any number of both. */
export async function discoverSuite(root: string): Promise<(SuiteTask | BrokenItem)[]> {
  const isRootFolder = isFolder(root);
  if (!isRootFolder && CALL_TASK_SUFFIX.test(root)) return [loadCallTask(root)];
  const options = {
    cwd: root,
    absolute: true,
    deep: 4,
    caseSensitiveMatch: false,
    ignore: ["**/node_modules"],
  };
  const find = (pattern: string) => (isRootFolder ? glob.sync(pattern, options).sort() : []);

  const fixes = find("**/{task.yaml,task.yml,prompt.md}").length > 0 ? await discoverTasks(root) : [];
  const tasks = [
    ...fixes.map((task) => (isBroken(task) ? task : toFixTask(task))),
    ...find("**/*.calls.{yaml,yml}").map(loadCallTask),
  ];
  if (tasks.length === 0) {
    throw new UsageError(
      `There is no task at ${displayPath(root)}. Give --from a folder with a task.yaml, ` +
        "a file named <id>.calls.yaml, or a folder of them. See docs/coding-suite.md.",
    );
  }
  const ids = tasks.map(({ id }) => id);
  const twin = ids.find((id, index) => ids.indexOf(id) < index);
  if (twin) throw new UsageError(`${displayPath(root)} has two tasks with the id ${twin}. Rename one.`);
  return tasks;
}
