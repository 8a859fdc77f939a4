import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, type TestContext, test, vi } from "vitest";
import { bench, readJsonLines, scratchFolder } from "../../test/rig/bench.ts";
import { createNamespace } from "../../test/rig/kube-namespace.ts";
import { startRegistry } from "../../test/rig/kube-registry.ts";
import { startScriptedServer, turnOf } from "../../test/rig/scripted-server.ts";
import { solveTask, tinyTask, write } from "../../test/rig/tiny-task.ts";
import { call } from "../model/scripted.ts";

const ON_CLUSTER = ["--sandbox", "kubernetes"];
const waitUntil = (check) => vi.waitFor(check, { timeout: 350_000, interval: 500 });

async function serve(context: TestContext, script) {
  const server = await startScriptedServer(script);
  context.onTestFinished(() => server.close());
  return server;
}

async function summaryOf(command) {
  const { stdout, stderr, exitCode } = await command;
  expect(stdout, stderr).not.toBe("");
  return { ...JSON.parse(stdout), stderr, exitCode };
}

test.concurrent.each([
  ["agentic-fix", "ledger-rounding", "control:silent", 0],
  ["agentic-multitask", "go_htmx", "control:reference", 1],
])("%s %s by %s gets the same grade as on Docker", async (instrument, id, model, score) => {
  // Room for one sandbox beside the listener, so that a grading which held two would never end.
  const { env, kubectl } = await createNamespace();
  await kubectl("create quota one --hard pods=2");
  const gradeOn = async (sandbox) => {
    const { items } = await summaryOf(
      bench([instrument, "run", id, "--model", model, "--sandbox", sandbox, "--json"], { env }),
    );
    return items.map(({ status, score, cause, flags, checks }) => ({
      ...{ status, score, cause, flags },
      checks: checks.map(({ name, passed }) => [name, passed]),
    }));
  };
  const grades = await gradeOn("kubernetes");
  expect(grades).toMatchObject([{ status: "scored", score }]);
  expect(grades).toEqual(await gradeOn("docker"));
});

test.concurrent("pods deleted in an episode and in grading, under a tight quota, lose no item and count none twice", async (context) => {
  const { env, kubectl, pods } = await createNamespace();
  await kubectl("create quota tight --hard pods=3");
  // Holds the grading of a marked patch open until the test has deleted its pod.
  const gates = `import { existsSync } from "node:fs";
    const hold = (tools) => existsSync("deleted") || tools.run("[[ ! -e mark ]] || sleep 399", { seconds: 400 });
    export default { hold, test: (tools) => tools.test() };`;
  const cwd = scratchFolder(
    Object.assign({}, ...[..."abc"].map((id) => tinyTask(id, { "gates.ts": gates }))),
  );
  let hasDeleted = false;
  const { endpoint } = await serve(context, async (body) => {
    if (turnOf(body) === 0) return call("run", { command: "true" });
    if (!hasDeleted) {
      hasDeleted = true;
      await kubectl("delete pods -l bench.role");
    }
    return solveTask(body, write("mark", ""));
  });
  const options = ["--from", ".", "--endpoint", endpoint, "--concurrency", "2", "--json"];
  const running = summaryOf(bench(["agentic-fix", "run", ...options, ...ON_CLUSTER], { cwd, env }));

  // As many gradings as episodes run at once, however few cores this machine has.
  await waitUntil(async () => expect((await execa("pgrep", ["-cfx", "sleep 399"])).stdout).toBe("2"));
  writeFileSync(join(cwd, "deleted"), "");
  await kubectl("delete pods -l bench.role=sandbox");

  const { items, counts, exitCode, stderr, run } = await running;
  expect([exitCode, counts], stderr).toEqual([0, { scored: 3, error: 0, skipped: 0 }]);
  expect(items.map(({ id, score }) => `${id}${score}`)).toEqual(["a1", "b1", "c1"]);
  for (const file of ["attempts.jsonl", "grades.jsonl"])
    expect(
      readJsonLines(join(cwd, run, file))
        .map(({ id }) => id)
        .sort(),
    ).toEqual(["a", "b", "c"]);
  expect(stderr).toMatch(/trying again in a fresh sandbox.*Its pod was deleted/);
  expect(await pods()).toEqual([]);
});

test.concurrent("an item whose pod is deleted every time is an error, never a 0", async (context) => {
  const { env, kubectl } = await createNamespace();
  const { endpoint } = await serve(context, async () => {
    await kubectl("delete pods -l bench.role=sandbox");
    return call("run", { command: "sleep 60" });
  });
  const args = ["agentic-fix", "run", "--from", ".", "--endpoint", endpoint, "--json", ...ON_CLUSTER];
  const { exitCode, score, items } = await summaryOf(bench(args, { cwd: scratchFolder(tinyTask("a")), env }));
  expect([exitCode, score, items]).toMatchObject([3, null, [{ status: "error", cause: "sandbox" }]]);
});

