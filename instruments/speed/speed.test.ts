import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { computeGenerationRate, computePrefillRate } from "../../src/model/rates.ts";
import { bench } from "../../test/rig/bench.ts";
import {
  delta,
  type Script,
  sendEvents,
  sendJson,
  startScriptedServer,
} from "../../test/rig/scripted-server.ts";

async function run(script: Script, args: string[], options = {}) {
  const server = await startScriptedServer(script, options);
  onTestFinished(server.close);
  const flags = ["--endpoint", server.endpoint, "--model", "scripted", "--json", "--repeats", "1"];
  const { stdout, exitCode } = await bench(["speed", "run", ...flags, ...args]);
  return { ...JSON.parse(stdout), exitCode, requests: server.requests };
}

/** A route that is handed the request's JSON body, and answers with JSON. */
const route = (answer: (body) => unknown) => async (request, response) =>
  sendJson(response, 200, answer(request.method === "POST" ? await json(request) : undefined));

test("each level sends that many requests at once, no two prompts begin alike, and the untold is unknown", async () => {
  const peaks: number[] = [];
  let waiting = 0;
  const { score, exitCode, metrics, tables, requests } = await run(async (_, response) => {
    const together = ++waiting;
    await sleep(250);
    if (together === 1) peaks.push(waiting);
    waiting--;
    const timings = { prompt_n: 500, prompt_ms: 250, predicted_n: 100, predicted_ms: 2000 };
    return sendEvents(response, [delta({ content: "Once" }, "stop"), { timings }]);
  }, []);
  expect([score, exitCode]).toEqual([null, 0]);
  expect(peaks.slice(-4)).toEqual([1, 2, 4, 8]);
  expect(new Set(requests.map(({ messages }) => messages[0].content.slice(0, 9))).size).toBe(requests.length);
  expect(metrics).toMatchObject({
    prefillTokensPerSecond: 2000,
    tokensPerSecond: 50,
    loadMs: null,
    vramShare: null,
  });
  expect(metrics["throughput@8"]).toBeGreaterThan(400);
  expect(metrics["throughput@8"]).toBeLessThan(3250);
  expect(tables[0].rows).toContainEqual(["in VRAM", "unknown", "", ""]);
  expect(tables[0].rows).toContainEqual(["generation tokens/s, 100-token reply", "50", "", "the server"]);
});

test("on Ollama it takes the server's timings and sizes, and warns of another model that it leaves loaded", async () => {
  const own = { name: "scripted", size: 8e9, size_vram: 6e9, context_length: 2048 };
  let loaded = [{ name: "other", size: 1e9, size_vram: 1e9 }, own];
  const unloaded: string[] = [];
  const routes = {
    "/api/version": { version: "1" },
    "/api/ps": route(() => ({ models: loaded })),
    "/api/chat": { prompt_eval_count: 500, prompt_eval_duration: 5e8, eval_count: 100, eval_duration: 4e9 },
    "/api/generate": route(({ model, keep_alive }) => {
      if (keep_alive === 0) unloaded.push(model);
      const wasLoaded = loaded.includes(own);
      loaded = keep_alive === 0 ? loaded.filter(({ name }) => name !== model) : [loaded[0], own];
      return { load_duration: wasLoaded ? 1e6 : 3e9 };
    }),
  };
  const { metrics, notes } = await run(() => "Once", ["--streams", "1"], {
    routes,
    models: ["scripted", "other"],
  });
  expect(metrics).toMatchObject({ loadMs: 3000, prefillTokensPerSecond: 1000, tokensPerSecond: 25 });
  expect(metrics).toMatchObject({ vramBytes: 6e9, spilledBytes: 2e9, vramShare: 0.75 });
  expect(notes).toEqual([
    expect.stringContaining("also had other loaded"),
    expect.stringContaining("25% of"),
  ]);
  expect(unloaded).toEqual(["scripted"]);
});

test("a llama-server router is timed until it says that the model is loaded, and a prompt beyond its window is skipped", async () => {
  let loadedAt = 0;
  const stateOf = () => (loadedAt === Infinity ? "unloaded" : Date.now() < loadedAt ? "loading" : "loaded");
  const routes = {
    "/props": { default_generation_settings: { n_ctx: 2048 } },
    "/v1/models": route(() => ({ data: [{ id: "scripted", status: { value: stateOf() } }] })),
    "/models/unload": route(() => (loadedAt = Infinity)),
    "/models/load": route(() => (loadedAt = Date.now() + 300)),
  };
  const { metrics, items } = await run(() => "Once", ["load", "prefill", "--prompt-tokens", "4000"], {
    routes,
  });
  expect(metrics.loadMs).toBeGreaterThan(295);
  expect(items[1]).toMatchObject({
    status: "skipped",
    detail: expect.stringContaining("Lower --prompt-tokens"),
  });
});

test("a reply with no token count has no throughput, and silence has no speed", async () => {
  const script: Script = ({ max_tokens }, response) =>
    max_tokens === 128 ? sendEvents(response, [delta({ content: "Once" }, "stop")]) : "";
  const { metrics, items } = await run(script, ["prefill", "concurrent-2"]);
  expect(metrics).toMatchObject({ "throughput@2": null, timeToFirstTokenMs: null });
  expect(items.map(({ cause }) => cause)).toEqual(["empty", undefined]);
});

test.each([
  [256, 2560, []],
  [255, null, [expect.stringMatching(/^Prefill speed is unknown: .* cache. Raise --prompt-tokens/)]],
])("behind a long cached template, %i new tokens give the prefill speed %s", async (prompt_n, rate, why) => {
  const timings = { cache_n: 400, prompt_n, prompt_ms: 100 };
  const script: Script = (_, response) =>
    sendEvents(response, [delta({ content: "Once" }, "stop"), { timings }]);
  const { metrics, notes } = await run(script, ["prefill"]);
  expect([metrics.prefillTokensPerSecond, notes]).toEqual([rate, why]);
});

test("no rate comes from the cache, from a reply that was held back, or from one token", () => {
  const usage = {
    promptTokens: 1000,
    completionTokens: 50,
    firstTokenMs: 500,
    generationMs: 1000,
    totalMs: 1500,
  };
  expect([computePrefillRate(usage), computeGenerationRate(usage)]).toEqual([2000, 50]);
  expect(computePrefillRate({ ...usage, cachedTokens: 100, prefillMs: 300 })).toBe(3000);
  expect(computePrefillRate({ ...usage, cachedTokens: 990, prefillMs: 30 })).toBeUndefined();
  expect(computePrefillRate({ ...usage, generationMs: undefined })).toBeUndefined();
  expect(computeGenerationRate({ ...usage, completionTokens: 1, generationMs: 0.001 })).toBeUndefined();
});
