import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { sendJson, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { Endpoint } from "./endpoint.ts";
import { probeServer } from "./probe.ts";
import { listOtherLoadedModels, reloadModel, unloadModel } from "./residency.ts";

const TIMEOUT = { seconds: 2 };
const MODELS = ["own", "other"];
const NO_RELOAD = { unknown: expect.stringContaining("can load a model again") };
const createList = (owned_by) => () => ({ data: MODELS.map((id) => ({ id, owned_by })) });

/** For each server, the response of each route as a function of the loaded models and the request body. */
const ROUTES = {
  ollama: {
    "/v1/models": createList("library"),
    "/api/version": () => ({ version: "1.0" }),
    "/api/ps": (loaded) => ({ models: [...loaded].map((name) => ({ name })) }),
    "/api/generate": (loaded, { model, keep_alive }) =>
      keep_alive === 0 ? loaded.delete(model) : loaded.add(model) && { load_duration: 7e6 },
  },
  "llama-server": {
    "/v1/models": (loaded) => ({
      data: MODELS.map((id) => ({
        id,
        owned_by: "llamacpp",
        status: { value: loaded.has(id) ? "loaded" : "unloaded" },
      })),
    }),
    "/models/unload": (loaded, { model }) => loaded.delete(model),
    "/models/load": (loaded, { model }) => loaded.add(model),
  },
  "lm-studio": {
    "/v1/models": createList("organization_owner"),
    "/api/v1/models": (loaded) => ({
      models: MODELS.map((key) => ({ key, loaded_instances: loaded.has(key) ? [{ id: `${key}:1` }] : [] })),
    }),
    "/api/v1/models/unload": (loaded, { instance_id }) => loaded.delete(instance_id.replace(/:1$/, "")),
  },
  "llama-swap": {
    "/v1/models": createList("llama-swap"),
    "/running": (loaded) => ({ running: [...loaded].map((model) => ({ model })) }),
    "/api/models/unload/own": (loaded) => loaded.delete("own"),
  },
  vllm: { "/v1/models": createList("vllm") },
  sglang: { "/v1/models": createList("sglang") },
  unknown: { "/v1/models": createList("anyone") },
};

async function startServer(kind, overrides = {}) {
  const loaded = new Set(MODELS);
  const routes = Object.entries({ ...ROUTES[kind], ...overrides }).map(([path, respond]) => [
    path,
    async (request, response) =>
      sendJson(response, 200, respond(loaded, await json(request).catch(() => ({})))),
  ]);
  const server = await startScriptedServer(() => "", { routes: Object.fromEntries(routes) });
  onTestFinished(() => server.close());
  const endpoint = new Endpoint(server.endpoint);
  expect((await probeServer(endpoint)).kind).toBe(kind);
  return {
    loaded,
    target: { endpoint, requestName: "own", deployment: { server: kind, model: "own", identity: {} } },
  };
}

test.each([
  ["ollama", { loadMs: 7, isServerTimed: true }],
  ["llama-server", { loadMs: expect.any(Number), isServerTimed: false }],
  ["lm-studio", NO_RELOAD],
  ["llama-swap", NO_RELOAD],
])("%s lists the other loaded models, and unloads only the target", async (kind, expectedReload) => {
  const { loaded, target } = await startServer(kind);
  expect(await listOtherLoadedModels(target)).toEqual(["other"]);
  expect(await reloadModel(target, TIMEOUT)).toEqual(expectedReload);
  expect(loaded).toEqual(new Set(MODELS));
  expect(await unloadModel(target, TIMEOUT)).toBe("gone");
  expect([...loaded]).toEqual(["other"]);
});

test.each(["vllm", "sglang", "unknown"])("%s cannot unload a model", async (kind) => {
  const { target } = await startServer(kind);
  expect(await unloadModel(target, TIMEOUT)).toBe("fixed");
  expect(await reloadModel(target, TIMEOUT)).toEqual(NO_RELOAD);
});

test("a model that stays loaded is reported after the timeout", async () => {
  const { target } = await startServer("ollama", { "/api/generate": () => ({}) });
  expect(await unloadModel(target, { seconds: 0.1 })).toBe("stuck");
  expect(await reloadModel(target, { seconds: 0.1 })).toEqual({
    unknown: expect.stringContaining("kept the model loaded"),
  });
});
