import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { BACKENDS, bench, readJsonLines, scratchFolder } from "../../test/rig/bench.ts";
import { startScriptedServer, turnOf } from "../../test/rig/scripted-server.ts";
import { episodeOf, shellStep, shellTasks } from "../../test/rig/shell-task.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 50 });

async function serve(script) {
  const server = await startScriptedServer(script);
  onTestFinished(server.close);
  return server;
}

function project(sandbox) {
  const cwd = scratchFolder(shellTasks(2));
  const options = ["--from", "tasks", "--sandbox", sandbox, "--json"];
  return {
    cwd,
    run: (servers, ...args) =>
      bench(["agentic-fix", "run", ...options, ...args], {
        cwd,
        env: { ENDPOINT: servers.map(({ endpoint }) => endpoint).join() },
      }),
    stored: (run, file) => readJsonLines(join(cwd, run, `${file}.jsonl`)),
  };
}

test("when one of three endpoints dies in mid-episode, the others start its episodes over", async () => {
  const dying = await serve((body) => (turnOf(body) === 1 ? void dying.close() : shellStep(body)));
  const others = [await serve((body) => shellStep(body)), await serve((body) => shellStep(body))];
  const { run, stored } = project(BACKENDS.at(-1));
  const { exitCode, stdout, stderr } = await run([dying, ...others], "--repeats", "6", "--concurrency", "2");

  expect(exitCode, stderr).toBe(0);
  const summary = JSON.parse(stdout);
  expect(summary).toMatchObject({ score: 1, counts: { scored: 12, error: 0 }, notRun: 0 });
  expect([stored(summary.run, "attempts").length, stored(summary.run, "grades").length]).toEqual([12, 12]);
  expect(dying.requests.map(turnOf)).toContain(1);
  expect(summary.endpoints.map(({ attempts }) => attempts)).toEqual([
    0,
    ...others.map(({ requests }) => requests.length / 3),
  ]);
  for (const { requests } of others) {
    for (const episode of new Set(requests.map(episodeOf)))
      expect(requests.filter((body) => episodeOf(body) === episode).map(turnOf)).toEqual([0, 1, 2]);
  }
});

test("a run in mid-episode is undisturbed by another on its results folder and engine, and by clean", async () => {
  let isHeld = true;
  const slow = await serve(async (body) => {
    if (turnOf(body) === 1) await eventually(() => expect(isHeld).toBe(false));
    return shellStep(body);
  });
  const wrong = await serve((body) => shellStep(body, { content: "echo 4\n" }));
  const { run, stored, cwd } = project("docker");
  const first = run([slow]);
  await eventually(() => expect(slow.requests).toHaveLength(2));
  const second = await run([wrong]);
  expect((await bench(["clean", "--sandbox", "docker"], { cwd })).exitCode).toBe(0);
  isHeld = false;

  const summaries = [await first, second].map(({ stdout }) => JSON.parse(stdout));
  expect(summaries).toMatchObject([1, 0].map((score) => ({ score, counts: { scored: 2, error: 0 } })));
  expect(summaries.map(({ run }) => stored(run, "attempts").length)).toEqual([2, 2]);
  // A sandbox that had been taken from it would have made it ask again.
  expect(slow.requests).toHaveLength(6);
});

test("of processes that resume one run at the same moment, one finishes it and the rest are refused", async () => {
  let script = () => void starting.kill("SIGKILL");
  const server = await serve((body) => script(body));
  const { run, stored, cwd } = project(BACKENDS.at(-1));
  const starting = run([server]);
  await starting;

  let ended = 0;
  script = async (body) => {
    await eventually(() => expect(ended).toBe(2));
    return shellStep(body);
  };
  const rivals = [0, 1, 2].map(() => run([server], "--resume").finally(() => ended++));
  const [winner, ...losers] = (await Promise.all(rivals)).sort((a, b) => a.exitCode - b.exitCode);
  expect(winner).toMatchObject({ exitCode: 0 });
  expect(losers).toMatchObject(
    Array(2).fill({ exitCode: 2, stderr: expect.stringContaining("is in use by") }),
  );
  const { run: folder } = JSON.parse(winner.stdout);
  expect(stored(folder, "attempts").map(({ id }) => id)).toEqual(["t0", "t1"]);
  expect(readdirSync(join(cwd, folder)).filter((name) => name.startsWith("lock"))).toEqual([]);
});
