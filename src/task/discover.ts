import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf, UsageError } from "../base/errors.ts";
import { displayPath, isFolder } from "../base/paths.ts";
import type { BrokenItem } from "../run/instrument.ts";
import { baseReader, isLayer } from "./layer.ts";
import { loadTask, type Task } from "./task.ts";

const MAX_DEPTH = 3;

/** A folder that lacks only its task.yaml counts too, so that it is reported rather than passed over. */
function taskFolders(folder: string, depth = 0): string[] {
  const names = readdirSync(folder).sort();
  const has = (pattern: RegExp) => names.some((name) => pattern.test(name));
  if (has(/^task\.ya?ml$/i) || (has(/^prompt\.md$/i) && has(/^(starter|reference|hidden)$/i)))
    return [folder];
  if (depth === MAX_DEPTH || isLayer(folder)) return [];
  return names
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .map((name) => join(folder, name))
    .filter(isFolder)
    .flatMap((path) => taskFolders(path, depth + 1));
}

/** One task's folder, or a folder of them. */
export async function discoverTasks(root: string): Promise<(Task | BrokenItem)[]> {
  if (!isFolder(root)) {
    throw new UsageError(
      `${displayPath(root)} is not a folder. Give --from a task's folder, or a folder of tasks.`,
    );
  }
  const folders = taskFolders(root);
  if (folders.length === 0) {
    throw new UsageError(
      `${displayPath(root)} holds no folder with a task.yaml. See docs/tasks.md for the layout.`,
    );
  }

  const readBase = baseReader();
  const seen = new Map<string, string>();
  const tasks = [];
  for (const folder of folders) {
    const id = basename(folder);
    const twin = seen.get(id);
    if (twin)
      throw new UsageError(`${displayPath(twin)} and ${displayPath(folder)} have the same id. Rename one.`);
    seen.set(id, folder);
    tasks.push(await loadTask(folder, readBase).catch((error) => ({ id, problem: messageOf(error) })));
  }
  return tasks;
}
