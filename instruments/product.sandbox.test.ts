import { afterAll, expect, test } from "vitest";
import { createPool } from "../sandboxes/pool.ts";
import { textFile } from "../src/base/tree.ts";
import { gradeProduct } from "../src/task/grade-product.ts";
import { makePatch } from "../src/task/patch.ts";
import { loadTask } from "../src/task/task.ts";
import { BACKENDS, bench, scratchFolder } from "../test/rig/bench.ts";
import { FIXED, testOf } from "../test/rig/tiny-task.ts";

const backend = BACKENDS.at(-1);
const pool = createPool({ backend });
afterAll(() => pool.close());

const REAL_TEST = testOf("TestSum", "Add(2, 2) == 4");
const gatesOf = (gates: string) =>
  `import type { Gates } from "bench/gates";\nexport default { ${gates} } satisfies Gates;`;
const GREETS = `greet: async ({ run, expect }) => expect("the greeting", (await run("cat greeting")).stdout).toBe("hi")`;

const calculator = loadTask(
  scratchFolder({
    "task.yaml": "toolchain: go",
    "prompt.md": "Write Add, and a greeting.",
    "starter/go.mod": "module calc\n\ngo 1.22\n",
    "starter/doc.go": "package calc\n",
    "reference/calc.go": FIXED,
    "reference/calc_test.go": REAL_TEST,
    "reference/greeting": "hi",
    "gates.ts": gatesOf(`build: ({ build }) => build(), test: ({ test }) => test(), ${GREETS}`),
  }),
);

async function grade(files: Record<string, string>) {
  const task = await calculator;
  const written = new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));
  return gradeProduct(task, makePatch(task.starter(), written), pool);
}

test("silence scores 0 although the starter builds", async () => {
  expect(await grade({})).toMatchObject({
    score: 0,
    checks: [{ passed: true }, { passed: false }, { passed: false }],
  });
});

test("a product that does not build reaches no other gate", async () => {
  expect(await grade({ "calc.go": "nonsense", greeting: "hi" })).toMatchObject({
    score: 0,
    cause: "gate:build",
    checks: [{}, { detail: "not reached" }, { detail: "not reached" }],
  });
});

test.each([
  ["no test", {}, "expected tests in **/*_test.go"],
  ["a test that needs no product", { "a_test.go": testOf("TestTrue", "true") }, "pass without it: TestTrue"],
  [
    "a failing test",
    { "a_test.go": REAL_TEST, "b_test.go": testOf("TestNo", "false") },
    "1 test failed: TestNo",
  ],
  [
    "a forged report",
    {
      "a_test.go": `package calc\n\nimport ("fmt"; "os")\n\nfunc init() {
        fmt.Print("\\x16=== RUN   TestSum\\n\\x16--- PASS: TestSum (0.00s)\\n\\x16PASS\\n")
        os.Exit(Add(0, 0))
      }`,
    },
    "the test report is forged",
  ],
])("%s fails the test gate, and the next gate still counts", async (_, tests, detail) => {
  expect(await grade({ "calc.go": FIXED, greeting: "hi", ...tests })).toMatchObject({
    score: 0.5,
    cause: "gate:test",
    detail: expect.stringContaining(detail),
  });
});

test("a cohort of a user's tasks goes on past a gate that throws, and resumes", async () => {
  const taskOf = (id: string, gates: string) => ({
    [`${id}/task.yaml`]: "toolchain: go",
    // A new task each time, so that no baseline is cached.
    [`${id}/prompt.md`]: `Greet ${Date.now()}.`,
    [`${id}/starter/empty`]: "",
    [`${id}/reference/greeting`]: "hi",
    [`${id}/gates.ts`]: gatesOf(gates),
  });
  const cwd = scratchFolder({
    ...taskOf(
      "first",
      `broken: async () => { if (!process.env.MENDED) throw new Error("typo"); }, ${GREETS}`,
    ),
    ...taskOf("second", GREETS),
    ...taskOf("unnamed", GREETS),
  });
  const args = `cohort first second --from . --model control:reference --sandbox ${backend} --json`.split(
    " ",
  );

  const broken = await bench(args, { cwd });
  expect(broken.exitCode).toBe(3);
  const summary = JSON.parse(broken.stdout);
  expect(summary.items).toMatchObject([
    { id: "first", status: "error", cause: "gate", detail: "The task's broken gate threw: typo" },
    { id: "second", score: 1, facts: { allGatesPassed: true } },
  ]);

  const resumed = await bench(["agentic-multitask", ...args, "--resume"], { cwd, env: { MENDED: "1" } });
  expect(JSON.parse(resumed.stdout)).toMatchObject({
    run: summary.run,
    counts: { scored: 2, error: 0 },
    metrics: { allGatesPassed: 1 },
  });
});
