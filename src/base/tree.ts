import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { sum } from "../stats/estimate.ts";
import { UsageError } from "./errors.ts";
import { fingerprint, sha256 } from "./hash.ts";
import { displayPath } from "./paths.ts";

/** For a link, `bytes` is its target, which the host never follows. */
export type Entry = { kind: "file" | "executable" | "link"; bytes: Buffer };

/** Files held in memory, by relative path with forward slashes. */
export type Tree = ReadonlyMap<string, Entry>;

const MAX_FILES = 50_000;
const MAX_MEGABYTES = 256;
export const TREE_LIMIT = `${MAX_FILES} files or ${MAX_MEGABYTES} MB`;

export function fitsInTree(sizes: number[]): boolean {
  return sizes.length <= MAX_FILES && sum(sizes) <= MAX_MEGABYTES * 2 ** 20;
}

export function textFile(text: string): Entry {
  return { kind: "file", bytes: Buffer.from(text) };
}

/** A folder that does not exist is an empty tree. Git history is never read. */
export function readTree(folder: string): Tree {
  const found = glob
    .sync("**", {
      cwd: folder,
      dot: true,
      onlyFiles: false,
      followSymbolicLinks: false,
      stats: true,
      ignore: ["**/.git", "**/.DS_Store"],
    })
    .filter(({ dirent }) => dirent.isFile() || dirent.isSymbolicLink())
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  if (!fitsInTree(found.map(({ stats }) => stats?.size ?? 0))) {
    throw new UsageError(
      `${displayPath(folder)} is over the limit of ${TREE_LIMIT}. Take dependencies and build output out of it.`,
    );
  }
  return new Map(
    found.map(({ path, dirent, stats }): [string, Entry] => {
      const file = join(folder, path);
      if (dirent.isSymbolicLink()) return [path, { kind: "link", bytes: readlinkSync(file, "buffer") }];
      return [path, { kind: (stats?.mode ?? 0) & 0o100 ? "executable" : "file", bytes: readFileSync(file) }];
    }),
  );
}

function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Later trees win, also where a file or link stands in the place of a folder, or the reverse. */
export function overlay(bottom: Tree, ...layers: Tree[]): Tree {
  const result = new Map(bottom);
  for (const layer of layers) {
    const folders = new Set([...layer.keys()].flatMap(parentsOf));
    for (const path of result.keys()) {
      if (folders.has(path) || parentsOf(path).some((parent) => layer.has(parent))) result.delete(path);
    }
    for (const [path, entry] of layer) result.set(path, entry);
  }
  return result;
}

export function filterTree(tree: Tree, keep: (path: string, entry: Entry) => boolean): Tree {
  return new Map([...tree].filter(([path, entry]) => keep(path, entry)));
}

const digests = new WeakMap<Entry, string>();

/** Remembered, because many tasks share one base. */
export function digestOf(entry: Entry): string {
  const digest = digests.get(entry) ?? sha256(entry.bytes);
  digests.set(entry, digest);
  return digest;
}

export function isSameEntry(a: Entry | undefined, b: Entry): boolean {
  return a?.kind === b.kind && a.bytes.equals(b.bytes);
}

export function hashTree(tree: Tree): string {
  return fingerprint([...tree].map(([path, entry]) => `${path} ${entry.kind} ${digestOf(entry)}`).sort());
}
