import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { BACKENDS, bench, scratchFolder } from "../../../test/rig/bench.ts";
import { gitHistory } from "../../../test/rig/git-history.ts";
import { BUGGY, FIXED, testOf } from "../../../test/rig/tiny-task.ts";

const FLAGS = ["--sandbox", BACKENDS.at(-1) as string, "--json"];

async function fromGit(repository: string, out: string, ...flags: string[]) {
  const { stdout, stderr } = await bench(["tasks", "from-git", repository, "--out", out, ...FLAGS, ...flags]);
  expect(stdout, stderr).not.toBe("");
  const read = (id: string, name: string) => readFileSync(join(out, id, name), "utf8");
  return { ...JSON.parse(stdout), stderr, read };
}

test("a Go history gives tasks that work from a copy, and a second run goes on from the first", async () => {
  const { folder, commit } = gitHistory("mon dépôt");
  commit("Start", {
    "go.mod": "module calc\n\ngo 1.22\n",
    "calc.go": BUGGY,
    "zero_test.go": testOf("TestZero", "Add(1, 0) == 1"),
    "net_test.go": testOf("TestNeedsNetwork", "false"),
    "broken/main.go": "package main\n",
  });
  const fix = commit("Add, not subtract (#4)\n\nfunc Add(a, b int) int { return a + b }", {
    "calc.go": undefined,
    "add é.go": FIXED,
    "zero_test.go": undefined,
    "one_test.go": testOf("TestZero", "Add(1, 0) == 1"),
    "sum_test.go": testOf("TestSum", "Add(2, 2) == 4"),
  });
  commit("Tidy", { "add é.go": `${FIXED}// Adds.\n`, "more_test.go": testOf("TestMore", "Add(1, 1) == 2") });
  const feature = commit("Add Double", {
    "double.go": "package calc\n\nfunc Double(n int) int {\n\treturn Add(n, n)\n}\n",
    "double_test.go": testOf("TestDouble", "Double(4) == 8"),
    "broken/main.go": undefined,
  });
  const out = scratchFolder();
  const ids = [`${feature}-add-double`, `${fix}-add-not-subtract-4`];

  expect((await fromGit(folder, out, "--limit", "1")).kept).toEqual([ids[0]]);
  const { kept, reasons, stderr, read } = await fromGit(folder, out);
  expect([kept, reasons]).toEqual([
    ids,
    { "no test goes from failing to passing": 1, "it is the first commit": 1 },
  ]);
  expect(stderr).toContain("Continuing after 1 candidate");
  expect(read(ids[0], "prompt.md")).toContain("  func Double(n int) int\n```");
  expect(read(ids[1], "prompt.md")).toMatch(/> Add, not subtract\n.*FAIL: TestSum/s);
  expect(read(ids[1], "prompt.md")).not.toMatch(/a \+ b|TestNeedsNetwork/);
  expect(parse(read(ids[1], "task.yaml"))).toMatchObject({
    reference_builds: false,
    optional_tests: ["calc.TestNeedsNetwork"],
    deleted: { reference: ["calc.go"], hidden: ["zero_test.go"] },
  });

  const copy = scratchFolder();
  cpSync(out, copy, { recursive: true });
  for (const gone of [out, folder, join(copy, ids[0])]) rmSync(gone, { recursive: true });
  const { stdout } = await bench([
    "agentic-fix",
    "run",
    "--from",
    copy,
    "--model",
    "control:reference",
    ...FLAGS,
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ score: 1, groups: { codebase: { "mon-depot": { n: 1 } } } });
});

test("Rust's tests inside a source file are hidden, and a commit that breaks a test is dropped", async () => {
  const lib = (body: string, ...checks: string[]) => `pub fn add(a: i32, b: i32) -> i32 { ${body} }

#[cfg(test)]
mod tests {
    use super::*;
${checks.map((check, n) => `    #[test]\n    fn case_${n}() { assert_eq!(${check}); }\n`).join("")}}
`;
  const { folder, commit } = gitHistory();
  commit("Start", {
    "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": lib("a - b", "add(1, 0), 1"),
  });
  commit("Mend sums", { "src/lib.rs": lib("a + b", "add(1, 0), 1", "add(2, 2), 4") });
  commit("Multiply", { "src/lib.rs": lib("a * b", "add(1, 0), 1", "add(2, 3), 6") });

  const { kept, reasons, read } = await fromGit(folder, scratchFolder());
  expect([kept, reasons["it breaks tests that passed"]]).toEqual([[expect.stringMatching(/-mend-sums$/)], 1]);
  const has = (part: string) => read(kept[0], `${part}/src/lib/tests.rs`).includes("case_1");
  expect([has("starter"), has("hidden")]).toEqual([false, true]);
});

test("a commit is dropped if a test that ends its process would make the canary a matter of chance", async () => {
  const { folder, commit } = gitHistory();
  const crash = testOf("TestDatabase", "[]bool{}[Add(0, 0)]");
  commit("Start", { "go.mod": "module calc\n\ngo 1.22\n", "calc.go": BUGGY, "zone_test.go": crash });
  commit("Fix", { "calc.go": FIXED, "calc_test.go": testOf("TestSum", "Add(2, 2) == 4") });
  const { reasons } = await fromGit(folder, scratchFolder());
  expect(reasons).toHaveProperty(["its tests do not run to the end, even with the fix"], 1);
});

test("a --test that filters by name is refused at the first commit", async () => {
  const { folder, commit } = gitHistory();
  commit("Start", { "go.mod": "module calc\n\ngo 1.22\n", "calc.go": BUGGY });
  commit("Fix", { "calc.go": FIXED, "calc_test.go": testOf("TestSum", "true") });
  const filter = ["--test", "go test ./... -run TestSum"];
  const { exitCode, stderr } = await bench([
    "tasks",
    "from-git",
    folder,
    "--out",
    "mine",
    ...filter,
    ...FLAGS,
  ]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("by file or folder, not by name")]);
});

test("a project whose tests never pass is given up early, with their output", async () => {
  const { folder, commit } = gitHistory();
  commit("Start", { "go.mod": "module calc\n\ngo 1.22\n", "calc.go": BUGGY });
  for (const name of ["A", "B", "C", "D"])
    commit(name, { "calc.go": `${FIXED}// ${name}\n`, "calc_test.go": testOf(`Test${name}`, "generated") });
  const { exitCode, stderr } = await bench(["tasks", "from-git", folder, "--out", "mine", ...FLAGS]);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/for 3 commits in a row.*--setup.*undefined: generated/s);
});
