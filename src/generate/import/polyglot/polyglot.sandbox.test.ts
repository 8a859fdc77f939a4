import { expect, onTestFinished, test } from "vitest";
import { bench, scratchFolder } from "../../../../test/rig/bench.ts";
import {
  cargoManifest,
  GO_SOLUTION,
  goExercise,
  javascriptExercise,
  pythonExercise,
  rustExercise,
} from "../../../../test/rig/exercises.ts";
import { inTurn, startScriptedServer } from "../../../../test/rig/scripted-server.ts";
import { call } from "../../../model/scripted.ts";

test("exercises in four languages become tasks, on which tests that were skipped count", async () => {
  const cwd = scratchFolder({
    ...goExercise("double", { ".docs/instructions.md": "Write `func Double(number int) int {`." }),
    ...javascriptExercise("double"),
    ...pythonExercise("double"),
    ...pythonExercise("solved", { "double.py": "def double(n):\n    return n + n\n" }),
    ...rustExercise("plain"),
    ...rustExercise("crated", {
      ".meta/Cargo-example.toml": cargoManifest("crated", 'either = "1"'),
      ".meta/example.rs": "pub fn double(n: i32) -> i32 { either::Left::<_, i32>(n).into_inner() * 2 }\n",
    }),
  });
  const imported = await bench(["tasks", "import", "polyglot", "polyglot", "--out", "mine", "--json"], {
    cwd,
  });
  expect(JSON.parse(imported.stdout), imported.stderr).toMatchObject({
    kept: ["go-double", "javascript-double", "python-double", "rust-crated", "rust-plain"],
    dropped: [{ id: "python-solved", detail: expect.stringContaining("The starter already passes") }],
  });

  // It solves the Go exercise. In Rust it passes only the test that was never skipped.
  const write = (path: string, content: string) => call("write_file", { path, content });
  const solveGo = inTurn(write("double.go", GO_SOLUTION), call("finish"));
  const solveHalf = inTurn(
    write("src/lib.rs", "pub fn double(_: i32) -> i32 { 0 }\n"),
    call("run", { command: "cargo build" }),
    call("finish"),
  );
  const { endpoint, close } = await startScriptedServer((body, response) =>
    (body.messages[1]?.content.includes("double.go") ? solveGo : solveHalf)(body, response),
  );
  onTestFinished(close);
  const run = [
    "agentic-fix",
    "run",
    "go-double",
    "rust-plain",
    "--from",
    "mine",
    "--endpoint",
    endpoint,
    "--json",
  ];
  expect(JSON.parse((await bench(run, { cwd })).stdout).items).toMatchObject([
    { id: "go-double", score: 1 },
    { id: "rust-plain", score: 0, cause: "gate:test", detail: "1 of 2 tests failed: four", flags: [] },
  ]);
});
