import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UsageError } from "../base/errors.ts";
import { displayPath, isFolder, packageRoot } from "../base/paths.ts";
import { readTree } from "../base/tree.ts";
import { writeTree } from "./write-tree.ts";

/** Writes a small task that validates into a new or empty folder, and returns the paths of its files. */
export function writeNewTask(folder: string): string[] {
  const files = readTree(join(packageRoot, "tasks/template"));
  if (existsSync(folder) && (!isFolder(folder) || readdirSync(folder).length > 0)) {
    const example = isFolder(folder) ? `, such as ${displayPath(join(folder, "my-task"))}` : "";
    throw new UsageError(
      `${displayPath(folder)} is there already. Name a new folder for the task${example}.`,
    );
  }
  try {
    writeTree(folder, files);
  } catch (error) {
    throw new UsageError(
      `Cannot write to ${displayPath(folder)} (${messageOf(error)}). Name another folder.`,
    );
  }
  return [...files.keys()];
}
