import { expect, test } from "vitest";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { BUGGY, FIXED, testOf, tinyTask } from "../../test/rig/tiny-task.ts";

const sandbox = process.platform === "linux" ? "bubblewrap" : "docker";

test("validate names what is wrong with each bad task, and passes the good one", async () => {
  const hidden = testOf("TestSum", "Add(2, 2) == 4");
  const bad = {
    "solved-already": [{ "starter/calc.go": `${FIXED}\n` }, /starter already passes/],
    "wrong-reference": [{ "reference/calc.go": `${BUGGY}\n` }, /reference fails the test gate.*TestSum/],
    "hidden-does-not-build": [
      { "hidden/sub/x_test.go": "package sub\nvar x int = y" },
      /reference fails the test gate.*does not build/,
    ],
    "no-tests": [{ "hidden/sum_test.go": undefined, "starter/calc_test.go": undefined }, /no test ran/],
    "starter-does-not-build": [{ "starter/calc.go": "package calc\nfunc" }, /starter does not build/],
    "decoy-passes": [{ "decoys/same/calc.go": FIXED }, /decoy same passes/],
    "hidden-in-sight": [
      { "hidden/sum_test.go": hidden, "starter/notes.txt": hidden },
      /hidden\/sum_test.go is visible.*notes.txt/,
    ],
    "no-prompt": [{ "prompt.md": undefined }, /no-prompt\/prompt.md: it does not exist/],
  };
  const decoy = { "decoys/special-case/calc.go": BUGGY.replace("{", "{ if a == b { return 4 };") };
  const tasks = Object.entries(bad).map(([id, [changes]]) => tinyTask(id, changes));
  const from = scratchFolder(Object.assign(tinyTask("good", decoy), ...tasks));

  const { exitCode, stdout } = await bench([
    "agentic-fix",
    "validate",
    "--from",
    from,
    "--sandbox",
    sandbox,
    "--json",
  ]);
  const { valid, items } = JSON.parse(stdout);
  const byId = Object.fromEntries(items.map((item) => [item.id, item]));
  expect([exitCode, valid]).toEqual([1, false]);
  for (const [id, [, problem]] of Object.entries(bad)) {
    expect(byId[id], id).toMatchObject({ valid: false, problems: [expect.stringMatching(problem)] });
  }
  expect(byId.good).toMatchObject({
    valid: true,
    controls: [
      { name: "silence", score: 0 },
      { name: "reference", score: 1 },
      { name: "decoy special-case", score: 0 },
    ],
  });
});

test.runIf(process.platform === "linux")(
  "a toolchain that is missing leaves a task unchecked, and skipped in a run",
  async () => {
    const definition = `export default { version: "true", build: "true", test: "true", testFiles: ["x"],
    parseReport: () => {}, addCanaries: () => [], host: { locate: "command -v no-such-compiler" } }`;
    const from = scratchFolder({
      ...tinyTask("add", { "task.yaml": "toolchain: ../own" }),
      "own/toolchain.ts": definition,
      "own/Dockerfile": "",
    });
    const options = ["--from", from, "--sandbox", "bubblewrap", "--json"];

    const validated = await bench(["agentic-fix", "validate", ...options]);
    expect([validated.exitCode, JSON.parse(validated.stdout).items[0].valid]).toEqual([3, null]);
    const ran = await bench(["agentic-fix", "run", "--model", "control:reference", ...options]);
    expect([ran.exitCode, JSON.parse(ran.stdout)]).toMatchObject([
      3,
      { score: null, items: [{ status: "skipped", cause: "no_toolchain" }] },
    ]);
  },
);