test.concurrent("a cluster that ignores the policy is refused before the model is asked", async (context) => {
  const { env, pods } = await createNamespace("open");
  const server = await serve(context, (body) => solveTask(body));
  const args = ["agentic-fix", "run", "ledger-rounding", "--endpoint", server.endpoint, ...ON_CLUSTER];
  const { exitCode, stderr } = await bench(args, { env });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("does not enforce NetworkPolicy")]);
  expect([server.requests, await pods()]).toEqual([[], []]);
});

test.concurrent("a missing permission or image is named, with the next step", async () => {
  const { env, kubectl } = await createNamespace();
  const missing = await bench(["setup", "rust", ...ON_CLUSTER], { env });
  expect([missing.exitCode, missing.stderr]).toEqual([
    2,
    expect.stringMatching(/image bench-rust-toolchain:\w{16} .*Run: bench setup rust --push REGISTRY/),
  ]);
  await kubectl('patch role bench --type json -p [{"op":"remove","path":"/rules/1"}]');
  const forbidden = await bench(["clean", ...ON_CLUSTER], { env });
  expect([forbidden.exitCode, forbidden.stderr]).toEqual([
    2,
    expect.stringMatching(/you may not get pods\/exec, create pods\/exec\. .*role\.yaml/),
  ]);
});

test.concurrent("doctor starts the images that the cluster has, and vouches for its isolation", async (context) => {
  const { endpoint } = await serve(context, () => "OK");
  const { checks } = await summaryOf(bench(["doctor", "--endpoint", endpoint, "--json", ...ON_CLUSTER]));
  expect(Object.fromEntries(checks.map(({ name, status }) => [name, status]))).toMatchObject({
    sandbox: "ok",
    "go toolchain": "ok",
    "rust toolchain": "note",
    isolation: "ok",
  });
});

test.concurrent("clean spares a live run, and a killed one's pods end by themselves and are removed unless they are another's", async (context) => {
  const { env, pods, kubectl } = await createNamespace();
  const server = await serve(context, () => new Promise(() => {}));
  const args = ["agentic-fix", "run", "--from", ".", "--endpoint", server.endpoint, ...ON_CLUSTER];
  const running = bench(args, { cwd: scratchFolder(tinyTask("a")), env });
  context.onTestFinished(() => void running.kill("SIGKILL"));
  const clean = async () => (await bench(["clean", ...ON_CLUSTER], { env })).stdout;
  await waitUntil(() => expect(server.requests).toHaveLength(1));
  expect(await clean()).toContain("kubernetes: removed 0 leftovers");

  running.kill("SIGKILL");
  await waitUntil(async () =>
    expect((await pods()).map(({ status }) => status.phase)).toEqual(["Succeeded", "Succeeded"]),
  );
  await kubectl("label pods -l bench.role=listener --overwrite bench.machine=another");
  expect(await clean()).toContain("kubernetes: removed 1 leftover");
  expect((await pods()).map(({ metadata }) => metadata.labels["bench.machine"])).toEqual(["another"]);
});

test.concurrent("setup --push uses Docker's login, and the cluster pulls the image by its content hash", async (context) => {
  const { address, login, stop } = await startRegistry();
  context.onTestFinished(stop);
  const { env, kubectl } = await createNamespace();
  const cwd = scratchFolder({
    "pushed/Dockerfile": "FROM debian:trixie-slim\n",
    "pushed/toolchain.ts": `export default { version: "echo one", build: "true", test: "true",
      parseReport: "junit", testFiles: [], addCanaries: () => [] };`,
  });
  const DOCKER_CONFIG = scratchFolder();
  const setup = async (...args) => {
    const { stdout, stderr, exitCode } = await bench(["setup", "./pushed", ...args], {
      cwd,
      env: { ...env, DOCKER_CONFIG },
    });
    return `${exitCode}: ${stdout}${stderr}`;
  };
  const push = () => setup("--push", `https://${address}/lab/`);
  const pull = () => setup("--registry", `${address}/lab`, ...ON_CLUSTER);

  expect(await push()).toMatch(new RegExp(`^2: .*Run: docker login ${address}$`, "s"));
  await login(DOCKER_CONFIG);
  expect(await push()).toMatch(
    new RegExp(`^0: .*is pushed: ${address}/lab/bench-pushed-toolchain:\\w{16}\n`, "s"),
  );

  expect(await pull()).toMatch(/^2: The cluster cannot get the image .*image pull secret/);
  await kubectl(`create secret docker-registry registry --from-file ${DOCKER_CONFIG}/config.json`);
  await kubectl('patch serviceaccount default -p {"imagePullSecrets":[{"name":"registry"}]}');
  expect(await pull()).toBe("0: pushed is ready in kubernetes: one");

  writeFileSync(join(cwd, "pushed/Dockerfile"), "FROM debian:trixie-slim\nENV EDITED=1\n");
  expect(await pull()).toMatch(/^2: The cluster cannot get the image .*not found.*--push/);
});
