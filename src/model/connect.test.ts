import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { chunksOf, sendEvents, sendJson, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { UsageError } from "../base/errors.ts";
import { connectModel } from "./connect.ts";

const readFixture = (name) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8"));

async function startServer(options) {
  const server = await startScriptedServer(() => "Hello", options);
  onTestFinished(() => server.close());
  const defaults = {
    maxTokens: 8000,
    temperature: 0,
    httpTimeout: 5,
    noThink: false,
    extraBody: {},
    context: 16_384,
    log() {},
  };
  return { server, open: (more = {}) => connectModel({ endpoint: server.endpoint, ...defaults, ...more }) };
}

const getUsageError = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => (error instanceof UsageError ? error.message : Promise.reject(error)),
  );
const HELLO_REQUEST = { messages: [{ role: "user", content: "Hi" }], seed: 7 };

describe("a server with only the two OpenAI routes", () => {
  test("works, with the sampling always sent", async () => {
    const { server, open } = await startServer({ models: ["only", "text-embedding-3"] });
    const { model, deployment } = await open({ extraBody: { min_p: 0.1 }, noThink: true });
    await model.chat(HELLO_REQUEST);
    expect(deployment).toMatchObject({ server: "unknown", model: "only", window: undefined });
    expect(server.requests.at(-1)).toMatchObject({
      ...{ model: "only", temperature: 0, top_p: 1, seed: 7, max_tokens: 8000, min_p: 0.1, stream: true },
      chat_template_kwargs: { enable_thinking: false },
    });
  });

  test("works on a port that browsers, and so fetch, refuse", async () => {
    const { open } = await startServer({ port: 10_080 });
    expect((await (await open()).model.chat(HELLO_REQUEST)).content).toBe("Hello");
  });

  test("has its models listed when none is named, or a wrong one", async () => {
    const { open } = await startServer({ models: ["a", "b:latest"] });
    expect(await getUsageError(open())).toContain("--model: a, b:latest");
    expect(await getUsageError(open({ model: "c" }))).toMatch(/does not serve the model "c".*a, b:latest/);
    expect((await open({ model: "B" })).deployment.model).toBe("b:latest");
  });

  test("detects a reply from another model with a similar name", async () => {
    const { isSameModel } = await (
      await startServer({ models: ["qwen", "qwen-2026-01-01", "qwen-coder"] })
    ).open({
      model: "qwen",
    });
    expect(["qwen", "qwen-2026-01-01", "qwen-coder", "llama"].map(isSameModel)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  test("that is down or unresponsive is named in the error", async () => {
    const { server, open } = await startServer({ routes: { "/v1/models": () => {} } });
    expect(await getUsageError(open())).toContain(
      `Nothing answers at ${server.endpoint} (no answer in time)`,
    );
    await server.close();
    expect(await getUsageError(open())).toContain("ECONNREFUSED");
  });

  test.each(["/v1/models", "/v1/chat/completions"])(
    "that requires authentication for %s reports the missing key",
    async (route) => {
      const { open } = await startServer({
        routes: { [route]: (_, response) => sendJson(response, 401, { error: "Bad key sk-1234" }) },
      });
      expect(await getUsageError(open())).toContain("set API_KEY");
      expect(await getUsageError(open({ apiKey: "sk-1234" }))).toMatch(/^(?!.*sk-1234).*check API_KEY/);
    },
  );

  test("that refuses a setting says how to leave it out", async () => {
    const chat = (_, response) => sendJson(response, 400, { error: "'temperature' does not support 0" });
    const { open } = await startServer({ routes: { "/v1/chat/completions": chat } });
    expect(await getUsageError(open())).toContain(`--extra-body '{"temperature": null}'`);
  });

  test("that refuses fields, as hosted APIs do, gets the others, and the run records which", async () => {
    async function chat(request, response) {
      const body = await json(request);
      if (body.max_tokens)
        return sendJson(response, 400, {
          error: { message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead." },
        });
      if ("seed" in body) return sendJson(response, 400, { error: { message: 'Unknown name "seed"' } });
      sendEvents(response, chunksOf("Hello", body));
    }
    const { model, deployment } = await (
      await startServer({ routes: { "/v1/chat/completions": chat } })
    ).open();
    expect(deployment.request).toMatchObject({ max_tokens: null, max_completion_tokens: 8000, seed: null });
    expect((await model.chat(HELLO_REQUEST)).content).toBe("Hello");
  });
});

describe("llama-server", () => {
  const routes = {
    "/v1/models": readFixture("llama-server/v1-models.200"),
    "/props": readFixture("llama-server/props.200"),
  };

  test("is identified, and a small window is refused with its setting", async () => {
    const { open } = await startServer({ routes });
    expect(await getUsageError(open())).toMatch(/window of 512 tokens.*needs 16384.*-c 16384.*--context 512/);
    expect((await open({ context: 512 })).deployment).toMatchObject({
      ...{ server: "llama-server", version: "b1-3c585b3", window: 512 },
      identity: { file: expect.stringMatching(/^[^/]+\.gguf$/), parameters: expect.any(Number) },
    });
  });

  test("reports its window despite a slow response and closed keep-alive connections", async () => {
    const used = new WeakSet();
    const once = (body, delayMs) => (request, response) => {
      if (used.has(request.socket)) return request.socket.destroy();
      used.add(request.socket);
      setTimeout(() => sendJson(response, 200, body), delayMs);
    };
    const { open } = await startServer({
      routes: { "/v1/models": once(routes["/v1/models"], 0), "/props": once(routes["/props"], 2000) },
    });
    expect((await open({ context: 512 })).deployment).toMatchObject({ version: "b1-3c585b3", window: 512 });
  });

  test("with a template that would drop the tools is refused", async () => {
    const props = { ...routes["/props"], chat_template_caps: { supports_tools: false } };
    const { open } = await startServer({ routes: { ...routes, "/props": props } });
    expect(await getUsageError(open({ context: 512, needsTools: true }))).toContain(
      "cannot make native tool calls",
    );
  });
});

describe("Ollama", () => {
  async function serveOllama(trainedFor) {
    const [tag] = readFixture("ollama/api-tags.200").models.filter(({ name }) => name === "smollm2:135m");
    const windows = new Map([[tag.name, 4096]]);
    const withBody = (act) => async (request, response) => {
      act(await json(request));
      sendJson(response, 200, {});
    };
    const routes = {
      "/v1/models": (_, response) =>
        sendJson(response, 200, { data: [...windows.keys()].map((id) => ({ id })) }),
      "/api/version": readFixture("ollama/api-version.200"),
      "/api/tags": { models: [tag] },
      "/api/ps": (_, response) =>
        sendJson(response, 200, {
          models: [...windows].map(([name, context_length]) => ({ name, context_length })),
        }),
      "/api/create": withBody(({ model, parameters }) =>
        windows.set(model, Math.min(parameters.num_ctx, trainedFor)),
      ),
      "/api/delete": withBody(({ model }) => windows.delete(model)),
    };
    return { windows, ...(await startServer({ routes })) };
  }

  test("gets its window raised through an alias, which is gone afterwards", async () => {
    const { server, windows, open } = await serveOllama(32_768);
    const { model, deployment, release } = await open({ noThink: true });
    await model.chat(HELLO_REQUEST);
    expect(deployment).toMatchObject({
      server: "ollama",
      version: "0.24.0",
      model: "smollm2:135m",
      window: 16_384,
      identity: { quantisation: "Q8_0" },
    });
    expect(server.requests.at(-1)).toMatchObject({
      model: expect.stringMatching(/^bench-context:/),
      reasoning_effort: "none",
    });
    await release();
    expect([...windows.keys()]).toEqual(["smollm2:135m"]);
  });

  test("that silently loads a smaller window than requested is rejected", async () => {
    const { windows, open } = await serveOllama(8192);
    expect(await getUsageError(open())).toMatch(/window of 8192 tokens.*not trained for more/);
    expect(windows.size).toBe(1);
  });
});

test("LM Studio, which answers any path with 200, is identified and its loaded model is used", async () => {
  const unexpected = { error: "Unexpected endpoint or method. Returning 200 anyway" };
  const model = (key, context_length?) => ({
    ...{ key, type: "llm", quantization: { name: "Q4_K_M" } },
    loaded_instances: context_length ? [{ id: key, config: { context_length } }] : [],
  });
  const routes = {
    "/props": unexpected,
    "/api/tags": unexpected,
    "/api/version": unexpected,
    "/api/v1/models": { models: [model("idle"), model("live", 4096)] },
  };
  const { open } = await startServer({ models: ["idle", "live"], routes });
  expect(await getUsageError(open())).toMatch(/^live has a context window of 4096.*LM Studio/);
  expect((await open({ context: 4096 })).deployment).toMatchObject({
    server: "lm-studio",
    model: "live",
    identity: { quantisation: "Q4_K_M" },
  });
});

test("vLLM is identified, with its window", async () => {
  const routes = {
    "/v1/models": { data: [{ id: "org/m", owned_by: "vllm", root: "/models/m", max_model_len: 8192 }] },
    "/version": { version: "0.11.0" },
  };
  const { open } = await startServer({ routes });
  expect(await getUsageError(open())).toContain("--max-model-len 16384");
  expect((await open({ context: 8192 })).deployment).toMatchObject({
    server: "vllm",
    version: "0.11.0",
    window: 8192,
  });
});
