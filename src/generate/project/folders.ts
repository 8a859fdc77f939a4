import { posix } from "node:path";
import { shellQuote } from "../../base/text.ts";
import type { Tree } from "../../base/tree.ts";

// Folders are paths in a tree, with "." for its top.

/** True for the folder itself too. */
export function isInside(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

export const pathFrom = (folder: string, path: string) => posix.relative(`/${folder}`, `/${path}`) || ".";

export const joinPath = (...parts: string[]) => posix.join(...parts).replace(/(?<=.)\/$/, "");

export function subtree(files: Tree, folder: string): Tree {
  if (folder === ".") return files;
  const inside = [...files].filter(([path]) => path.startsWith(`${folder}/`));
  return new Map(inside.map(([path, entry]) => [path.slice(folder.length + 1), entry]));
}

/** The deepest of `folders` that holds the path. */
export function nearest(folders: string[], path: string): string | undefined {
  const depth = (folder: string) => (folder === "." ? 0 : folder.length);
  return folders.filter((folder) => isInside(folder, path)).sort((a, b) => depth(b) - depth(a))[0];
}

export function commonFolder([first = ".", ...others]: string[]): string {
  return others.every((other) => isInside(first, other))
    ? first
    : commonFolder([posix.dirname(first), ...others]);
}

const NOT_THE_PROJECT = /(^|\/)(node_modules|vendor|testdata|_*fixtures?_*|site-packages|\.[^/]+)\//;

/** Dependencies, test data and hidden folders, whatever manifests and code they hold. */
export const isForeign = (path: string) => NOT_THE_PROJECT.test(path);

/** The folders that have a file of such a name. */
export function foldersWith(files: Tree, name: RegExp): string[] {
  const found = [...files.keys()].filter((path) => name.test(posix.basename(path)) && !isForeign(path));
  return [...new Set(found.map(posix.dirname))].sort();
}

/** `start`, and every folder that `next` leads to from there, however indirectly. */
export function reachedFrom(start: string[], next: (folder: string) => string[]): string[] {
  const reached = new Set(start);
  for (const folder of reached) for (const other of next(folder)) reached.add(other);
  return [...reached];
}

export function inFolder(folder: string, script: string): string {
  return folder === "." ? script : `cd ${shellQuote(`./${folder}`)} || exit\n${script}`;
}
