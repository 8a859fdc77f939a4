import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { scratchFolder } from "../../../../test/rig/bench.ts";
import {
  cargoManifest,
  goExercise,
  javaExercise,
  javascriptExercise,
  rustExercise,
} from "../../../../test/rig/exercises.ts";
import { readTree, type Tree } from "../../../base/tree.ts";
import { openOutFolder } from "../../out-folder.ts";
import { findExercises } from "./exercises.ts";
import { polyglotTasks } from "./index.ts";

const textsOf = (tree: Tree) =>
  Object.fromEntries([...tree].map(([path, { bytes }]) => [path, bytes.toString()]));

/** Each task's files, or why there is none, before any validation. */
async function convert(...exercises: Record<string, string>[]) {
  const folder = scratchFolder(Object.assign({}, ...exercises));
  const out = openOutFolder(join(folder, "out"));
  onTestFinished(out.close);
  const tasks: Record<string, Record<string, string | undefined>> = {};
  for await (const { id, make } of polyglotTasks(findExercises(folder), out).candidates) {
    const made = await make();
    tasks[id] = "dropped" in made ? made : textsOf(made);
  }
  const toolchainOf = (id: string): string => parse(tasks[id]?.["task.yaml"] ?? "").toolchain;
  return {
    tasks,
    toolchainOf,
    sharedBy: (id: string) => textsOf(readTree(join(out.path, id, toolchainOf(id)))),
  };
}

test("the model gets the stub, the tests and the instructions, and no solution or hint", async () => {
  const { tasks } = await convert(
    goExercise("double", {
      ".docs/introduction.md": "\ufeffFirst.\r\n",
      ".docs/instructions.append.md": "Last.",
      ".docs/hints.md": "SECRET",
      ".approaches/sum/content.md": "SECRET",
      ".articles/speed/code.go": "SECRET",
      ".meta/example.go": "SECRET",
      "unlisted_test.go": "package double\n",
    }),
  );
  const files = Object.entries(tasks["go-double"] ?? {});
  expect(files.filter(([, text]) => text?.includes("SECRET")).map(([path]) => path)).toEqual([
    "reference/double.go",
  ]);
  expect(files.flatMap(([path]) => /^starter\/(.*)/.exec(path)?.[1] ?? [])).toEqual([
    "double.go",
    "double_test.go",
    "go.mod",
    "unlisted_test.go",
  ]);
  expect(tasks["go-double"]?.["prompt.md"]).toMatch(
    /Implement the stub in `double\.go`.*\n\nFirst\.\n\n# Instructions\n\nDouble a number\.\n\nLast\.\n$/,
  );
});

test("skipped tests are switched on, and nothing else is changed", async () => {
  const { tasks } = await convert(javascriptExercise("a"), rustExercise("a"));
  expect(tasks["javascript-a"]?.["starter/double.spec.js"]).toMatch(/\ntest\("four".*\nit\("no exit\(1\)"/);
  expect(tasks["rust-a"]?.["starter/tests/double.rs"]).toContain("#[test]\nfn four()");
});

test("exercises share one toolchain with their dependencies, and an example's crates are hidden", async () => {
  const { tasks, toolchainOf, sharedBy } = await convert(
    javascriptExercise("a"),
    javascriptExercise("b"),
    rustExercise("plain"),
    rustExercise("own", { "Cargo.toml": cargoManifest("own", 'rand = "0.8"') }),
    rustExercise("example", { ".meta/Cargo-example.toml": cargoManifest("example", 'rand = "0.3"') }),
  );
  expect(["javascript-b", "rust-own", "rust-plain"].map(toolchainOf)).toEqual([
    toolchainOf("javascript-a"),
    toolchainOf("rust-example"),
    "rust",
  ]);
  expect(sharedBy("javascript-a")["project/package.json"]).toContain('"jest"');
  expect(sharedBy("javascript-a")["project/package.json"]).not.toContain("eslint");
  expect(
    Object.values(sharedBy("rust-own"))
      .join()
      .match(/rand = "[\d.]+"/g),
  ).toEqual(['rand = "0.3"', 'rand = "0.8"']);
  expect(tasks["rust-example"]?.["starter/Cargo.toml"]).not.toContain("rand");
  expect(tasks["rust-example"]?.["hidden/Cargo.toml"]).toContain('rand = "0.3"');
});

test("an exercise that cannot become a task has its reason, and does not stop the others", async () => {
  const { tasks } = await convert(
    goExercise("broken", { ".meta/config.json": "{" }),
    goExercise("escape", {
      ".meta/config.json": '{"files": {"solution": ["../x.go"], "example": [".meta/example.go"]}}',
    }),
    goExercise("inverted", { ".meta/example.go": "package double\n\nfunc TestAll(t *testing.T) {}\n" }),
    goExercise("sound"),
    javaExercise("double"),
    rustExercise("bad", { "Cargo.toml": "[package" }),
  );
  expect(tasks).toMatchObject({
    "go-inverted": { dropped: "it asks for tests, not for code that tests can judge" },
    "go-sound": { "task.yaml": expect.stringContaining("starter_builds: false") },
    "java-double": { dropped: "there is no toolchain for .java files" },
    "unreadable-1-broken": { detail: expect.stringContaining("broken/.meta/config.json is not valid JSON") },
    "unreadable-2-escape": { detail: expect.stringContaining("lists ../x.go, which is not a file there") },
  });
});

test("a folder with no exercise is refused with what was looked for", () => {
  expect(() => findExercises(scratchFolder())).toThrow(/no \.meta\/config\.json lies under it/);
});
