import { symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { FIXED, tinyTask } from "../../test/rig/tiny-task.ts";
import { overlay, textFile } from "../base/tree.ts";
import { discoverTasks } from "./discover.ts";
import { findLeaks } from "./leaks.ts";
import { applyPatch, makePatch, patchSchema } from "./patch.ts";

const load = async (changes = {}, more = {}) =>
  (await discoverTasks(scratchFolder({ ...tinyTask("t", changes), ...more })))[0];

describe("a task folder", () => {
  test.each([
    [
      "CRLF and a BOM",
      { "task.yaml": "\ufefftoolchain: go\r\n", "prompt.md": "\ufeff\r\nt: Add(2, 2) gives 0.\r\n\r\n" },
    ],
    ["a comment, and other letter case", { "task.yaml": "# My task\n\nToolchain: Go\nbase:\n" }],
    [
      "files named otherwise",
      {
        "task.yaml": undefined,
        "Task.yml": "toolchain: go",
        "reference/calc.go": undefined,
        "Reference/calc.go": FIXED,
      },
    ],
    ["Finder's and git's droppings", { "starter/.DS_Store": "x", "starter/.git/HEAD": "x" }],
  ])("with %s is the same item", async (_, changes) => {
    const [clean, varied] = [await load(), await load(changes)];
    expect([varied.problem, varied.hash]).toEqual([undefined, clean.hash]);
  });

  test("changes its hash with its tests, but can still be regraded", async () => {
    const [before, after] = [await load(), await load({ "hidden/sum_test.go": "package calc" })];
    expect([after.hash === before.hash, after.askedHash === before.askedHash]).toEqual([false, true]);
  });

  test("is another item under other limits", async () => {
    const limits = ["", "memory_mb: 999", "disk_mb: 999", "processes: 999", "gate_seconds: 999"];
    const tasks = await Promise.all(
      limits.map((limit) => load({ "task.yaml": `toolchain: go\nlimits: { ${limit} }` })),
    );
    expect(new Set(tasks.map(({ hash }) => hash)).size).toBe(limits.length);
  });

  test("may say that its starter does not build, and stay the same item", async () => {
    const [usual, stub] = [await load(), await load({ "task.yaml": "toolchain: go\nstarter_builds: false" })];
    expect([usual.starterBuilds, stub.starterBuilds, stub.hash]).toEqual([true, false, usual.hash]);
  });

  test("lays its starter over a base, and follows no link out", async () => {
    const folder = scratchFolder({
      ...tinyTask("t", { "task.yaml": "toolchain: go\nbase: ../lib" }),
      "lib/calc.go": "old",
      "lib/more.go": "more",
    });
    symlinkSync("/etc", join(folder, "lib/etc"));
    const starter = (await discoverTasks(folder))[0].starter();
    expect([...starter.keys()].sort()).toEqual(["calc.go", "calc_test.go", "etc", "go.mod", "more.go"]);
    expect([starter.get("calc.go").bytes.includes("a - b"), starter.get("etc").kind]).toEqual([true, "link"]);
  });

  test("keeps the hash that stored runs know, unless it grades otherwise", async () => {
    const hashWith = async (line: string) => (await load({ "task.yaml": `toolchain: go\n${line}` })).hash;
    const lines = [
      "optional_tests: []",
      "optional_tests: [calc.TestZero]",
      "reference_builds: false",
      "deleted: { reference: [calc_test.go] }",
      "deleted: { hidden: [calc_test.go] }",
    ];
    const hashes = await Promise.all(lines.map(hashWith));
    expect([hashes[0], new Set(hashes).size]).toEqual(["d3bd90afa027d440", lines.length]);
  });

  test("may stand on layers, each of which adds and deletes files", async () => {
    const manifest = "toolchain: go\nbase: ../bases/new\ndeleted: { starter: [c.go] }";
    const found = await discoverTasks(
      scratchFolder({
        ...tinyTask("t", { "task.yaml": manifest }),
        "bases/old/layer.yaml": "",
        "bases/old/files/a.go": "a",
        "bases/old/files/b.go": "b",
        "bases/old/files/task.yaml": "the project's own",
        "bases/new/layer.yaml": "base: ../old\ndeleted: [a.go, task.yaml]",
        "bases/new/files/c.go": "c",
      }),
    );
    expect(found.map((task) => [task.groups.codebase, [...task.starter().keys()].sort()])).toEqual([
      ["new", ["b.go", "calc.go", "calc_test.go", "go.mod"]],
    ]);
  });

  test("whose layers go in a circle is refused", async () => {
    const layers = { "a/layer.yaml": "base: ../b", "b/layer.yaml": "base: ../a" };
    const task = await load({ "task.yaml": "toolchain: go\nbase: ../a" }, layers);
    expect(task.problem).toMatch(/a\/layer.yaml: the bases go in a circle/);
  });

  test.each([
    [
      { "task.yaml": "toolchain: go\ndeleted: { reference: [x.go] }" },
      /deleted.reference: there is no file x.go/,
    ],
    [{ "task.yaml": "toolchain: go\ndeleted: { hidden: [../x] }" }, /must stay inside the workspace/],
    [{ "task.yaml": undefined }, /t\/task.yaml: it does not exist/],
    [{ "task.yaml": "" }, /task.yaml: toolchain: is missing/],
    [{ "task.yaml": "toolchain: [" }, /task.yaml is not valid YAML/],
    [{ "task.yaml": "toolchain: cobol" }, /task.yaml: Unknown toolchain "cobol". Use .*go/],
    [{ "task.yaml": "toolchain: go\ndificulty: x" }, /unknown key "dificulty". The keys are .*difficulty/],
    [{ "task.yaml": "toolchain: go\nbase: nowhere" }, /nowhere is not a folder/],
    [{ "task.yaml": "toolchain: go\nbase: .." }, /would show the model hidden/],
    [{ "prompt.md": " \n" }, /prompt.md is empty/],
    [{ "prompt.md": Buffer.from("\ufeffHi", "utf16le") }, /prompt.md: it is not UTF-8/],
    [{ "reference/calc.go": undefined }, /reference has no files/],
    [{ "gates.ts": "export default 1" }, /default export of .*gates.ts/],
  ])("%j is refused with its file and cause", async (changes, problem) => {
    expect((await load(changes)).problem).toMatch(problem);
  });

  test("whose prompt quotes the fix has a leak", async () => {
    expect(findLeaks(await load())).toEqual([]);
    expect(findLeaks(await load({ "prompt.md": `Write: ${FIXED}` }))).toEqual([
      expect.stringContaining("quotes the fix"),
    ]);
  });

  test("shares its id with no other", async () => {
    await expect(load({}, tinyTask("more/t"))).rejects.toThrow("have the same id");
  });
});

describe("a patch", () => {
  const path = fc
    .array(fc.constantFrom("a", "b", "é c"), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join("/"));
  const entry = fc.record({
    kind: fc.constantFrom("file", "executable", "link"),
    bytes: fc.uint8Array({ maxLength: 3 }).map(Buffer.from),
  });
  const tree = fc
    .array(fc.tuple(path, entry))
    .map((files) => overlay(new Map(), ...files.map((file) => new Map([file]))));

  test("turns the starter into the workspace, through JSON", async () => {
    await fc.assert(
      fc.property(tree, tree, (starter, workspace) => {
        const patch = makePatch(
          starter,
          workspace,
          [...starter.keys()].filter((each) => !workspace.has(each)),
        );
        expect(applyPatch(starter, patchSchema.parse(JSON.parse(JSON.stringify(patch))))).toEqual(workspace);
      }),
    );
  });

  test("cannot divert a hidden test through a link", () => {
    const linked = new Map([["pkg", { kind: "link", bytes: Buffer.from("/tmp") }]]);
    expect([...overlay(linked, new Map([["pkg/a_test.go", textFile("")]])).keys()]).toEqual([
      "pkg/a_test.go",
    ]);
  });

  test.each(["../x", "/x", "a/../../x"])("that names %s is refused", (outside) => {
    expect(patchSchema.safeParse([{ path: outside, kind: "deleted" }]).success).toBe(false);
  });
});
