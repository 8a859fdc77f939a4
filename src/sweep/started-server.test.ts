import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { sleeplessEnvironment } from "../../test/rig/model-sweeps.ts";
import { startScriptedServer } from "../../test/rig/scripted-server.ts";
import { freePort } from "../../test/rig/server-process.ts";
import { awaitOrphans } from "./orphans.ts";
import { isListening, startServer } from "./started-server.ts";

/** Answers its warm-ups, and then does as its second argument says. */
const SERVER = `
const [port, mode] = process.argv.slice(2);
if (mode === "stubborn") process.on("SIGTERM", () => {});
require("node:http").createServer(async (request, response) => {
  if (request.url === "/v1/models") return response.end('{"data": [{"id": "m"}]}');
  if (request.method === "GET") return response.writeHead(404).end();
  if ((await require("node:stream/consumers").text(request)).includes("Say OK."))
    return response.end('data: {"choices": [{"delta": {"content": "OK"}, "finish_reason": "stop"}]}\\n\\n');
  if (mode === "crashes") throw new Error("out of memory");
  require("node:fs").writeFileSync("asked", "");
}).listen(port, "127.0.0.1");
`;

async function setUp() {
  const port = await freePort();
  const [cwd, endpoint] = [scratchFolder({ "server.cjs": SERVER }), `http://127.0.0.1:${port}/v1`];
  const serve = `'${process.execPath}' ${cwd}/server.cjs ${port}`;
  const start = (command: string, seconds = 60) =>
    startServer({ endpoint }, { command, cwd }, { LAB_KEY: "sk-named" }, { seconds });
  function sweep(mode: string) {
    const directory = scratchFolder({
      "c.yaml": JSON.stringify({ contenders: [{ name: "m", endpoint, start: `${serve} ${mode}` }] }),
    });
    const { env, log } = sleeplessEnvironment();
    const running = bench(["sweep", "--contenders", "c.yaml", "--instruments", "router"], {
      cwd: directory,
      env,
    });
    onTestFinished(() => void running.kill("SIGKILL"));
    const isAsked = () =>
      expect.poll(() => readFileSync(join(directory, "asked")), { timeout: 100_000 }).toBeDefined();
    return { running, isAsked, awake: () => readFileSync(log, "utf8") };
  }
  return { endpoint, serve, start, sweep };
}

test("a server behind a shell and a redirection is waited for, and is gone once stopped", async () => {
  const { endpoint, serve, start } = await setUp();
  const server = await start(`sleep 0.3; ${serve} > log 2>&1; echo done`);
  expect([await isListening(endpoint), server.getExitMessage()]).toEqual([true, undefined]);
  await server.stop();
  expect(await isListening(endpoint)).toBe(false);
});

test("a command that dies gives its exit code and its last output, without the keys", async () => {
  const { start } = await setUp();
  await expect(start("echo --api-key sk-written $LAB_KEY >&2; exit 7")).rejects.toThrow(
    "Its start command ended with exit code 7. Its output ends:\n    --api-key [API_KEY] [API_KEY]",
  );
});

test("a command that is never ready, or that goes into the background, is ended", async () => {
  const { endpoint, serve, start } = await setUp();
  await expect(start("echo loading; sleep 600", 1)).rejects.toThrow(/Nothing was ready at .* 1 s after/);
  await expect(start(`(sleep 1; ${serve}) &`)).rejects.toThrow("It must run the server in the foreground");
  expect(await isListening(endpoint)).toBe(false);
});

test("a port that already answers is refused, and its server is left alone", async () => {
  const { endpoint, close } = await startScriptedServer(() => "");
  onTestFinished(close);
  await expect(startServer({ endpoint }, { command: "true", cwd: "." }, {}, { seconds: 5 })).rejects.toThrow(
    "Something already answers",
  );
  expect(await isListening(endpoint)).toBe(true);
});

test("a server that crashes is started once more, and its last output is shown", async () => {
  const { exitCode, stdout, stderr } = await (await setUp()).sweep("crashes").running;
  expect([exitCode, stderr.match(/^Loading m /gm)?.length]).toEqual([3, 2]);
  expect(stdout).toMatch(/Incomplete: m on router\. Its start command ended with exit code 1/);
});

test("Ctrl-C stops the server, and says how to go on", async () => {
  const { endpoint, sweep } = await setUp();
  const { running, isAsked } = sweep("waits");
  await isAsked();
  running.kill("SIGINT");
  const { exitCode, stderr } = await running;
  expect([exitCode, await isListening(endpoint)]).toEqual([130, false]);
  expect(stderr).toMatch(/Interrupted\. .* bench sweep --resume results\/\S+-sweep/);
});

test("when bench is killed, even a server that ignores SIGTERM ends, and the machine may sleep again", async () => {
  const { endpoint, sweep } = await setUp();
  const { running, isAsked, awake } = sweep("stubborn");
  await isAsked();
  expect(awake()).toBe("held\n");
  running.kill("SIGKILL");
  await running;
  await awaitOrphans(new AbortController().signal);
  expect(await isListening(endpoint)).toBe(false);
  expect(awake()).toBe("held\nreleased\n");
});
