import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createPool } from "../../sandboxes/pool.ts";
import type { Sandbox } from "../../sandboxes/sandbox.ts";
import { BACKENDS, scratchFolder } from "../../test/rig/bench.ts";
import { tinyTask } from "../../test/rig/tiny-task.ts";
import { createGateTools, type GateTools } from "./gate-tools.ts";
import { type Gates, runGate } from "./gates.ts";
import { loadTask, type Task } from "./task.ts";

const SERVER = `
import { createServer } from "node:http";
const waiting = [];
const server = createServer(async (request, response) => {
  let body = "";
  for await (const chunk of request.setEncoding("utf8")) body += chunk;
  const { url, method, headers } = request;
  if (url === "/hang") return;
  if (url === "/drop") return request.socket.destroy();
  if (url === "/crash") throw new Error("out of cheese");
  if (url === "/text") return response.writeHead(418, { "X-Tea": "green" }).end("<p>not JSON</p>");
  if (url === "/endless") return setInterval(() => response.write("x".repeat(2 ** 18)), 1);
  if (url === "/meet") {
    if (waiting.push(() => response.end(body)) === 30) for (const answer of waiting) answer();
    return;
  }
  response.end(JSON.stringify({ url, method, headers, body, pid: process.pid }));
});
setTimeout(() => server.listen(process.env.PORT), Number(process.env.DELAY ?? 0));
`;

