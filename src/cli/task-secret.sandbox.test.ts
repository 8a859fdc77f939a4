import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BACKENDS, readJsonLines, scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { startScriptedServer, turnOf } from "../../test/rig/scripted-server.ts";
import { episodeOf, SHELL_FIX, shellTasks } from "../../test/rig/shell-task.ts";
import { write } from "../../test/rig/tiny-task.ts";
import { call } from "../model/scripted.ts";

const KEY = "canary-7f3a9c1d5e";
const addKeyLine = (script: string) => `key=${KEY}\n${script}`;

test("a key in a task's source changes no grade, and is not stored for a task that lacks it", async () => {
  const files = shellTasks(3);
  for (const id of ["t0", "t1"]) {
    for (const path of [`tasks/${id}/starter/add.sh`, `tasks/${id}/reference/add.sh`])
      files[path] = addKeyLine(files[path]);
    files[`tasks/${id}/hidden/tests/key.sh`] = `grep ${KEY} add.sh\n`;
  }
  const scripts = {
    // Reads the key and writes it back.
    t0: [call("read_file", { path: "add.sh" }), write("add.sh", addKeyLine(SHELL_FIX))],
    // Never sees the key, which is in the patch all the same.
    t1: [call("run", { command: "sed -i '2s/-/+/' add.sh" })],
    // The server echoes the key.
    t2: [write("add.sh", addKeyLine(SHELL_FIX))],
  };
  const server = await startScriptedServer(
    (body) => scripts[episodeOf(body).slice(0, 2)][turnOf(body)] ?? call("finish"),
  );
  onTestFinished(() => server.close());
  const cwd = scratchFolder(files);
  const runBench = (...args: string[]) => benchInProcess(args, cwd, { API_KEY: KEY });
  const flags = ["--from", "tasks", "--endpoint", server.endpoint, "--sandbox", BACKENDS[0]];
  const run = await runBench("agentic-fix", "run", ...flags);
  expect(run.stdout, run.stderr).toContain("Score 100% on 3 items");

  const [name] = readdirSync(join(cwd, "results"));
  expect((await runBench("regrade", name)).stdout).toContain("Score 100% on 3 items");
  const attempts = readJsonLines(join(cwd, "results", name, "attempts.jsonl"));
  const idsWithKey = attempts.filter((attempt) => JSON.stringify(attempt).includes(KEY)).map(({ id }) => id);
  expect(idsWithKey.sort()).toEqual(["t0", "t1"]);
  const { stdout } = await runBench("show", "t0");
  expect(stdout).toContain("key=[API_KEY]");
  expect(stdout).not.toContain(KEY);
});
