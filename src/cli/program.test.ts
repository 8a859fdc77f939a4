import { basename, join } from "node:path";
import { expect, test, vi } from "vitest";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { storeRun } from "../../test/rig/stored-run.ts";

const completionsOf = async (...words) =>
  (await bench(["--get-yargs-completions", "bench", ...words], { env: { SHELL: "bash" } })).stdout.split(
    "\n",
  );

test.each([
  ["agentic-fx run", "agentic-fix"],
  ["Compare a b", "compare"],
  ["router valdate", "validate"],
  ["tasks mutat", "mutate"],
  ["router run --max-token=3", "--max-tokens"],
  ["needle run --depth 1000", "--depths"],
  ["agentic-fix run ledger-roundng", "ledger-rounding"],
])("%s suggests %s", async (line, meant) => {
  const { stderr, exitCode } = await benchInProcess(line.split(" "), scratchFolder());
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`Did you mean ${meant}?`)]);
});

test("a mistyped run, item of a run, or flag of a regrade gets a suggestion", async () => {
  const cwd = scratchFolder();
  const run = basename(storeRun(join(cwd, "results"), "qwen", [1]));
  const errorOf = async (...args) => (await benchInProcess(args, cwd)).stderr;
  expect(await errorOf("report", run.slice(0, -1))).toContain(`Did you mean ${run}?`);
  expect(await errorOf("show", "iten-0")).toContain("Did you mean item-0?");
  expect(await errorOf("show", run)).toContain("is a run. Name one of its items");
  expect(await errorOf("regrade", run, "--sandbx", "docker")).toContain("Did you mean --sandbox?");
});

test.each([
  ["run --model qwen", "Name an instrument first, as in: bench agentic-fix run."],
  ["router report --html page.html", "Unknown argument: html. See --help."],
  ["report --out page.html", "--out names the folder that holds them"],
  ["sweep --resume --out page.html", "--out names the folder that holds them"],
])("%s is told what to do", async (line, advice) => {
  const { stderr, exitCode } = await benchInProcess(line.split(" "), scratchFolder({ "page.html": "" }));
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(advice)]);
});

test("a word like no other gets no suggestion", async () => {
  expect((await benchInProcess(["elephant"], scratchFolder())).stderr).toBe(
    "Unknown argument: elephant. See --help.",
  );
});

test("the shell completes commands, subcommands and an instrument's own flags", async () => {
  const script = await bench(["completion"], { env: { SHELL: "bash" } });
  expect([script.exitCode, script.stdout]).toEqual([
    0,
    expect.stringContaining("bench --get-yargs-completions"),
  ]);
  expect(await completionsOf("needle", "")).toEqual(["run", "validate", "report"]);
  expect(await completionsOf("needle", "run", "--")).toContain("--depths");
});

test("every command's help has an example", async () => {
  const tasks = (await completionsOf("tasks", "")).map((name) => `tasks ${name}`);
  const own = ["battery run", "battery validate", "battery report", "battery calibrate"];
  const commands = ["", ...(await completionsOf("")), ...tasks, ...own];
  expect(commands).toEqual(expect.arrayContaining(["speed", "sweep", "tasks from-git"]));
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  for (const command of commands) {
    await benchInProcess([...command.split(" ").filter(Boolean), "--help"], scratchFolder());
    expect.soft(log.mock.lastCall[0], command).toMatch(new RegExp(`Examples:\\n +bench ${command}`));
  }
  log.mockRestore();
});