// The tools use only the Sandbox interface, which the contract suite tests on every back end.
describe("the gate tools", () => {
  const pool = createPool({ backend: BACKENDS.at(-1) });
  let task: Task;
  let sandbox: Sandbox;
  let tools: GateTools;
  const check = (gate: Gates[string]) => runGate("gate", gate, tools);
  const start = () => tools.start("node server.mjs");

  beforeAll(async () => {
    task = await loadTask(
      scratchFolder({
        "task.yaml": "toolchain: node",
        "prompt.md": "Serve.",
        "starter/server.mjs": SERVER,
        "reference/unused": "",
      }),
    );
    sandbox = await pool.start(task.toolchain, task.starter());
    tools = createGateTools(task, sandbox, async () => {});
  });
  afterAll(() => pool.close());

  test("a command gets its arguments, variables and input as they are, and its streams stay apart", async () => {
    const script = 'cat; printf %s "$1" "$WORD"; echo oops >&2; exit 3';
    const options = { input: "in é\n", env: { WORD: "'$HOME'" } };
    expect(await tools.run(["bash", "-c", script, "-", "$(id) *"], options)).toMatchObject({
      exitCode: 3,
      stdout: "in é\n$(id) *'$HOME'",
      stderr: "oops\n",
    });
  });

  test("a command that hangs fails the gate", async () => {
    expect((await check(({ run }) => run("sleep 60", { seconds: 0.2 }))).detail).toBe(
      "`sleep 60` was still running after 0.2 s",
    );
  });

  test("a server that drops the readiness request is up all the same", async () => {
    const app = await tools.start("node server.mjs", { path: "/drop", seconds: 20 });
    expect((await app.get("/text")).status).toBe(418);
  });

  test("a slow starter passes, and requests arrive as they were written", async () => {
    const app = await tools.start("node server.mjs", { env: { DELAY: 700 } });
    const json = { text: '@file "\\\n\0 é' };
    const posted = await app.post("/a b/[1-3]\n?q=é", { json, headers: { "X-Key": 'a "b" \\' } });
    expect(posted.json()).toMatchObject({
      method: "POST",
      url: "/a%20b/[1-3]%0A?q=%C3%A9",
      headers: { "content-type": "application/json", "x-key": 'a "b" \\' },
      body: JSON.stringify(json),
    });
    expect((await app.put("/", { form: { title: "a&b c" } })).json()).toMatchObject({
      method: "PUT",
      headers: { "content-type": "application/x-www-form-urlencoded" },
      body: "title=a%26b+c",
    });
    expect(await app.get("/text")).toMatchObject({ status: 418, headers: { "x-tea": "green" } });

    // The server answers none of these until all have come.
    const bodies = Array.from({ length: 30 }, (_, index) => String(index));
    const replies = await app.all(bodies.map((body) => ({ method: "POST", path: "/meet", body })));
    expect(replies.map(({ text }) => text)).toEqual(bodies);
  });

  test("a wrong, hung, endless or crashing reply fails the gate and says what was seen", async () => {
    const app = await start();
    const detailOf = async (gate: Gates[string]) => (await check(gate)).detail;
    expect(await detailOf(() => app.get("/text", { status: [200, 201] }))).toBe(
      "GET /text: expected status 200 or 201, saw 418",
    );
    expect(await detailOf(async () => (await app.get("/text")).json())).toBe(
      "GET /text: expected JSON, saw '<p>not JSON</p>'",
    );
    expect(await detailOf(() => app.get("/hang", { seconds: 0.2 }))).toBe(
      "GET /hang: expected a reply, saw no whole reply in 0.2 s",
    );
    expect(await detailOf(() => app.get("/endless"))).toContain("saw more than 2 MB");
    expect(await check(() => app.get("/crash"))).toMatchObject({
      detail: expect.stringContaining("GET /crash: expected a reply, saw none"),
      output: expect.stringContaining("out of cheese"),
    });
  });

  test("a server that exits fails at once with its log, and one that never listens fails in time", async () => {
    expect(await check(() => tools.start("echo no config >&2; exit 7", { seconds: 3600 }))).toMatchObject({
      detail: "expected the server to answer on $PORT, saw it exit with code 7",
      output: "no config\n",
    });
    expect((await check(() => tools.start("sleep 60", { seconds: 1 }))).detail).toContain(
      "no reply to HEAD / in 1 s",
    );
  });

  test("a restart is a new process, and a detached leftover cannot answer for a server", async () => {
    const app = await tools.start("trap '' TERM; setsid node server.mjs & sleep 60", { port: 8123 });
    const pid = async () => (await app.get("/")).json(tools.z.object({ pid: tools.z.int() })).pid;
    const first = await pid();
    await app.restart();
    expect(await pid()).not.toBe(first);
    expect((await check(() => tools.start("sleep 0.3", { port: 8123 }))).detail).toBe(
      "expected the server to answer on port 8123, saw it exit with code 0",
    );
  });

  test("a sandbox without curl skips the task", async () => {
    const bare = await pool.start(task.toolchain, new Map(), { env: { PATH: "/tmp/bin:/usr/bin:/bin" } });
    await bare.exec("mkdir /tmp/bin && printf 'exit 127' >/tmp/bin/curl && chmod +x /tmp/bin/curl");
    const bareTools = createGateTools(task, bare, async () => {});
    await expect(runGate("serve", ({ start }) => start("true"), bareTools)).rejects.toMatchObject({
      reason: "no_toolchain",
      message: expect.stringContaining("need curl"),
    });
  });

  test("a missing file, a pipe or other text is not a database", async () => {
    await tools.run("mkfifo /tmp/pipe; echo '{}' >/tmp/text");
    const details = [];
    for (const path of ["/tmp/none", "/tmp/pipe", "/tmp/text"])
      details.push((await check(({ sqlite }) => sqlite(path))).detail);
    expect(details).toEqual([
      "expected a SQLite database, saw a missing or empty file",
      "expected a SQLite database, saw a missing or empty file",
      "expected a SQLite database, saw another file: it has no SQLite header",
    ]);
  });
});

test("a failed gate tells a kill at the memory cap from an exit with the same code", async () => {
  const pool = createPool({ backend: "docker" });
  onTestFinished(() => pool.close());
  const task = await loadTask(`${scratchFolder(tinyTask("t"))}/t`);
  const limits = { ...task.sandbox.limits, memoryMb: 64 };
  const tools = createGateTools(
    task,
    await pool.start(task.toolchain, new Map(), { limits }),
    async () => {},
  );
  const detailOf = async (command: string) =>
    (await runGate("build", ({ build }) => build(command), tools)).detail;
  expect(await detailOf("exit 137")).toBe("does not build");
  expect(await detailOf("dd if=/dev/zero of=/dev/null bs=128M count=1 iflag=fullblock")).toBe(
    "does not build (a process was killed at the memory cap)",
  );
});
