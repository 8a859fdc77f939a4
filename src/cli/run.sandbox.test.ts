import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { findEngine } from "../../sandboxes/docker-engine.ts";
import { BACKENDS, bench, readJsonLines, scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { delta, sendEvents, sendJson, startScriptedServer, turnOf } from "../../test/rig/scripted-server.ts";
import { FIXED, solveTask, testOf, tinyTask, write } from "../../test/rig/tiny-task.ts";
import { BUILTIN_AGENT } from "../agent/version.ts";
import { call } from "../model/scripted.ts";
import { SANDBOX_TRIES } from "../run/lost-sandbox.ts";

const solve = (body) => solveTask(body);
const idOf = (body) => body.messages[1].content[0];
const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 100 });

/** Three tasks, a, b and c, and a server whose script can be changed between runs. */
async function setUp(script, sandbox = BACKENDS.at(-1)) {
  const cwd = scratchFolder({ ...tinyTask("a"), ...tinyTask("b"), ...tinyTask("c") });
  const rig = { cwd, script };
  const server = await startScriptedServer((body, response) => rig.script(body, response));
  onTestFinished(() => server.close());
  const options = ["--from", ".", "--endpoint", server.endpoint, "--sandbox", sandbox];
  return Object.assign(rig, {
    server,
    asked: () =>
      server.requests
        .filter((body) => turnOf(body) === 0)
        .map(idOf)
        .join(""),
    run: (args = [], env = {}) => bench(["agentic-fix", "run", ...options, ...args], { cwd, env }),
    runInProcess: (args) => benchInProcess(["agentic-fix", "run", ...options, ...args], cwd),
    folder: () => join(cwd, "results", readdirSync(join(cwd, "results"))[0]),
  });
}

const summaryOf = async (command) => {
  const { exitCode, stdout, stderr } = await command;
  expect(stdout, stderr).not.toBe("");
  return { exitCode, ...JSON.parse(stdout) };
};

async function containersOf(pid) {
  const all = await (await findEngine()).docker.listContainers({ all: true });
  return all.filter(({ Labels }) => Labels["bench.owner"]?.split("-")[1] === String(pid));
}

