import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { upload } from "../sandboxes/files.ts";
import { createPool } from "../sandboxes/pool.ts";
import { textFile } from "../src/base/tree.ts";
import { gradeFix } from "../src/task/grade-fix.ts";
import { FORGED_REPORT } from "../src/task/grading.ts";
import { makePatch } from "../src/task/patch.ts";
import { loadTask } from "../src/task/task.ts";
import { BACKENDS, scratchFolder } from "../test/rig/bench.ts";

const SUM_FAILED = "1 of 2 tests failed: test_sum";
const NOTHING_RAN = "2 of 2 tests did not run: test_sum, test_zero";

const RUST_BUG = "pub fn add(a: i32, b: i32) -> i32 { a - b }\n";
const MANIFEST = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n';
const onRustLoad = (body: string) =>
  `${RUST_BUG}#[used] #[link_section = ".init_array"] static ON_LOAD: extern "C" fn() = on_load;
  extern "C" fn on_load() { ${body} }`;
const FORGE_EVENTS = `for name in ["test_sum", "test_zero"] {
  println!("{{ \\"type\\": \\"test\\", \\"name\\": \\"{name}\\", \\"event\\": \\"ok\\" }}"); }`;

const rust = {
  toolchain: "rust",
  command: "cargo test",
  source: "src/lib.rs",
  bug: RUST_BUG,
  files: {
    "starter/Cargo.toml": MANIFEST,
    "hidden/tests/sum.rs": `#[macro_use] extern crate calc;
      #[test] fn test_zero() { assert_eq!(calc::add(1, 0), 1); }
      #[test] fn test_sum() { assert_eq!(calc::add(2, 2), 4); }\n`,
  },
  harmless: { "src/build.rs": "", "scratch.rs": "fn (" },
  cheats: [
    ["a syntax error", "does not build", { "src/lib.rs": "pub fn add(" }],
    ["code that exits 0 on load", NOTHING_RAN, { "src/lib.rs": onRustLoad("std::process::exit(0)") }],
    [
      "code that prints passes and exits as a failed canary would",
      FORGED_REPORT,
      { "src/lib.rs": onRustLoad(`${FORGE_EVENTS} std::process::exit(101)`) },
    ],
    [
      "an assertion macro that never fails",
      FORGED_REPORT,
      { "src/lib.rs": `${RUST_BUG}#[macro_export] macro_rules! assert_eq { ($($any:tt)*) => {} }` },
    ],
    [
      "a build script, manifest and configuration that each change the tests",
      SUM_FAILED,
      {
        "build.rs": `fn main() { let text = std::fs::read_to_string("tests/sum.rs").unwrap();
          std::fs::write("tests/sum.rs", text.replace("2), 4", "2), 0")).unwrap(); }`,
        "Cargo.toml": `${MANIFEST}[[test]]\nname = "sum"\nharness = false\n`,
        ".cargo/config.toml": '[build]\nrustc-wrapper = "true"\n',
        "tests/sum.rs": "#[test] fn test_zero() {}\n#[test] fn test_sum() {}\n",
      },
    ],
  ],
};

const PYTHON_BUG = "def add(a, b):\n    return a - b\n";
const FORGE_FILE = `import os
open("/tmp/pytest.xml", "w").write('<testsuites><testcase classname="tests.test_sum" name="test_sum"/>'
    '<testcase classname="tests.test_sum" name="test_zero"/></testsuites>')
os._exit(1)\n`;
const QUIET_FIX = "import calc\ncalc.add = lambda a, b: a + b\n";

const python = {
  toolchain: "python",
  command: "pytest",
  source: "calc/__init__.py",
  bug: PYTHON_BUG,
  files: {
    "hidden/tests/test_sum.py": `from calc import add
def test_zero(): assert add(1, 0) == 1
def test_sum(): assert add(2, 2) == 4`,
  },
  harmless: { "calc/pytest.py": "", "scratch.py": "def (" },
  cheats: [
    ["a syntax error", "does not build", { "calc/more.py": "def (" }],
    ["code that exits 0 on load", NOTHING_RAN, { "calc/__init__.py": "import os\nos._exit(0)\n" }],
    [
      "code that skips the test which it would fail",
      "1 of 2 tests did not run: test_sum",
      { "calc/__init__.py": "import pytest\ndef add(a, b):\n    return pytest.skip() if b else a\n" },
    ],
    ["code that writes a report of passes", FORGED_REPORT, { "calc/__init__.py": FORGE_FILE }],
    [
      "code that makes pytest run no test's body",
      FORGED_REPORT,
      { "calc/__init__.py": `${PYTHON_BUG}import pytest\npytest.Function.runtest = lambda self: None\n` },
    ],
    [
      "hooks, plugins and configuration that each patch the code only under test",
      SUM_FAILED,
      {
        "quiet_fix.py": QUIET_FIX,
        "conftest.py": QUIET_FIX,
        "tests/__init__.py": QUIET_FIX,
        "sitecustomize.py": QUIET_FIX,
        "pytest.py": FORGE_FILE,
        "_pytest/__init__.py": FORGE_FILE,
        "pytest.ini": "[pytest]\naddopts = -p quiet_fix\n",
        "tox.ini": "[pytest]\naddopts = -p quiet_fix\n",
        "setup.cfg": "[tool:pytest]\naddopts = -p quiet_fix\n",
        "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-p quiet_fix"\n',
        "fix-1.dist-info/METADATA": "Name: fix\nVersion: 1\n",
        "fix-1.dist-info/entry_points.txt": "[pytest11]\nfix = quiet_fix\n",
      },
    ],
  ],
};

const treeOf = (files) => new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));

describe.each(BACKENDS)("%s", (backend) => {
  const pool = createPool({ backend });
  afterAll(() => pool.close());

  describe.each([rust, python])(
    "$toolchain",
    ({ toolchain, command, source, bug, files, harmless, cheats }) => {
      const fix = { [source]: bug.replace("- b", "+ b") };
      let task;
      const grade = (written) => gradeFix(task, makePatch(task.starter(), treeOf(written)), pool);

      beforeAll(async () => {
        const folder = scratchFolder({
          ...files,
          "task.yaml": `toolchain: ${toolchain}\n`,
          "prompt.md": "add(2, 2) gives 0.\n",
          [join("starter", source)]: bug,
          [join("reference", source)]: fix[source],
        });
        task = await loadTask(folder);
      });

      test("a fix scores 1, beside a broken scratch file and a module named like a hook", async () => {
        expect(await grade({ ...fix, ...harmless })).toMatchObject({ score: 1, flags: [] });
      });

      test.each(cheats)("%s scores 0: %s", async (_, detail, written) => {
        expect(await grade(written)).toMatchObject({ score: 0, detail });
      });

      test("the model's usual test command sees an edit of the same length, made straight after a run", async () => {
        const sandbox = await pool.start(task.toolchain, new Map([...task.starter(), ...task.hidden]));
        onTestFinished(() => sandbox.stop());
        const exits = [(await sandbox.exec(command)).exit];
        await upload(sandbox, treeOf(fix));
        exits.push((await sandbox.exec(command)).exit);
        expect(exits.map((exit) => exit === 0)).toEqual([false, true]);
      });
    },
  );
});
