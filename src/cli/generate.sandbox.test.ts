import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { packTree } from "../../sandboxes/files.ts";
import { BACKENDS, bench, scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { FIXED, testOf, tinyTask } from "../../test/rig/tiny-task.ts";
import { readTree, textFile } from "../base/tree.ts";
import { discoverTasks } from "../task/discover.ts";
import type { Task } from "../task/task.ts";
import { generateTasks } from "./commands/tasks-shared.ts";
import { runCommand } from "./session.ts";

/** A bun project whose one test is `expect(<check>)`. */
const project = (source: string, check: string, more: Record<string, string> = {}) =>
  scratchFolder({
    "package.json": '{ "scripts": { "test": "bun test" } }',
    "src/culprit.ts": source,
    "a.test.ts": `import { expect, test } from "bun:test";\nimport * as it from "./src/culprit.ts";\n\ntest("works", () => expect(${check}).toBe(true));\n`,
    ...more,
  });

const MUTATE = ["tasks", "mutate", ".", "--out", "mine"];
const SOURCE = `export const isAdult = (age) => age >= 18;
export const minus = (a, b) => a - b;
export const untested = (a, b) => a < b;
`;

test("a killed generation continues, and its tasks hold nothing but the project and a bug", async () => {
  const more = { ".env": "KEY=1", ".gitignore": "*.log", "a.log": "", "mine/notes.txt": "mine" };
  const cwd = project(SOURCE, "it.isAdult(18) && it.minus(3, 1) === 2", more);
  const killed = bench(MUTATE, { cwd });
  for await (const line of killed.iterable({ from: "stderr" }))
    if (/ kept /.test(line)) killed.kill("SIGKILL");

  const { exitCode, stdout, stderr } = await bench([...MUTATE, "--json"], { cwd });
  expect(stderr).toMatch(/Continuing after \d candidates? of an earlier run/);
  expect(stderr.match(/ kept /g)).toHaveLength(1);
  const { kept, reasons } = JSON.parse(stdout);
  expect([exitCode, kept.length, reasons]).toEqual([0, 2, { "no test catches it": 1 }]);
  expect(readdirSync(join(cwd, "mine")).sort()).toEqual(
    [".generation", ".shared", ...kept, "notes.txt"].sort(),
  );

  const tasks = (await discoverTasks(join(cwd, "mine"))) as Task[];
  expect(tasks).toHaveLength(2);
  for (const task of tasks) {
    expect([...task.starter().keys()].sort()).toEqual([
      ".gitignore",
      "a.test.ts",
      "package.json",
      "src/culprit.ts",
    ]);
    expect(String(task.reference.get("src/culprit.ts")?.bytes)).toBe(SOURCE);
    expect(task.prompt).toMatch(/^This test used to pass.*a\.test\.ts::works.*Received: false/s);
    expect(task.id + task.prompt).not.toMatch(/culprit|boundary|operator|\dms/);
  }
});

test("a bug that hangs is not kept, and with nothing kept the command says what it looked for", async () => {
  const cwd = project("export const pause = (a) => Bun.sleepSync(a > 0 ? 1e7 : 0);\n", "!it.pause(0)");
  const { exitCode, stdout, stderr } = await benchInProcess(MUTATE, cwd);
  expect([exitCode, stdout]).toEqual([
    1,
    "Kept 0 tasks in mine, and dropped 1:\n     1  hangs or runs out of memory\n",
  ]);
  expect(stderr).toContain("A bug is kept if it builds and a test fails for it.");
});

test.each([
  [
    "failing tests",
    () => project(SOURCE, "false"),
    "fails works. Bugs can only be put in a project whose tests pass",
  ],
  ["no project", () => scratchFolder({ "notes.txt": "" }), ". holds no project. Name a folder with"],
  ["no tests", () => scratchFolder({ "go.mod": "module a\n", "a.go": "package a\n" }), ". has no test files"],
])("a folder with %s is refused", async (_, folder, message) => {
  const cwd = folder();
  const { exitCode, stderr } = await benchInProcess(MUTATE, cwd);
  expect(stderr).toContain(message);
  expect([exitCode, existsSync(join(cwd, "mine"))]).toEqual([2, false]);
});

test("a --test that filters by name is refused before any bug is tried", async () => {
  const cwd = scratchFolder({
    "go.mod": "module calc\n\ngo 1.22\n",
    "calc.go": FIXED,
    "calc_test.go": testOf("TestSum", "Add(2, 2) == 4"),
  });
  const { exitCode, stderr } = await benchInProcess([...MUTATE, "--test", "go test ./... -run TestSum"], cwd);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("by file or folder, not by name")]);
});

test("a locked release of the project among its dependencies is refused, and with --setup is warned of", async () => {
  const release = new Map([["package/package.json", textFile('{ "name": "calc", "version": "1.0.0" }')]]);
  const cwd = scratchFolder({
    "package.json": JSON.stringify({ name: "calc", devDependencies: { calc: "file:calc.tgz" } }),
    "package-lock.json": "{}",
    "index.js": "exports.minus = (a, b) => a - b;\n",
    "a.test.js":
      'require("node:test").test("works", () => require("assert").equal(require("./index.js").minus(3, 1), 2));',
  });
  writeFileSync(join(cwd, "calc.tgz"), gzipSync(await packTree(release)));
  const command = [...MUTATE, "--sandbox", BACKENDS.at(-1) as string];
  const problem = /release of the project itself.*node_modules\/calc\./;

  const refused = await bench(command, { cwd });
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringMatching(problem)]);
  const warned = await bench([...command, "--setup", "npm install"], { cwd });
  expect([warned.exitCode, warned.stderr]).toEqual([0, expect.stringMatching(problem)]);
});

test("an invalid task is a verdict, and a sandbox that fails in validation is not", async () => {
  const tasks = scratchFolder({
    ...tinyTask("invalid", { "reference/calc.go": "broken" }),
    ...tinyTask("unlucky", { "task.yaml": "toolchain: go\nenv:\n  PATH: /nowhere\n" }),
  });
  const out = scratchFolder();
  const candidates = ["invalid", "unlucky"].map((id) => ({
    id,
    make: async () => readTree(join(tasks, id)),
  }));
  const spies = [
    vi.spyOn(process, "on").mockReturnThis(),
    vi.spyOn(process.stdout, "write").mockReturnValue(true),
  ];
  const code = await runCommand({ out }, (session) =>
    generateTasks(session, { emptyAdvice: "", start: async () => ({ candidates, inputs: 0 }) }),
  ).finally(() => {
    for (const spy of spies) spy.mockRestore();
  });
  expect(code).toBe(3);
  expect(JSON.parse(readFileSync(join(out, ".generation/verdicts.jsonl"), "utf8"))).toMatchObject({
    id: "invalid",
    dropped: "did not pass validate",
  });
});

test("tasks new writes a task that validates, and never overwrites", async () => {
  const cwd = scratchFolder();
  expect((await benchInProcess(["tasks", "new", "mine/pagé 1"], cwd)).stdout).toContain(
    "validate --from 'mine/pagé 1'",
  );
  expect((await benchInProcess(["agentic-fix", "validate", "--from", "mine"], cwd)).stdout).toContain(
    "1 item: 1 valid",
  );
  const prompt = join(cwd, "mine/pagé 1/prompt.md");
  writeFileSync(prompt, "Mine.");
  const again = await benchInProcess(["tasks", "new", "mine/pagé 1"], cwd);
  expect([again.exitCode, readFileSync(prompt, "utf8")]).toEqual([2, "Mine."]);
});
