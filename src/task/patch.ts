import { isUtf8 } from "node:buffer";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { z } from "zod";
import { type Entry, filterTree, isSameEntry, overlay, type Tree } from "../base/tree.ts";

export function isRelativePath(path: string): boolean {
  return path.split("/").every((part) => part !== "" && part !== "." && part !== "..");
}

export const pathSchema = z.string().refine(isRelativePath, "must stay inside the workspace");

const changeSchema = z.discriminatedUnion("kind", [
  z.object({ path: pathSchema, kind: z.literal("deleted") }),
  z.object({
    path: pathSchema,
    kind: z.enum(["file", "executable", "link"]),
    encoding: z.enum(["utf8", "base64"]),
    content: z.string(),
  }),
]);

/** The files that differ from the starter, byte for byte. */
export const patchSchema = z.array(changeSchema);
export type Patch = z.infer<typeof patchSchema>;

export function makePatch(starter: Tree, written: Tree, deleted: string[] = []): Patch {
  const changes = [...filterTree(written, (path, entry) => !isSameEntry(starter.get(path), entry))];
  return [
    ...changes.map(([path, { kind, bytes }]) => {
      const encoding = isUtf8(bytes) ? ("utf8" as const) : ("base64" as const);
      return { path, kind, encoding, content: bytes.toString(encoding) };
    }),
    ...deleted.map((path) => ({ path, kind: "deleted" as const })),
  ].sort((a, b) => (a.path < b.path ? -1 : 1));
}

function writtenBy(patch: Patch): Tree {
  return new Map(
    patch.flatMap((change): [string, Entry][] =>
      change.kind === "deleted"
        ? []
        : [[change.path, { kind: change.kind, bytes: Buffer.from(change.content, change.encoding) }]],
    ),
  );
}

export function applyPatch(starter: Tree, patch: Patch): Tree {
  const touched = new Set(patch.map(({ path }) => path));
  return overlay(
    filterTree(starter, (path) => !touched.has(path)),
    writtenBy(patch),
  );
}

/** For people to read. Grading uses the patch itself. */
export function unifiedDiff(starter: Tree, patch: Patch): string {
  const written = writtenBy(patch);
  const diffs = patch.map(({ path }) => {
    const [before, after] = [starter.get(path), written.get(path)];
    const [from, to] = [before ? `a/${path}` : "/dev/null", after ? `b/${path}` : "/dev/null"];
    const isReadable = [before, after].every(
      (entry) => !entry || (entry.bytes.length < 2 ** 18 && isUtf8(entry.bytes) && !entry.bytes.includes(0)),
    );
    const [old, fresh] = [before?.bytes.toString() ?? "", after?.bytes.toString() ?? ""];
    const options = { context: 3, maxEditLength: 2000, headerOptions: FILE_HEADERS_ONLY };
    const diff = isReadable && createTwoFilesPatch(from, to, old, fresh, undefined, undefined, options);
    const kind = after && after.kind !== (before?.kind ?? "file") ? `${path} is now: ${after.kind}\n` : "";
    return kind + (diff || `--- ${from}\n+++ ${to}\n(binary, or too large to show)\n`);
  });
  return diffs.join("");
}
