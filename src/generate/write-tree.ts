import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Tree } from "../base/tree.ts";
import { isRelativePath } from "../task/patch.ts";

/** Overwrites nothing. Folders come first, so that nothing is written through a link. */
export function writeTree(folder: string, tree: Tree): void {
  const stray = [...tree.keys()].find((path) => !isRelativePath(path));
  if (stray !== undefined) throw new Error(`The path "${stray}" leads out of its folder.`);
  mkdirSync(folder, { recursive: true });
  for (const path of tree.keys()) mkdirSync(dirname(join(folder, path)), { recursive: true });
  for (const [path, { kind, bytes }] of tree) {
    if (kind === "link") symlinkSync(bytes, join(folder, path));
    else writeFileSync(join(folder, path), bytes, { flag: "wx", mode: kind === "file" ? 0o666 : 0o777 });
  }
}