test("a run keeps passes, failures, limits and errors apart, stores them, and resumes only the error", async () => {
  const key = "sk-canary-5512";
  const rig = await setUp((body, response) => {
    if (idOf(body) === "a")
      return turnOf(body) === 0 ? call("run", { command: "env; printf '\\033]0;x\\a'" }) : solve(body);
    if (idOf(body) === "b") return sendEvents(response, [delta({ content: "\x1b[2JHm" }, "length")]);
    return sendJson(response, 500, { error: `broken, key ${key}` });
  });
  const first = await rig.run([], { API_KEY: key });
  expect(first.exitCode).toBe(3);
  expect(first.stdout).toMatch(
    /Score 50% on 2 items, 95% interval 9–91%, headroom 1\n2 scored, 1 error, 0 skipped/,
  );
  expect(first.stdout).toContain("1 item fell short at the token cap (--max-tokens 8000)");

  const folder = rig.folder();
  expect(readdirSync(folder).sort()).toEqual(["attempts.jsonl", "grades.jsonl", "run.json", "summary.json"]);
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect([first.stdout, first.stderr, ...stored].join()).not.toContain(key);
  expect(JSON.parse(readFileSync(join(folder, "run.json"), "utf8"))).toMatchObject({
    ...{
      format: 1,
      bench: { version: expect.any(String) },
      promptsHash: expect.any(String),
      agent: BUILTIN_AGENT,
      hardware: expect.stringContaining("RAM"),
    },
    toolchains: { go: { version: expect.stringContaining("go1.") } },
    sandbox: { caps: expect.arrayContaining(["time"]) },
  });
  const [opening, next] = rig.server.requests;
  expect(next.messages.slice(0, 2)).toEqual(opening.messages);

  const shown = await Promise.all(["a", "b"].map((id) => bench(["show", id], { cwd: rig.cwd })));
  expect(shown[0].stdout).toMatch(/→ run.*PATH=.*\+func Add.*test: passed.*a #0: pass/s);
  expect(shown[1].stdout).toMatch(/Hm.*wrong sum/s);
  expect(shown.map(({ stdout }) => stdout).join()).not.toContain("\x1b");

  rig.script = solve;
  const resumed = await summaryOf(bench(["agentic-fix", "run", "--resume", folder, "--json"]));
  expect(rig.asked()).toBe("abcccc");
  expect(resumed).toMatchObject({ exitCode: 0, counts: { scored: 3, error: 0, skipped: 0 }, headroom: 1 });
  expect(resumed.items.map(({ score, cause }) => [score, cause])).toEqual([
    [1, undefined],
    [0, "max_tokens"],
    [1, undefined],
  ]);
  expect(await summaryOf(bench(["agentic-fix", "report", "--json"], { cwd: rig.cwd }))).toEqual({
    ...resumed,
    run: expect.any(String),
  });
});

test("an endpoint that dies stops the run, with the rest untouched", async () => {
  const rig = await setUp(async (body) =>
    idOf(body) === "a" ? solve(body) : void (await rig.server.close()),
  );
  expect(await summaryOf(rig.run(["--json"]))).toMatchObject({
    exitCode: 3,
    score: 1,
    counts: { scored: 1, error: 1 },
    notRun: 1,
  });
});

test("repeats are fresh generations, and no more items", async () => {
  const rig = await setUp((body) => (body.seed === 42 ? solve(body) : call("finish")));
  const summary = await summaryOf(rig.run(["a", "--repeats", "2", "--concurrency", "2", "--json"]));
  expect(summary).toMatchObject({ exitCode: 0, score: 0.5, n: 1, headroom: 0.5, counts: { scored: 2 } });
});

test("resume refuses changed settings or items, and regrade takes new hidden tests with no model", async () => {
  const rig = await setUp(solve);
  await rig.runInProcess(["a"]);
  const refused = async (args) => {
    const { exitCode, stderr } = await rig.runInProcess(args);
    expect(exitCode).toBe(2);
    return stderr;
  };
  expect(await refused(["a", "--resume", "--max-tokens", "99"])).toContain(
    "--max-tokens was 8000 and is now 99",
  );
  expect((await rig.runInProcess(["a", "--resume", "--http-timeout", "1000"])).exitCode).toBe(0);
  expect(await refused(["a", "--resume"])).toContain("--http-timeout was 1000 and is now 900");
  expect(await refused(["a", "b", "--resume", rig.folder()])).toContain("items were added: b");
  writeFileSync(join(rig.cwd, "a/hidden/sum_test.go"), testOf("TestSum", "Add(2, 2) == 4 && Exact"));
  writeFileSync(join(rig.cwd, "a/reference/calc.go"), `${FIXED}const Exact = true\n`);
  expect(await refused(["a", "--resume"])).toContain("items have changed: a");

  await rig.server.close();
  expect(await summaryOf(benchInProcess(["regrade", rig.folder(), "--json"]))).toMatchObject({
    exitCode: 0,
    score: 0,
  });
  expect(readJsonLines(join(rig.folder(), "grades.jsonl")).map(({ outcome }) => outcome.score)).toEqual([
    1, 0,
  ]);
  const elsewhere = ["--sandbox", "kubernetes", "--registry", "no such"];
  const env = { KUBECONFIG: join(rig.cwd, "none") };
  expect((await benchInProcess(["regrade", rig.folder(), ...elsewhere], rig.cwd, env)).stderr).toContain(
    '"no such" is not a registry',
  );
  writeFileSync(join(rig.cwd, "a/prompt.md"), "Something else");
  expect(await benchInProcess(["regrade", rig.folder()])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("shown has changed"),
  });
});

