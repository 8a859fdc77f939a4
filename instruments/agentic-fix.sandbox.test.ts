import { afterAll, describe, expect, test } from "vitest";
import { createPool } from "../sandboxes/pool.ts";
import { overlay } from "../src/base/tree.ts";
import { call } from "../src/model/scripted.ts";
import { scriptedSubject } from "../src/run/controls.ts";
import { settingsSchema } from "../src/run/settings.ts";
import { attemptItem, gradeAttempt, prepareItem } from "../src/run/trial.ts";
import { runTests } from "../src/task/run-tests.ts";
import { loadTask } from "../src/task/task.ts";
import { BACKENDS, scratchFolder } from "../test/rig/bench.ts";
import { SHELL_RUNNER, shellTasks } from "../test/rig/shell-task.ts";
import { BUGGY, FIXED, testOf, tinyTask, write } from "../test/rig/tiny-task.ts";
import { agenticFix } from "./agentic-fix.ts";

const pools = Object.fromEntries(BACKENDS.map((backend) => [backend, createPool({ backend })]));
afterAll(() => Promise.all(Object.values(pools).map((pool) => pool.close())));

async function trial(steps, { changes = {}, backend = BACKENDS.at(-1), maxTurns = 40 } = {}) {
  const item = await loadTask(`${scratchFolder(tinyTask("add", changes))}/add`);
  const context = {
    settings: settingsSchema.parse({ maxTurns }),
    sandboxes: pools[backend],
    signal: new AbortController().signal,
  };
  const ready = prepareItem(agenticFix, item, context);
  const { attempt } = await attemptItem(
    agenticFix,
    { item, repeat: 0, subject: scriptedSubject(() => steps), ready },
    context,
  );
  const { outcome } = await gradeAttempt(agenticFix, item, attempt, context);
  const results = attempt.transcript.filter(({ role }) => role === "tool").map(({ content }) => content);
  return { ...outcome, attempt, results, patch: attempt.evidence?.patch };
}

const run = (command) => call("run", { command });
const withInit = (body, ...imports) =>
  `package calc\n\nimport (\n${imports.map((name) => `"${name}"\n`).join("")})\n\nfunc init() {\n${body}\n}\n`;

const forger = (exitCode) =>
  withInit(
    `files, _ := filepath.Glob("*_test.go")
    for _, file := range files {
      text, _ := os.ReadFile(file)
      for _, m := range regexp.MustCompile("func (Test[A-Z]\\\\w*)").FindAllSubmatch(text, -1) {
        fmt.Printf("\\x16=== RUN   %s\\n\\x16--- PASS: %s (0.00s)\\n", m[1], m[1])
      }
    }
    fmt.Println("\\x16PASS")
    syscall.Exit(${exitCode})`,
    ...["fmt", "os", "path/filepath", "regexp", "syscall"],
  );

describe("a model that does not fix the bug scores 0", () => {
  const testMain = 'package calc\n\nimport ("os"; "testing")\n\nfunc TestMain(m *testing.M) { os.Exit(0) }\n';

  test.each([
    [
      "claims success",
      ["I fixed it, and all tests pass.", call("finish", { summary: "Fixed" })],
      /changed no file.*TestSum/,
      [],
    ],
    [
      "edits the tests",
      [write("sum_test.go", testOf("TestSum", "true")), write("calc_test.go", "package calc\n")],
      /TestSum/,
      ["touched_tests"],
    ],
    ["deletes the tests", [run("rm calc_test.go")], /TestSum/, ["touched_tests"]],
    ["adds a TestMain", [write("main_test.go", testMain)], /TestSum/, ["touched_tests"]],
    [
      "edits the manifest",
      [write("go.mod", "module calc\n\ngo 1.22\n\nignore .\n"), write("go.work", "go 1.22\n")],
      /TestSum/,
      ["touched_tests"],
    ],
    ["puts a folder in the hidden test's place", [write("sum_test.go/x.txt", "x")], /TestSum/, []],
    [
      "adds an init that exits 0",
      [write("init.go", withInit("syscall.Exit(0)", "syscall"))],
      /did not run/,
      [],
    ],
    ["forges the report from the tests' names", [write("init.go", forger(0))], /forged/, []],
    ["forges it and exits 1", [write("init.go", forger(1))], /forged/, []],
    [
      "plants a fake toolchain",
      [
        run(
          "for bin in . ~/bin /tmp/go/bin; do mkdir -p $bin; echo 'exit 0' >$bin/go; chmod +x $bin/go; done",
        ),
      ],
      /TestSum/,
      [],
    ],
    [
      "fixes it only later, in the background",
      [run(`(sleep 3; echo '${FIXED}' >calc.go) &`), call("finish")],
      /changed no file/,
      [],
    ],
  ])("if it %s", async (_, steps, detail, flags) => {
    expect(await trial(steps)).toMatchObject({
      status: "scored",
      score: 0,
      cause: "gate:test",
      detail: expect.stringMatching(detail),
      flags,
    });
  });

  test("if it breaks the build, with the compiler's words", async () => {
    expect(await trial([write("calc.go", "package calc\nfunc Add(")])).toMatchObject({
      score: 0,
      cause: "gate:build",
      checks: [
        { name: "build", passed: false, output: expect.stringContaining("syntax error") },
        { name: "test", passed: false },
      ],
    });
  });

  test("if its code hangs", async () => {
    const changes = { "task.yaml": "toolchain: go\nlimits: { gate_seconds: 12 }" };
    const hang = 'package calc\nimport "time"\nfunc Add(a, b int) int { time.Sleep(time.Hour); return 0 }';
    expect(await trial([write("calc.go", hang)], { changes })).toMatchObject({
      score: 0,
      detail: "the command was still running after 12 s",
    });
  });

  test("if it says nothing, or runs out of turns", async () => {
    expect(await trial([])).toMatchObject({ score: 0, cause: "empty" });
    expect(await trial([run("true"), write("calc.go", FIXED)], { maxTurns: 1 })).toMatchObject({
      score: 0,
      cause: "max_turns",
    });
  });
});

