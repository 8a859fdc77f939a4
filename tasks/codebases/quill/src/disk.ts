import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { CONFIG_PATH } from "./config.ts";
import type { Files } from "./types.ts";

export function readFolder(root: string): Files {
  const files: Files = {};
  for (const path of readdirSync(root, { recursive: true, encoding: "utf8" })) {
    if (path.endsWith(".md") || path === CONFIG_PATH) {
      files[path.replaceAll(sep, "/")] = readFileSync(join(root, path), "utf8");
    }
  }
  return files;
}

/** Brings a folder that holds `before` up to date with `after`. */
export function writeChanges(root: string, before: Files, after: Files): void {
  for (const path of Object.keys(before)) {
    if (!(path in after)) rmSync(join(root, path), { force: true });
  }
  for (const [path, text] of Object.entries(after)) {
    if (before[path] === text) continue;
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}
