import { isUtf8 } from "node:buffer";
import { type Entry, fitsInTree, TREE_LIMIT, type Tree } from "../../base/tree.ts";
import { isRelativePath } from "../../task/patch.ts";
import type { Dropped } from "../candidate.ts";
import { isInside } from "../project/folders.ts";
import { GitError, type Repository } from "./repository.ts";

type Listed = { path: string; kind: Entry["kind"]; id: string; size: number };

/** What git itself would not check out, and what `readTree` would not read back. */
const UNREADABLE = /(^|\/)(\.git|\.DS_Store)(\/|$)|[\n\r\u2028\u2029]/i;

const MISSING = { dropped: "the clone lacks some of its files" };

/** Submodules are left out, since their files are in other repositories. A missing file has no size. */
function parseListing(listing: Buffer): Listed[] {
  const records = listing.toString("latin1").matchAll(/(\d+) blob (\w+) +(\w+)\t([^\0]+)\0|[^\0]*\0/g);
  return [...records].flatMap(([, mode, id = "", size, raw = ""]) => {
    const name = Buffer.from(raw, "latin1");
    const path = name.toString();
    if (!isUtf8(name) || !isRelativePath(path) || UNREADABLE.test(path)) return [];
    const kind = mode === "120000" ? "link" : mode === "100755" ? "executable" : "file";
    return { path, kind, id, size: Number(size) };
  });
}

export type TreeReader = (commit: string) => Promise<Tree | Dropped>;

/** Reads commits' files. Neighbours in history share most, so only the blobs that the last one lacked are fetched. */
export function treeReader({ git, folder }: Repository): TreeReader {
  let last = new Map<string, Entry>();
  const keyOf = ({ kind, id }: Listed) => `${kind} ${id}`;
  const fits = (files: Listed[]) => fitsInTree(files.map(({ size }) => size));

  return async (commit) => {
    const all = await git(["ls-tree", "-r", "-l", "-z", commit]).then(parseListing, (error) => {
      if (error instanceof GitError && /promisor|could not fetch|object info/.test(error.message)) return;
      throw error;
    });
    if (!all || all.some(({ size }) => Number.isNaN(size))) return MISSING;
    const files = fits(all) ? all : all.filter(({ path }) => isInside(folder, path));
    if (!fits(files)) return { dropped: `it has more than ${TREE_LIMIT}` };

    const wanted = files.filter((file) => !last.has(keyOf(file)));
    const batch = await git(["cat-file", "--batch"], wanted.map(({ id }) => `${id}\n`).join(""));
    let offset = 0;
    for (const file of wanted) {
      const start = batch.indexOf("\n", offset) + 1;
      // A copy, so that one file does not keep the whole batch in memory.
      const bytes = Buffer.from(batch.subarray(start, start + file.size));
      last.set(keyOf(file), { kind: file.kind, bytes });
      offset = start + file.size + 1;
    }
    const entryOf = (file: Listed) => last.get(keyOf(file)) as Entry;
    last = new Map(files.map((file) => [keyOf(file), entryOf(file)]));
    return new Map(files.map((file) => [file.path, entryOf(file)]));
  };
}