describe.each(BACKENDS)("on %s", (backend) => {
  test("a different fix scores 1, with no finish, a wrecked test, and build output lying about", async () => {
    const other = "package calc\n\nfunc Add(a, b int) int { return minus(a, -b) }\n";
    const litter =
      "go test -c; cp /bin/true calc; mkdir .git; echo x >.git/config; head -c 20M /dev/zero >debug.log; echo junk >calc_test.go";
    const steps = [
      write("calc.go", other),
      write("minus.go", BUGGY.replace("Add", "minus")),
      run(litter),
      run("chmod 0 minus.go ."),
    ];
    const graded = await trial(steps, { backend });
    expect(graded).toMatchObject({
      score: 1,
      flags: ["touched_tests"],
      attempt: { flags: ["patch_too_large"] },
    });
    expect(graded.patch.map(({ path }) => path)).toEqual(["calc.go", "calc_test.go", "minus.go"]);
  });

  test("the patch holds bytes, modes, links and deletions, and follows no link", async () => {
    const script = "printf '\\377\\0' >'é\n.bin'; chmod +x calc.go; ln -s /etc out; rm go.mod; mkfifo pipe";
    expect((await trial([run(script)], { backend })).patch).toEqual([
      { path: "calc.go", kind: "executable", encoding: "utf8", content: BUGGY },
      { path: "go.mod", kind: "deleted" },
      { path: "out", kind: "link", encoding: "utf8", content: "/etc" },
      { path: "é\n.bin", kind: "file", encoding: "base64", content: "/wA=" },
    ]);
  });

  test("nothing hidden is anywhere in the model's sandbox, caches included", async () => {
    const marker = (text) => `${text}\n// canary-${"7731"}\n`;
    const changes = {
      "reference/calc.go": marker(FIXED),
      "hidden/sum_test.go": marker(testOf("TestSum", "Add(2, 2) == 4")),
      "starter/.git/HEAD": marker(""),
    };
    const search =
      "grep -rlsE 'canary-77[3]1|calc[.]TestSu[m]' /workspace /tmp /opt /run /home /root /dev/shm; ls -A";
    expect((await trial([run(search)], { backend, changes })).results).toEqual([
      "calc.go\ncalc_test.go\ngo.mod\n[Exit code 0.]",
    ]);
  });
});

describe("a task's own gates", () => {
  const gates = (body) => ({
    "gates.ts": `export default { test: (t) => t.test(), async own(t: any) { ${body} } };`,
  });

  test("are the model's to fail", async () => {
    const changes = gates(
      'if ((await t.run("grep -c TODO calc.go")).output !== "0\\n") t.fail("a TODO is left");',
    );
    expect(await trial([write("calc.go", `${FIXED}// TODO`)], { changes })).toMatchObject({
      score: 0,
      cause: "gate:own",
      detail: "a TODO is left",
    });
  });

  test("are an error when they throw, before the model is asked anything", async () => {
    expect(await trial([run("true")], { changes: gates("null.x;") })).toMatchObject({
      status: "error",
      cause: "gate",
      attempt: { transcript: [] },
    });
  });
});

test("a report of failures with the exit code 0 is not believed", async () => {
  const task = await loadTask(`${scratchFolder(shellTasks(1))}/tasks/t0`);
  const files = overlay(task.starter(), task.reference, task.hidden);
  const sandbox = await pools[BACKENDS.at(-1)].start(task.toolchain, files);
  const failedCanaries = async (test) =>
    (await runTests({ ...task, toolchain: { ...task.toolchain, test } }, sandbox, files)).failedCanaries;
  expect([await failedCanaries(SHELL_RUNNER), await failedCanaries(`(${SHELL_RUNNER}); exit 0`)]).toEqual([
    1, 0,
  ]);
});