describe.each(BACKENDS)("on %s", (sandbox) => {
  test.each(["SIGINT", "SIGKILL"])(
    "after %s nothing is left running, and resume asks nothing twice",
    async (signal) => {
      const marker = `sleep ${process.pid}${signal.length}${sandbox.length}`;
      const rig = await setUp((body) => {
        if (idOf(body) === "a") return solve(body);
        return turnOf(body) === 0 ? call("run", { command: `${marker} &` }) : undefined;
      }, sandbox);
      const isRunning = async () =>
        (await execa("ps", ["-A", "-o", "args"])).stdout.split("\n").includes(marker);
      const running = rig.run(["a", "b"]);
      // Two turns of a, and two of b, whose second is never answered.
      await eventually(() => expect(rig.server.requests).toHaveLength(4));
      if (process.platform === "linux") expect(await isRunning()).toBe(true);
      expect((await rig.run(["a", "b", "--resume"])).stderr).toContain(`in use by process ${running.pid}`);

      running.kill(signal);
      const { exitCode } = await running;
      await eventually(async () => expect(await isRunning()).toBe(false));
      if (signal === "SIGINT") expect([exitCode, await containersOf(running.pid)]).toEqual([130, []]);
      for (const file of ["attempts.jsonl", "grades.jsonl"])
        appendFileSync(join(rig.folder(), file), '{"attempt":"to');

      rig.script = solve;
      expect(await summaryOf(rig.run(["a", "b", "--resume", "--json"]))).toMatchObject({
        exitCode: 0,
        score: 1,
        counts: { scored: 2 },
      });
      expect(rig.asked()).toBe("abb");
      expect(readJsonLines(join(rig.folder(), "attempts.jsonl"))).toHaveLength(2);
      expect(await containersOf(running.pid)).toEqual([]);
    },
  );
});

async function removeContainersOf(pid) {
  const { docker } = await findEngine();
  for (const { Id } of await containersOf(pid))
    await docker
      .getContainer(Id)
      .remove({ force: true })
      .catch(() => {});
}

test("an episode whose container is removed each time is an error after a few tries", async () => {
  const rig = await setUp(() => removeContainersOf(running.pid).then(() => call("list_files")), "docker");
  const running = rig.run(["a", "--json"]);
  expect(await summaryOf(running)).toMatchObject({
    exitCode: 3,
    score: null,
    items: [{ status: "error", cause: "sandbox" }],
  });
  expect(rig.server.requests.map(turnOf)).toEqual(Array(SANDBOX_TRIES).fill(0));
});

test("an episode and a grading that each lose their container start over, and count once", async () => {
  const marker = `sleep 3.${process.pid}`;
  const rig = await setUp(async (body) => {
    if (rig.server.requests.length > 1) {
      const pause = `func init() { exec.Command("sh", "-c", "${marker}").Run() }`;
      return solveTask(body, write("slow.go", `package calc\n\nimport "os/exec"\n\n${pause}\n`));
    }
    await removeContainersOf(running.pid);
    return [...call("no_such_tool"), ...call("list_files")];
  }, "docker");
  const running = rig.run(["a", "--json"]);
  const { docker } = await findEngine();
  await eventually(async () => {
    const tops = (await containersOf(running.pid)).map(({ Id }) => docker.getContainer(Id).top());
    expect(JSON.stringify(await Promise.all(tops))).toContain(marker);
  });
  await removeContainersOf(running.pid);

  expect(await summaryOf(running)).toMatchObject({
    exitCode: 0,
    items: [{ status: "scored", score: 1, turns: 2, flags: [] }],
  });
  expect((await running).stderr.match(/a: trying again in a fresh sandbox/g)).toHaveLength(2);
  expect(rig.asked()).toBe("aa");
  for (const file of ["attempts.jsonl", "grades.jsonl"])
    expect(readJsonLines(join(rig.folder(), file))).toHaveLength(1);
});

test.runIf(process.getuid?.() === 0)(
  "on a full disk the finished attempt is kept, and the run stops and resumes",
  async () => {
    const rig = await setUp((body) => {
      if (idOf(body) === "b") {
        expect(() => writeFileSync(filler, Buffer.alloc(9 * 2 ** 20))).toThrow("ENOSPC");
      }
      return solveTask(body, call("finish", { summary: "x".repeat(20_000) }));
    });
    const results = join(rig.cwd, "results");
    const filler = join(results, "zz-filler");
    mkdirSync(results);
    await execa("mount", ["-t", "tmpfs", "-o", "size=8m", "tmpfs", results]);
    onTestFinished(() => execa("umount", [results]));

    expect(await rig.run()).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining("Free some disk space"),
    });
    expect(existsSync(filler)).toBe(true);
    writeFileSync(filler, "");
    expect(await summaryOf(rig.run(["--resume", "--json"]))).toMatchObject({
      exitCode: 0,
      counts: { scored: 3 },
    });
    expect(rig.asked()).toBe("abc");
  },
);
