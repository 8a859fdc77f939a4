import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "./rig/bench.ts";
import { benchInProcess } from "./rig/bench-in-process.ts";
import { tinyTask } from "./rig/tiny-task.ts";

test("a run of the mutants is regraded from another folder, even one with mutants of its own", async () => {
  const out = scratchFolder();
  const sample = ["--from", "mutants", "--toolchain", "bun", "--limit", "1", "--out", out];
  await benchInProcess(["agentic-fix", "run", "--model", "control:reference", ...sample], scratchFolder());
  const [run] = readdirSync(out, { recursive: true, encoding: "utf8" }).filter((path) =>
    /run\.json$/.test(path),
  );
  const elsewhere = scratchFolder(tinyTask("mutants/own"));
  const { exitCode, stderr } = await benchInProcess(
    ["regrade", join(out, run, ".."), "--out", out],
    elsewhere,
  );
  expect(exitCode, stderr).toBe(0);
});
