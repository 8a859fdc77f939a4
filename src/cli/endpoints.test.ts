import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { readJsonLines, scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { delta, sendEvents, sendJson, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { ENDPOINT_TRIES } from "../run/share-out.ts";
import { readConfig } from "./config.ts";

const ITEMS = 12;
const answer = () => "I cannot help with that.";
const promptOf = (body) => body.messages.at(-1).content;
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/** What llama-server tells of itself. */
function llama({ path = "/a/m-Q4_K_M.gguf", window = 8192, build = "b1", template = "T", ...params } = {}) {
  const settings = { n_ctx: window, params: { top_k: 40, temperature: 0.8, ...params } };
  const props = { model_path: path, build_info: build, chat_template: template };
  return { models: [path], routes: { "/props": { ...props, default_generation_settings: settings } } };
}

async function serve(script = answer, options = llama()) {
  const server = await startScriptedServer(script, options);
  onTestFinished(server.close);
  return { ...server, port: Number(new URL(server.endpoint).port) };
}

function project() {
  const corpus = Array.from({ length: ITEMS }, (_, index) => {
    const id = `q${index}`;
    return JSON.stringify({ id, bucket: "none", difficulty: "easy", prompt: id, expected: { tool: null } });
  });
  const cwd = scratchFolder({ "items.jsonl": corpus.join("\n") });
  const folder = () => join(cwd, "results", readdirSync(join(cwd, "results"))[0]);
  async function command(words, servers, env = {}) {
    const endpoints = servers.flatMap(({ endpoint }) => ["--endpoint", endpoint]);
    const result = await benchInProcess([...words, ...endpoints], cwd, env);
    return { ...result, ...(words.includes("--json") && result.stdout && JSON.parse(result.stdout)) };
  }
  return {
    command,
    folder,
    run: (servers, args = [], env = {}) =>
      command(["intent-router", "run", "--from", "items.jsonl", "--json", ...args], servers, env),
    header: () => JSON.parse(readFileSync(join(folder(), "run.json"), "utf8")),
    attempts: () => readJsonLines(join(folder(), "attempts.jsonl")),
  };
}

const WHOLE = { exitCode: 0, score: 1, counts: { scored: ITEMS, error: 0 }, notRun: 0 };

test.each([
  [{ endpoint: ["a:1", "b:2"] }, "c:3"],
  [{ endpoint: "a:1,b:2" }, ""],
  [{}, "a:1, b:2,"],
  [{}, "a:1 b:2"],
])("%j with ENDPOINT=%s names two endpoints", (argv, ENDPOINT) => {
  const { given } = readConfig(argv, { ENDPOINT }, join(scratchFolder(), ".env"));
  expect(given).toEqual({ endpoint: "a:1", endpoints: ["a:1", "b:2"] });
});

test("each endpoint gets --concurrency requests at a time, and its own speed", async () => {
  const [held, most] = [
    [0, 0],
    [0, 0],
  ];
  const timed = (index, predicted_ms) => async (_, response) => {
    most[index] = Math.max(most[index], ++held[index]);
    await eventually(() => expect(Math.min(...most)).toBeGreaterThanOrEqual(2));
    await sleep(10);
    held[index]--;
    const usage = { prompt_tokens: 900, completion_tokens: 11 };
    const timings = { predicted_n: 11, predicted_ms };
    return sendEvents(response, [delta({ content: answer() }, "stop"), { choices: [], usage, timings }]);
  };
  const servers = [
    await serve(timed(0, 100)),
    await serve(timed(1, 1000), llama({ path: "/b/m-Q4_K_M.gguf" })),
  ];
  const { run, command, header } = project();
  const result = await run(servers, ["--concurrency", "2"]);

  expect(result).toMatchObject(WHOLE);
  expect(most).toEqual([2, 2]);
  expect(result.endpoints).toMatchObject(
    servers.map(({ endpoint, requests }, index) => ({
      endpoint,
      attempts: requests.length,
      metrics: { tokensPerSecond: [110, 11][index] },
    })),
  );
  const endpoints = servers.map(({ endpoint }) => endpoint);
  expect(header().settings).toMatchObject({ endpoint: endpoints[0], endpoints });
  expect((await command(["intent-router", "report"], [])).stdout).toMatch(
    new RegExp(`${endpoints[0]} +\\d+ +0 +110 .*\n${endpoints[1]} +\\d+ +0 +11 `),
  );
});

test.each([
  [llama({ path: "/a/m-Q8_0.gguf" }), /the model's weights is .*Q8_0.*, not .*Q4_K_M/],
  [llama({ window: 16384 }), /the context window is 16384, not 8192/],
  [llama({ build: "b2" }), /the server is "llama-server b2", not "llama-server b1"/],
  [llama({ template: "U" }), /the server's chat template is/],
  [llama({ top_k: 20 }), /the server's top_k is 20, not 40/],
  [{ models: ["other"] }, /the model is "other"/],
])("an endpoint that would give other results is refused (%#)", async (options, reason) => {
  const servers = [await serve(), await serve(answer, options)];
  const { exitCode, stderr } = await project().run(servers);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(reason)]);
  expect(stderr).toContain(`${servers[1].endpoint} cannot share a run with ${servers[0].endpoint}`);
  expect(servers.flatMap(({ requests }) => requests)).toEqual([]);
});

test("a default that every request overrides may differ", async () => {
  expect(await project().run([await serve(), await serve(answer, llama({ temperature: 1 }))])).toMatchObject(
    WHOLE,
  );
});

test.each([
  ["http://127.0.0.1:PORT/v1", "is named twice"],
  ["127.0.0.1:PORT/v1/chat/completions", "is named twice"],
  ["LOCALHOST:PORT", "are the same server"],
])("the same server again as %s is refused", async (name, reason) => {
  const server = await serve();
  const result = await project().run([server, { endpoint: name.replace("PORT", server.port) }]);
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(reason) });
});

test("an endpoint that fails every reply is set aside, though it still lists its model", async () => {
  const options = llama();
  const broken = await serve((_, response) => {
    options.routes["/v1/chat/completions"] = (_, later) => sendJson(later, 500, { error: "CUDA error" });
    return sendJson(response, 500, { error: "CUDA error" });
  }, options);
  const { run, attempts } = project();
  const result = await run([broken, await serve()]);
  expect(result).toMatchObject({ ...WHOLE, endpoints: [{ attempts: 0 }, { attempts: ITEMS }] });
  expect(attempts()).toHaveLength(ITEMS);
});

test("an item that fails everywhere is one error after a few tries, and the endpoints stay in use", async () => {
  const script = (body, response) =>
    promptOf(body) === "q0" ? sendJson(response, 400, { error: "no" }) : answer();
  const servers = [await serve(script), await serve(script)];
  const { run, attempts } = project();
  expect(await run(servers)).toMatchObject({ exitCode: 3, counts: { scored: ITEMS - 1, error: 1 } });
  const tries = servers.map(({ requests }) => requests.filter((body) => promptOf(body) === "q0").length);
  expect(tries.sort()).toEqual([1, ENDPOINT_TRIES - 1]);
  expect(attempts()).toHaveLength(ITEMS);
});

test("an item that two endpoints fail waits for the third, though that is busy", async () => {
  const script = (body, response) =>
    promptOf(body) === "q0" ? sendJson(response, 400, { error: "no" }) : answer();
  const flawed = [await serve(script), await serve(script)];
  const sound = await serve(async () => {
    // Until they have done all else, and failed q0 once each.
    await eventually(() =>
      expect(flawed.flatMap(({ requests }) => requests).length).toBeGreaterThanOrEqual(ITEMS),
    );
    return answer();
  });
  expect(await project().run([...flawed, sound])).toMatchObject(WHOLE);
});

test("an endpoint that comes back is used again, but only with the same model", async () => {
  const dying = await serve(() => void dying.close());
  let [impostor, revived] = [];
  const steady = await serve(async () => {
    if (steady.requests.length > 1) return answer();
    await eventually(() => expect(process.stderr.write.mock.calls.join()).toContain("Going on without"));
    impostor = await serve(answer, { ...llama({ window: 4096 }), port: dying.port });
    await eventually(() =>
      expect(process.stderr.write.mock.calls.join()).toContain("window is 4096, not 8192"),
    );
    await impostor.close();
    revived = await serve(answer, { ...llama(), port: dying.port });
    await eventually(() => expect(revived.requests).toHaveLength(ITEMS - 2));
    return answer();
  });
  const result = await project().run([dying, steady]);
  expect(result).toMatchObject({ ...WHOLE, endpoints: [{ attempts: ITEMS - 2 }, { attempts: 2 }] });
  expect(result.stderr).toContain(`${dying.endpoint} is back`);
  expect(impostor.requests).toEqual([]);
});

async function serveTwoReplies(options?) {
  const server = await serve(() => (server.requests.length > 2 ? void server.close() : answer()), options);
  return server;
}

test("with no endpoint left the run stops, and resumes on another set that serves the same weights", async () => {
  const { run, command, folder, attempts } = project();
  const stopped = await run([await serveTwoReplies(), await serveTwoReplies()]);
  expect(stopped).toMatchObject({ exitCode: 3, counts: { scored: 4, error: 0 }, notRun: ITEMS - 4 });
  expect(stopped.stderr).toContain("No endpoint is left");

  const resume = (servers) => command(["intent-router", "run", "--resume", folder(), "--json"], servers);
  expect((await resume([])).stderr).toContain("Nothing answers at");
  expect((await resume([await serve(answer, llama({ window: 4096 }))])).stderr).toContain("window was 8192");
  const shares = [2, 2, ITEMS - 4].map((count) => ({ attempts: count }));
  expect(await resume([await serve()])).toMatchObject({ ...WHOLE, endpoints: shares });
  expect(attempts()).toHaveLength(ITEMS);
});

test("a run whose first endpoint is gone for good ends as its message says, though the model's folder differs", async () => {
  const { run, command, folder } = project();
  const [gone, other] = [await serveTwoReplies(), await serveTwoReplies(llama({ path: "/b/m-Q4_K_M.gguf" }))];
  expect((await run([gone, other])).stderr).toContain("/a/m-Q4_K_M.gguf and /b/m-Q4_K_M.gguf for copies");
  await serve(answer, { ...llama({ path: "/b/m-Q4_K_M.gguf" }), port: other.port });

  const resume = ["intent-router", "run", "--resume", folder(), "--json"];
  const { exitCode, stderr } = await command(resume, []);
  const advice = `To go on without ${gone.endpoint}, name only the rest: --endpoint ${other.endpoint}`;
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(advice)]);
  expect(await command(resume, [other])).toMatchObject(WHOLE);
});

test("servers that do not identify their weights resume only if one of them is still there", async () => {
  const [a, b, c] = [await serve(answer, {}), await serve(answer, {}), await serve(answer, {})];
  const { run } = project();
  expect((await run([a, b])).stderr).toContain("by its name only");
  expect(await run([c, b], ["--resume"])).toMatchObject(WHOLE);
  expect((await run([c], ["--resume"])).stderr).toContain(
    `--endpoint was "${a.endpoint}, ${b.endpoint}" and is now "${c.endpoint}"`,
  );
});

test("an instrument that measures time keeps to the first endpoint", async () => {
  const servers = [await serve(), await serve()];
  const { command, header } = project();
  const { stderr } = await command(["no-think", "run", "--limit", "2"], servers);
  expect(stderr).toContain("on the first endpoint alone");
  expect(servers.map(({ requests }) => requests.length > 0)).toEqual([true, false]);
  expect(header().settings.endpoints).toBeUndefined();
});

test("doctor names an endpoint that could not share a run", async () => {
  const servers = [await serve(), await serve(answer, llama({ window: 4096 }))];
  expect((await project().command(["doctor"], servers)).stderr).toContain("window is 4096, not 8192");
});
