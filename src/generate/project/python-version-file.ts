import { posix } from "node:path";
import { shellQuote } from "../../base/text.ts";
import type { Tree } from "../../base/tree.ts";
import { joinPath } from "./folders.ts";
import { textOf } from "./manifests.ts";

/** As hatch-vcs, setuptools-scm and PDM name the module that a build writes. */
const SETTING = /^[^#\n]*\b(?:version[-_]file|write_to)["']?\s*[=:]\s*["']([^"'\n]+\.py)["']/m;

/** Its path, unless it is committed. `root` is the folder that the package is imported from. */
export function generatedVersionFile(files: Tree, folder: string, root: string): string | undefined {
  const manifests = ["pyproject.toml", "setup.py"].map((name) => textOf(files, joinPath(folder, name)));
  const name = SETTING.exec(manifests.join("\n"))?.[1];
  if (!name) return undefined;
  const folders = new Set([...files.keys()].map(posix.dirname));
  const path = [folder, root, "."]
    .map((start) => joinPath(start, name))
    .find((each) => folders.has(posix.dirname(each)));
  return path && !files.has(path) ? path : undefined;
}

/** A command that writes it, with the names that those tools give it. */
export function writeVersionFile(path: string, version: string): string {
  const lines = [
    `__version__ = version = ${JSON.stringify(version)}`,
    `__version_tuple__ = version_tuple = (${version.match(/\d+/g)?.map(Number).join(", ") ?? 0},)`,
    "__commit_id__ = commit_id = None",
  ];
  const [folder, file] = [posix.dirname(path), path].map((each) => shellQuote(`./${each}`));
  return `mkdir -p ${folder}; echo ${shellQuote(lines.join("\n"))} >${file}`;
}
