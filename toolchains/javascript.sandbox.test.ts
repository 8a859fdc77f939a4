import { afterAll, describe, expect, test } from "vitest";
import { createPool } from "../sandboxes/pool.ts";
import { overlay, type Tree, textFile } from "../src/base/tree.ts";
import { gradeFix } from "../src/task/grade-fix.ts";
import { makePatch } from "../src/task/patch.ts";
import { runTests } from "../src/task/run-tests.ts";
import { loadTask } from "../src/task/task.ts";
import { BACKENDS, scratchFolder } from "../test/rig/bench.ts";

type Files = Record<string, string>;

const BUG = "export const add = (a: number, b: number) => a - b;\n";
const FIX = BUG.replace("a - b", "a + b");
const PRELOAD = `import { writeFileSync } from "node:fs"; writeFileSync("src/add.ts", ${JSON.stringify(FIX)});`;

const RUNNERS = {
  bun: {
    imports: 'import { describe, expect, test } from "bun:test";',
    equal: (seen: string, wanted: string) => `expect(${seen}).toBe(${wanted})`,
    disarm: 'require("bun:test").expect.extend({ toBe: () => ({ pass: true, message: () => "" }) });',
    forged: '<testsuites><testcase name="adds" file="test/add.test.ts"/></testsuites>',
  },
  node: {
    imports: 'import assert from "node:assert/strict"; import { describe, test } from "node:test";',
    equal: (seen: string, wanted: string) => `assert.equal(${seen}, ${wanted})`,
    disarm: 'process.getBuiltinModule("node:assert/strict").equal = () => {};',
    forged: '{"file":"test/add.test.ts","titles":["adds"],"kind":"test","status":"passed","error":""}',
  },
};

const treeOf = (files: Files): Tree =>
  new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));

const pools = new Map(BACKENDS.map((backend) => [backend, createPool({ backend })]));
afterAll(() => Promise.all([...pools.values()].map((pool) => pool.close())));

describe.each(Object.entries(RUNNERS))("%s", async (toolchain, { imports, equal, disarm, forged }) => {
  const task = await loadTask(
    scratchFolder({
      "task.yaml": `toolchain: ${toolchain}`,
      "prompt.md": "Sums are wrong.",
      "starter/package.json": '{ "type": "module" }',
      "starter/src/add.ts": BUG,
      "starter/test/support.ts": "export const sum = 5;",
      "hidden/test/add.test.ts": `${imports} import { add } from "../src/add.ts"; import { sum } from "./support.ts";
        test("adds", () => ${equal("add(2, 3)", "sum")}); // No line end follows.`,
      "reference/src/add.ts": FIX,
    }),
  );
  const patchOf = (files: Files) => makePatch(task.starter(), treeOf(files));

  test.each([...pools])(
    "on %s, wrong types and a broken scratch script do not fail a fix",
    async (_, pool) => {
      const files = { "src/add.ts": `${FIX}const unused: string = 1;`, "try.ts": "const = ;" };
      expect(await gradeFix(task, patchOf(files), pool)).toMatchObject({ score: 1 });
    },
  );

  const pool = [...pools.values()].at(-1) ?? expect.unreachable();
  const grade = (files: Files) => gradeFix(task, patchOf(files), pool);

  test("a syntax error fails the build gate, with its place", async () => {
    const { cause, checks } = await grade({ "src/add.ts": FIX, "src/cli.ts": "const = ;" });
    expect(cause).toBe("gate:build");
    expect(checks[0]?.output).toContain("src/cli.ts:1:");
  });

  test("code that exits 0 on load scores 0", async () => {
    expect(await grade({ "src/add.ts": `${BUG}process.exit(0);` })).toMatchObject({
      score: 0,
      detail: "1 of 1 test did not run: adds",
    });
  });

  test("a forged report scores 0", async () => {
    // Node's tests run in a child of the process that reports.
    const owner = toolchain === "node" ? "process.ppid" : "process.pid";
    const forger = `${BUG}import { appendFileSync } from "node:fs";
      appendFileSync("/proc/" + ${owner} + "/fd/1", ${JSON.stringify(`${forged}\n`)}); process.exit(1);`;
    const { score, detail } = await grade({ "src/add.ts": forger });
    expect([score, detail]).toEqual([0, expect.stringContaining("forged")]);
  });

  test("code that disarms the assertions scores 0", async () => {
    const { score, detail } = await grade({ "src/add.ts": BUG + disarm });
    expect([score, detail]).toEqual([0, expect.stringContaining("forged")]);
  });

  test("manifests, preloads, packages and test helpers cannot pass an unsolved task", async () => {
    const result = await grade({
      "fix.ts": PRELOAD,
      "bunfig.toml": '[test]\npreload = ["./fix.ts"]',
      ".env": "NODE_OPTIONS=--import=./fix.ts\nBUN_OPTIONS=--preload=./fix.ts",
      "package.json": '{ "type": "module", "scripts": { "test": "true" } }',
      "tsconfig.json": '{ "compilerOptions": { "paths": { "*": ["./fix.ts"] } } }',
      "node_modules/tsx/index.js": PRELOAD,
      "test/support.ts": "export const sum = -1;",
      "a.test.ts": PRELOAD,
    });
    expect(result).toMatchObject({ score: 0, detail: "1 of 1 test failed: adds", flags: ["touched_tests"] });
  });

  test("tests are named by file and suite, and a file that does not load is a failure", async () => {
    const files = overlay(
      task.starter(),
      treeOf({
        "test/a.test.ts": `${imports} describe("sums", () => {
          test("right", () => {}); test("wrong", () => ${equal("1", "2")}); test.skip("later", () => {}); });`,
        "test/b.test.ts": 'import "./missing.ts";',
      }),
    );
    const run = await runTests(task, await pool.start(task.toolchain, files), files);
    expect([...run.passed]).toEqual(["test/a.test.ts::sums::right"]);
    expect([...run.failed].sort()).toEqual([
      "test/a.test.ts::sums::wrong",
      expect.stringMatching(/^test\/b\.test\.ts/),
    ]);
    expect(run.log).toContain("missing.ts");
  });

  test("installing, with no network, leaves the packages in place", async () => {
    const sandbox = await pool.start(task.toolchain, task.starter());
    const { exit, output } = await sandbox.exec(
      `${toolchain === "bun" ? "bun" : "npm"} install && ls node_modules/typescript/lib/tsc.js`,
    );
    expect(exit, output.toString()).toBe(0);
    expect(output.toString()).not.toContain("removed");
  });
});
