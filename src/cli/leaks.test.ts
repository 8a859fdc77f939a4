import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import glob from "fast-glob";
import { describe, expect, onTestFinished, test } from "vitest";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { startRecordingServer } from "../../test/rig/recording-server.ts";
import { replyOf, storeRun } from "../../test/rig/stored-run.ts";
import { packageRoot } from "../base/paths.ts";
import { LOCAL_PORTS } from "../model/choose.ts";

const [PATH_KEY, BODY_KEY] = ["canary7f3a9c1d5e", "canary-in-the-body"];
const EXTRA_BODY = JSON.stringify({ auth: { apiKey: BODY_KEY }, top_k: 20 });
const REPORT_FLAGS = ["--html", "r.html", "--markdown", "r.md", "--csv", "r.csv"];

/** Every file that bench wrote, with the page's compressed transcripts unpacked. */
function readOutputFiles(cwd: string, patterns = ["results/**", "r.*"]): string {
  const contents = glob
    .sync(patterns, { cwd, absolute: true })
    .map((file) => readFileSync(file, "utf8"))
    .join("\n");
  return contents.replace(/(?<=application\/gzip"[^>]*>)[^<]+/g, (pack) =>
    gunzipSync(Buffer.from(pack, "base64")).toString(),
  );
}

/** Each command is a new process, which knows only the keys that it is given. */
async function setUp(files = {}) {
  const server = await startRecordingServer();
  const cwd = scratchFolder(files);
  const outputs: string[] = [];
  async function runBench(args: string[], exitCode = 0, env = {}) {
    const result = await bench(args, { cwd, env });
    outputs.push(result.stdout, result.stderr);
    expect(result.exitCode, result.stderr).toBe(exitCode);
    return result;
  }
  function expectNoLeak() {
    expect(outputs.join() + readOutputFiles(cwd)).not.toContain("canary");
    expect(JSON.stringify(server.requests.map(({ url, body }) => [url, body?.auth]))).not.toContain(
      "API_KEY",
    );
  }
  const listRuns = () => readdirSync(join(cwd, "results")).sort();
  return { server, cwd, runBench, expectNoLeak, listRuns, endpoint: `${server.origin}/${PATH_KEY}/v1` };
}

describe("keys in settings", () => {
  test("are sent, but not stored or printed, through run, resume, regrade, compare and report", async () => {
    const { server, runBench, expectNoLeak, listRuns, endpoint } = await setUp();
    const keyFlags = ["--endpoint", endpoint, "--extra-body", EXTRA_BODY];
    const run = ["router", "run", "--limit", "2", "--model", "a"];
    server.isFailing = true;
    await runBench([...run, ...keyFlags], 3);
    server.isFailing = false;
    const [first] = listRuns();

    const requestCount = server.requests.length;
    const { stderr } = await runBench(["router", "run", "--resume", first], 2);
    expect(stderr).toMatch(/--endpoint is .*Give it again.*\n--extra-body is .*Give it again/);
    expect(server.requests).toHaveLength(requestCount);
    await runBench(["router", "run", "--resume", first, "--json", ...keyFlags]);
    expect(server.requests.findLast(({ body }) => body)).toMatchObject({
      url: `/${PATH_KEY}/v1/chat/completions`,
      body: { auth: { apiKey: BODY_KEY }, top_k: 20 },
    });
    await runBench(["regrade", first]);

    await runBench([...run, "--endpoint", endpoint, "--extra-body", EXTRA_BODY.replace("body", "rotated")]);
    expect((await runBench(["compare", ...listRuns(), "--json"])).stdout).not.toContain("extraBody");
    await runBench(["report", ...REPORT_FLAGS]);
    expectNoLeak();
  });

  test("are asked for again by sweep --resume and --backfill", async () => {
    const { server, runBench, expectNoLeak, endpoint } = await setUp();
    const keyFlags = ["--endpoint", endpoint, "--extra-body", EXTRA_BODY];
    server.isFailing = true;
    await runBench(["sweep", "--models", "a", "--instruments", "router", "--limit", "1", ...keyFlags], 3);
    server.isFailing = false;
    expect((await runBench(["sweep", "--resume"], 2)).stderr).toContain("Give it again");
    await runBench(["sweep", "--resume", ...keyFlags]);

    await runBench([
      "intent-router",
      "run",
      "--limit",
      "1",
      "--model",
      "b",
      "--endpoint",
      `${server.origin}/v1`,
    ]);
    const backfill = ["sweep", "--backfill", "--models", "a"];
    expect((await runBench(backfill, 2)).stderr).toContain("Give it again");
    await runBench([...backfill, ...keyFlags]);
    expect(server.requests.findLast(({ body }) => body)?.body).toMatchObject({ auth: { apiKey: BODY_KEY } });
    expect((await runBench(backfill)).stderr).toContain("nothing to backfill");
    expectNoLeak();
  });

  test("in a judge's endpoint are asked for again by regrade", async () => {
    const { server, runBench, expectNoLeak, listRuns, endpoint } = await setUp();
    // The judge's echo holds no score, so grading ends in an error that quotes it.
    const judgeFlags = ["--judge-model", "b", "--judge-endpoint", endpoint];
    await runBench(
      ["battery", "run", "--limit", "1", "--model", "a", "--endpoint", `${server.origin}/v1`, ...judgeFlags],
      3,
    );
    expect((await runBench(["regrade", listRuns()[0]], 2)).stderr).toMatch(
      /--judge-endpoint is .*Give it again/,
    );
    await runBench(["regrade", listRuns()[0], ...judgeFlags], 3);
    expectNoLeak();
  });

  test("are not quoted from malformed input", async () => {
    const { runBench, expectNoLeak, server } = await setUp({
      "broken.yaml": "contenders:\n  - start: serve --api-key canary: x\n",
    });
    await runBench(["router", "run", "--extra-body", "{api_key: canary}"], 2);
    await runBench(["router", "run", "--endpoint", `ftp://127.0.0.1:${server.port}/${PATH_KEY}`], 2);
    await runBench(["sweep", "--contenders", "broken.yaml"], 2);
    expectNoLeak();
  });

  test("that an earlier release stored are not printed, and regrade removes them", async () => {
    const { cwd, runBench, expectNoLeak, listRuns, endpoint } = await setUp();
    await runBench([
      "router",
      "run",
      "--limit",
      "1",
      "--model",
      "a",
      "--endpoint",
      endpoint,
      "--extra-body",
      EXTRA_BODY,
    ]);
    for (const file of glob.sync("results/*/*", { cwd, absolute: true })) {
      const stored = readFileSync(file, "utf8").replaceAll("/[API_KEY]", `/${PATH_KEY}`);
      writeFileSync(file, stored.replaceAll("[API_KEY]", BODY_KEY));
    }
    expect(readOutputFiles(cwd)).toContain(BODY_KEY);
    const { items } = JSON.parse(
      (await runBench(["report", ...listRuns(), "--json", ...REPORT_FLAGS])).stdout,
    );
    expect((await runBench(["show", items[0].id])).stdout).toContain('"apiKey":"[API_KEY]"');
    await runBench(["report"]);
    const regraded = JSON.parse((await runBench(["regrade", ...listRuns(), "--json"])).stdout);
    expect(regraded.items).toEqual(items);
    expectNoLeak();
  });
});

test("no key goes to an endpoint that was found by probing ports", async () => {
  const server = await startRecordingServer();
  const defaultPorts = LOCAL_PORTS.splice(0, Infinity, server.port);
  onTestFinished(() => void LOCAL_PORTS.splice(0, Infinity, ...defaultPorts));
  const cwd = scratchFolder({ "c.yaml": "contenders: [{ model: b, api_key_env: LAB_KEY }]" });
  const env = {
    API_KEY: "canary-main",
    JUDGE_API_KEY: "canary-judge",
    LAB_KEY: "canary-lab",
    SANDBOX: "docker",
    DOCKER_HOST: `unix://${cwd}/none.sock`,
  };
  async function expectNoKeySent(args: string[]) {
    server.requests.length = 0;
    const { stderr } = await benchInProcess(args, cwd, env);
    expect(server.requests.length, stderr).toBeGreaterThan(0);
    expect(JSON.stringify(server.requests)).not.toContain("canary");
    expect(stderr).toContain("found by probing ports");
  }
  const battery = ["--limit", "1", "--judge-model", "b"];
  await expectNoKeySent(["battery", "run", "--model", "a", ...battery]);
  const [run] = readdirSync(join(cwd, "results"));
  await expectNoKeySent(["battery", "run", "--resume", run]);
  await expectNoKeySent(["sweep", "--contenders", "c.yaml", "--instruments", "battery,router", ...battery]);
  await expectNoKeySent(["doctor", "--model", "a"]);
  await expectNoKeySent(["--model", "a"]);
  await expectNoKeySent(["router", "run", "--model", "a", "--extra-body", EXTRA_BODY]);
  await benchInProcess(["regrade", run], cwd, env);
  expect(JSON.stringify(server.requests)).not.toContain("canary");

  await benchInProcess(["battery", "run", "--resume", run, "--endpoint", `${server.origin}/v1`], cwd, env);
  expect(server.requests.map(({ authorization }) => authorization)).toContain("Bearer canary-main");
});

test("clean keeps a run in the package's work directory", async () => {
  const directory = join(packageRoot, "work", `clean-test-${process.pid}`);
  onTestFinished(() => rmSync(directory, { recursive: true }));
  mkdirSync(directory);
  const run = storeRun(directory, "a", [1]);
  const env = { DOCKER_HOST: `unix://${directory}/none.sock` };
  expect(await bench(["clean", "--sandbox", "docker"], { env })).toMatchObject({ exitCode: 0 });
  expect(existsSync(join(run, "run.json"))).toBe(true);
});

test.each([
  ["--from", { settings: { from: "/home/me/tasks" } }, false],
  ["a file option", { options: { tools: "/home/me/tools.json" } }, false],
  [
    "regrade --from",
    { regrades: [{ at: "", bench: { version: "0" }, toolchains: {}, from: "/home/me/tasks" }] },
    false,
  ],
  ["the bundled tasks", {}, true],
  ["the bundled mutants", { settings: { from: "mutants" } }, true],
])(
  "a report of a run on %s holds its content only if that is bundled, or on request",
  async (_, plan, isBundled) => {
    const cwd = scratchFolder();
    const checks = [{ name: "test", passed: false, detail: "CONTENT-check", output: "CONTENT-output" }];
    const transcript = [{ role: "user", content: "CONTENT-prompt" }, replyOf({ content: "CONTENT-reply" })];
    const results = [
      { score: 0, cause: "gate:test", detail: "CONTENT-detail", checks },
      { status: "error", cause: "task", detail: "CONTENT-error" },
    ];
    storeRun(join(cwd, "results"), "a", results, { ...plan, attemptOf: () => ({ transcript }) });
    const countContent = (patterns: string[]) =>
      new Set(readOutputFiles(cwd, patterns).match(/CONTENT-\w+/g)).size;

    await benchInProcess(["report", ...REPORT_FLAGS], cwd);
    expect(countContent(["r.html"])).toBe(isBundled ? 6 : 0);
    await benchInProcess(["report", ...REPORT_FLAGS, "--include-transcripts"], cwd);
    expect([countContent(["r.html"]), countContent(["r.md", "r.csv"])]).toEqual([6, 0]);
  },
);
