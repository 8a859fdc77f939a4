import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/rig/bench.ts";
import { overlay, readTree, type Tree, textFile } from "../../base/tree.ts";
import { baseReader } from "../../task/layer.ts";
import { openOutFolder } from "../out-folder.ts";
import { baseWriter } from "./bases.ts";

/** With a new writer for each of `runs`, as after an interruption. */
function store(runs: Tree[][]) {
  const out = openOutFolder(scratchFolder());
  const routes = runs.flatMap((versions) => {
    const write = baseWriter(out);
    return versions.map((files) => write("calc", files));
  });
  out.close();
  return { folder: out.path, routes };
}

test("every version is read back as it was, from a copy of the folder", async () => {
  const path = fc.array(fc.constantFrom("a", "!é [c]\\", "layer.yaml"), { minLength: 1, maxLength: 2 });
  const entry = fc.record({
    kind: fc.constantFrom("file", "executable", "link"),
    bytes: fc.constantFrom("x", "y").map((text) => Buffer.from(text)),
  });
  const tree = fc
    .array(fc.tuple(path, entry), { minLength: 1, maxLength: 4 })
    .map((files) => overlay(new Map(), ...files.map(([parts, file]) => new Map([[parts.join("/"), file]]))));
  await fc.assert(
    fc.property(fc.array(fc.array(tree, { maxLength: 3 }), { maxLength: 2 }), (runs) => {
      const { folder, routes } = store(runs);
      const copy = scratchFolder();
      cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
      rmSync(folder, { recursive: true });
      const read = baseReader();
      expect(routes.map((route) => read(join(copy, "task", route)))).toEqual(runs.flat());
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("a history that drifts away entirely stores each version of a file once", () => {
  const version = (changed: number): Tree =>
    new Map(Array.from({ length: 20 }, (_, file) => [`${file}.go`, textFile(`${file} ${file < changed}`)]));
  const versions = Array.from({ length: 21 }, (_, changed) => version(changed));
  const { folder } = store([versions.slice(0, 1), versions.slice(1)]);
  expect([...readTree(folder).keys()].filter((path) => path.endsWith(".go"))).toHaveLength(40);
});
