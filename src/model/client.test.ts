import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  chunksOf,
  delta,
  sendEvents,
  sendJson,
  startScriptedServer,
} from "../../test/rig/scripted-server.ts";
import { ItemError, RunHalted } from "../base/errors.ts";
import { ChatClient } from "./client.ts";
import { Endpoint } from "./endpoint.ts";

const TOOLS = [{ type: "function", function: { name: "get_weather" } }];
const createUserMessage = (content) => ({ role: "user", content });

async function createClient(script, { apiKey = undefined, ...options } = {}) {
  const server = await startScriptedServer(script);
  onTestFinished(() => server.close());
  const client = new ChatClient({
    endpoint: new Endpoint(server.endpoint, apiKey),
    server: "unknown",
    fields: { model: "scripted", max_tokens: 8000, temperature: 0 },
    timeoutSeconds: 30,
    window: { needed: 16_384 },
    ...options,
  });
  const ask = (content = "Hi") => client.chat({ messages: [createUserMessage(content)], tools: TOOLS });
  return { client, server, ask };
}

/** Serves these recorded responses in order, and the last one from then on. */
function serveRecorded(...names) {
  let served = 0;
  return (_, response) => {
    const name = names[Math.min(served++, names.length - 1)];
    const type = name.endsWith(".sse") ? "text/event-stream" : "application/json";
    response.writeHead(Number(name.split(".")[1]), { "content-type": type });
    response.end(readFileSync(new URL(`fixtures/${name}`, import.meta.url)));
  };
}

const serveChunks =
  (...chunks) =>
  (_, response) =>
    sendEvents(response, chunks);
const serveText = (text) => (_, response) => void response.writeHead(200).end(text);
const serveError = (status, body) => (_, response) => sendJson(response, status, body);
const getReply = async (script, options?) => (await createClient(script, options)).ask();
const getError = (script, options?) =>
  getReply(script, options).then(
    () => expect.unreachable(),
    (error) => error,
  );
const parseCalls = ({ toolCalls }) => toolCalls.map(({ name, arguments: text }) => [name, JSON.parse(text)]);

/** A tool loop in which each result is `size` words long. Returns how each turn ended. */
async function runToolLoop(client, turns, size) {
  const messages = [createUserMessage("Call get_weather with city Paris.")];
  const finishReasons = [];
  for (let turn = 0; turn < turns; turn++) {
    const reply = await client
      .chat({ messages, tools: TOOLS })
      .catch((error) => ({ finish: error.reason, error }));
    finishReasons.push(reply.finish);
    if (reply.error || reply.finish === "context_overflow")
      return { finishReasons, message: reply.error?.message };
    messages.push(
      { role: "assistant", ...reply },
      { role: "tool", callId: `c${turn}`, content: "sky ".repeat(size) },
    );
  }
  return { finishReasons };
}

describe.each([
  ["llama-server", "reasoning_content"],
  ["ollama", "reasoning"],
])("recorded from %s", (server, reasoningField) => {
  const replay = (name, options?) => getReply(serveRecorded(`${server}/${name}`), { server, ...options });

  test.each(["text.200.sse", "text-cached.200.sse", "text-unstreamed.200.json"])("%s", async (name) => {
    expect(await replay(name)).toMatchObject({
      finish: "stop",
      content: expect.stringContaining("4"),
      usage: { promptTokens: 21 },
    });
  });

  test("one tool call, and two", async () => {
    expect(parseCalls(await replay("tool-call.200.sse"))).toEqual([["get_weather", { city: "Paris" }]]);
    expect(parseCalls(await replay("two-tool-calls.200.sse")).map(([, { city }]) => city)).toEqual([
      "Paris",
      "Rome",
    ]);
  });

  test("reasoning is separated from the answer", async () => {
    const reply = await replay("reasoning.200.sse");
    expect(reply).toMatchObject({ reasoningField, reasoning: expect.stringMatching(/\w/) });
    expect(reply.content).not.toContain(reply.reasoning);
    expect(await replay("cut-in-reasoning.200.sse")).toMatchObject({ content: "", finish: "max_tokens" });
  });

  test.each(["cut-in-text.200.sse", "cut-in-tool-call.200.sse"])("%s is the token cap", async (name) => {
    expect((await replay(name)).finish).toBe("max_tokens");
  });

  const turns =
    server === "ollama"
      ? ["1.200.sse", "2.200.sse", "3.200.sse", "4.200.sse", "5.200.sse"]
      : ["1.200.sse", "2.200.sse", "3.200.sse", "4.400.json"];
  test.each([
    [{ needed: 512, known: 512 }, "context_overflow"],
    [{ needed: 16_384 }, "truncated_prompt"],
  ])("a tool loop that exceeds the window %o ends in %s", async (window, expectedFinish) => {
    const script = serveRecorded(...turns.map((turn) => `${server}/tool-loop-turn-${turn}`));
    const { finishReasons } = await runToolLoop(
      (await createClient(script, { server, window })).client,
      6,
      48,
    );
    expect(finishReasons.slice(0, 3)).toEqual(["max_tokens", "max_tokens", "max_tokens"]);
    expect(finishReasons.at(-1)).toBe(expectedFinish);
  });
});

describe("recorded quirks", () => {
  test("llama-server's own timings give the generation time", async () => {
    const text = readFileSync(new URL("fixtures/llama-server/text.200.sse", import.meta.url), "utf8");
    const { usage } = await getReply(serveRecorded("llama-server/text.200.sse"));
    expect(usage.generationMs).toBe(Number(/"predicted_ms":([\d.]+)/.exec(text)[1]));
  });

  test("a reply that reaches the end of llama-server's window is not attributed to the token cap", async () => {
    const script = serveRecorded("llama-server/window-end.200.sse");
    expect((await getReply(script, { window: { needed: 512, known: 512 } })).finish).toBe("context_overflow");
  });

  test("a call that Ollama drops is the model's malformed call", async () => {
    expect(
      (await getReply(serveRecorded("ollama/dropped-tool-call.200.sse"), { server: "ollama" })).finish,
    ).toBe("unparseable");
  });

  test("Ollama ending a repeated token is a runaway, and its runner dying is an error", async () => {
    expect(
      (await getReply(serveRecorded("ollama/repeated-token.200.sse"), { server: "ollama" })).finish,
    ).toBe("runaway");
    expect(
      await getError(
        (body, response) =>
          (body.stream
            ? serveRecorded("ollama/runner-killed.200.sse")
            : serveError(500, { error: "runner stopped" }))(body, response),
        { server: "ollama" },
      ),
    ).toMatchObject({
      reason: "endpoint",
    });
  });

  test("a repeated token inside a call that Ollama buffers is a runaway too", async () => {
    const script = serveRecorded("ollama/runner-killed.200.sse", "ollama/repeated-token-unstreamed.200.json");
    expect((await getReply(script, { server: "ollama" })).finish).toBe("runaway");
  });

  test("a stream that Ollama truncates is retried without streaming, which reports the parser's error", async () => {
    const script = (body, response) =>
      body.stream
        ? sendEvents(response, [delta({ content: "So" })])
        : sendJson(response, 500, { error: { message: "error parsing tool call: x" } });
    expect((await getReply(script, { server: "ollama" })).finish).toBe("unparseable");
  });

  test.each([
    ["ollama/tools-unsupported.400.json", "tool"],
    ["ollama/unknown-model.404.json", "--model"],
    ["llama-server/wrong-key.401.json", "API_KEY"],
  ])("%s halts the run", async (name, advice) => {
    const fault = await getError(serveRecorded(name));
    expect(fault).toBeInstanceOf(RunHalted);
    expect(fault.message).toContain(advice);
  });

  test("a server that is loading is waited for", async () => {
    const script = serveRecorded(
      "llama-server/loading.503.json",
      "llama-server/loading.503.json",
      "llama-server/text.200.sse",
    );
    const { finish, usage } = await getReply(script);
    expect(finish).toBe("stop");
    expect(usage.promptTokens).toBe(21);
  });
});

describe("tool calls", () => {
  const part = (name, text, more = {}) => ({ function: { name, arguments: text }, ...more });
  const AB = [
    ["a", { x: 1 }],
    ["b", { y: 2 }],
  ];
  const AA = [
    ["a", { x: 1 }],
    ["a", { x: 2 }],
  ];

  test.each([
    [
      "index 0 for all",
      [part("a", '{"x":1}', { index: 0, id: "1" }), part("a", '{"x":2}', { index: 0, id: "2" })],
      AA,
    ],
    ["no index", [part("a", '{"x"', { id: "1" }), part(null, ":1}"), part("b", '{"y":2}', { id: "2" })], AB],
    ["no index and no id", [part("a", '{"x":1}'), part("a", '{"x":2}')], AA],
    [
      "no id, and arguments after the name",
      [part("a", ""), part("", '{"x":1}'), part("a", ""), part("", '{"x":2}')],
      AA,
    ],
    [
      "one id for all",
      [part("a", '{"x":1}', { index: 0, id: "0" }), part("b", '{"y":2}', { index: 1, id: "0" })],
      AB,
    ],
    ["object arguments", [part("a", { x: 1 }, { index: 0 }), part("b", { y: 2 }, { index: 1 })], AB],
    [
      "interleaved",
      [
        part("a", '{"x"', { index: 0 }),
        part("b", '{"y"', { index: 1 }),
        part("", ":1}", { index: 0 }),
        part("", ":2}", { index: 1 }),
      ],
      AB,
    ],
    [
      "name and id in every delta",
      [
        part("a", '{"x"', { index: 0, id: "1" }),
        part("a", ":1}", { index: 0, id: "1" }),
        part("a", "", { index: 0, id: "1" }),
      ],
      [AA[0]],
    ],
    [
      "a fresh id in every delta",
      [part("a", '{"x"', { index: 0, id: "1" }), part(null, ":1}", { index: 0, id: "2" })],
      [AA[0]],
    ],
  ])("%s", async (_, parts, expected) => {
    const reply = await getReply(
      serveChunks(...parts.map((each) => delta({ tool_calls: [each] }, "")), delta({}, "stop")),
    );
    expect(parseCalls(reply)).toEqual(expected);
    expect(new Set(reply.toolCalls.map(({ id }) => id).filter(Boolean)).size).toBe(expected.length);
  });

  test("the history is sanitized before it is sent", async () => {
    const bad = delta({ reasoning: "hm", tool_calls: [part("a", '{"x": "cut', { id: "0" })] }, "tool_calls");
    const { client, server } = await createClient(serveChunks(bad));
    const messages = [createUserMessage("Go")];
    const first = await client.chat({ messages });
    messages.push(
      { role: "assistant", ...first },
      { role: "tool", callId: "0", content: "half an emoji: \ud83d" },
    );
    const second = await client.chat({ messages });

    expect(first.toolCalls[0].arguments).toBe('{"x": "cut');
    expect(server.requests[1].messages.slice(1)).toEqual([
      {
        role: "assistant",
        content: "",
        reasoning: "hm",
        tool_calls: [{ id: "0", type: "function", function: { name: "a", arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: "0", content: "half an emoji: \ufffd" },
    ]);
    expect(second.toolCalls[0].id).toMatch(/^[a-z0-9]{9}$/);
  });

  test.each([
    "Failed to parse input at pos 12",
    "The model produced output that does not match the expected peg-native format",
    "error parsing tool call: raw='{'",
  ])("a parser's 500 is a model failure, and is not retried: %s", async (message) => {
    const { ask, server } = await createClient(serveError(500, { error: { message } }));
    expect(await ask()).toMatchObject({
      finish: "unparseable",
      parseError: expect.stringContaining(message),
    });
    expect(server.requests).toHaveLength(1);
  });

  test("a parser's error is a model failure, whatever model output it quotes", async () => {
    const message = 'Failed to parse input at pos 3: return errors.New("maximum context length")';
    expect((await getReply(serveError(500, { error: { message } }))).finish).toBe("unparseable");
  });
});

describe("failures", () => {
  const begun = `data: ${JSON.stringify(delta({ content: "Half" }))}\n\n`;

  test.each([
    [
      "an error in the stream, then [DONE]",
      serveText(`${begun}data: {"error":{"message":"out of memory"}}\n\ndata: [DONE]\n\n`),
      "out of memory",
    ],
    ["an error: line", serveText(`${begun}error: {"message":"out of memory"}\n\n`), "out of memory"],
    ["an error event", serveText(`event: error\ndata: {"message":"out of memory"}\n\n`), "out of memory"],
    ["an error as a plain 200", serveText('{"error":"out of memory"}'), "out of memory"],
    ["a flat error body", serveError(500, { object: "error", message: "out of memory" }), "out of memory"],
    ["a stream that ends early", serveText(begun), "ended before"],
    [
      "a blank reply to a prompt that was never read",
      serveChunks(delta({ content: "" }, "stop"), { usage: { prompt_tokens: 0, completion_tokens: 0 } }),
      "blank reply",
    ],
    ["an empty body", serveText(""), "ended before"],
    ["a dropped connection", (_, response) => void response.destroy(), "closed"],
  ])("%s is tried three times, and is then the item's error", async (_, script, cause) => {
    const { ask, server } = await createClient(script);
    const fault = await ask().catch((error) => error);
    expect([fault.constructor, fault.reason, server.requests.length]).toEqual([ItemError, "endpoint", 3]);
    expect(fault.message).toContain(cause);
  });

  test("a 429 is retried, and the output of a failed request is discarded", async () => {
    const tries = [serveError(429, {}), serveText(begun), () => "Whole"];
    expect((await getReply((body, response) => tries.shift()(body, response))).content).toBe("Whole");
  });

  test.each([
    [400, { error: { message: "bad field" } }, ItemError],
    [429, { error: { message: "pay", code: "insufficient_quota" } }, RunHalted],
  ])("a permanent %i is not retried", async (status, body, kind) => {
    const { ask, server } = await createClient(serveError(status, body));
    expect([(await ask().catch((error) => error)).constructor, server.requests.length]).toEqual([kind, 1]);
  });

  test("a server that is down halts the run", async () => {
    const { ask, server } = await createClient(() => "x");
    await server.close();
    await expect(ask()).rejects.toThrow(RunHalted);
  });

  test("the key is sent, OpenAI's is not, and a server that quotes it does not get it stored", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-real");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Secret: sk-real");
    onTestFinished(() => void vi.unstubAllEnvs());
    const echo = (_, response) =>
      sendJson(response, 400, {
        error: JSON.stringify(response.req.rawHeaders.filter((each) => /sk-|Bearer/.test(each))),
      });
    expect((await getError(echo, { apiKey: "sk-canary" })).message).toContain('["Bearer [API_KEY]"]');
    expect((await getError(echo)).message).toContain("400: []");
  });
});

describe("time", () => {
  const ticking =
    (count, expectedFinish = []) =>
    async (_, response) => {
      sendEvents(response, [delta({ role: "assistant", content: null })], { end: false });
      await sleep(150);
      for (let sent = 0; sent < count && !response.destroyed; sent++) {
        sendEvents(response, [delta({ content: `w${sent} ` })], { end: false });
        await sleep(20);
      }
      if (expectedFinish.length > 0) sendEvents(response, expectedFinish);
    };
  const expectedFinish = [delta({}, "stop"), { choices: [], usage: { completion_tokens: 50 } }];

  test("the first token is not the role chunk, and tokens come from usage", async () => {
    const { usage } = await getReply(ticking(10, expectedFinish));
    expect(usage.firstTokenMs).toBeGreaterThan(140);
    expect(usage.completionTokens).toBe(50);
    expect(usage.generationMs).toBeGreaterThan(0);
    expect(usage.generationMs).toBeLessThan(usage.totalMs);
  });

  test("a buffered reply has no generation rate", async () => {
    expect((await getReply(() => "All at once")).usage.generationMs).toBeUndefined();
  });

  test("a reply still streaming at the limit is the model's timeout, and a stalled one is an error", async () => {
    expect((await getReply(ticking(1000), { timeoutSeconds: 2 })).finish).toBe("timeout");
    for (const tokens of [0, 1]) {
      expect(await getError(ticking(tokens), { timeoutSeconds: 2 })).toMatchObject({
        reason: "endpoint",
        message: expect.stringContaining("--http-timeout"),
      });
    }
  });
});

describe("the context window", () => {
  const counting = (count) => (body, response) => {
    const real = Math.ceil(JSON.stringify(body.messages).length / 4);
    return sendEvents(response, chunksOf("ok", body, count(real)));
  };
  const run = async (count, turns, size, options?) =>
    runToolLoop((await createClient(counting(count), options)).client, turns, size);

  test.each([
    ["whole counts", (real) => ({ prompt_tokens: real })],
    ["no counts", () => ({ prompt_tokens: undefined })],
    ["counts of zero", () => ({ prompt_tokens: 0 })],
    [
      "counts that leave out the cache",
      (real) => ({ prompt_tokens: 5, prompt_tokens_details: { cached_tokens: real - 5 } }),
    ],
  ])("%s are not truncation", async (_, count) => {
    expect((await run(count, 6, 800)).finishReasons).toEqual(Array(6).fill("stop"));
  });

  test.each([
    ["halved", (real) => ({ prompt_tokens: real > 4096 ? 2050 : real })],
    ["level", (real) => ({ prompt_tokens: Math.min(real, 2048) })],
  ])("a count that is %s in a small window is a configuration error", async (_, count) => {
    const { finishReasons, message } = await run(count, 9, 800, { server: "ollama" });
    expect(finishReasons.at(-1)).toBe("truncated_prompt");
    expect(message).toContain("OLLAMA_CONTEXT_LENGTH=16384");
  });

  test("a large turn or a truncated first prompt in a small window is a configuration error", async () => {
    const count = (real) => ({ prompt_tokens: Math.min(real, 2048) });
    expect((await run(count, 3, 30_000)).finishReasons).toEqual(["stop", "truncated_prompt"]);
    await expect((await createClient(counting(count))).ask("word ".repeat(8000))).rejects.toMatchObject({
      reason: "truncated_prompt",
    });
  });

  test("exceeding the required window is a model failure, even if the server truncates silently", async () => {
    const { finishReasons } = await run((real) => ({ prompt_tokens: real > 16_384 ? 8194 : real }), 12, 2000);
    expect(finishReasons.at(-1)).toBe("context_overflow");
  });

  test("truncation is detected with reasoning, and an 8K window is not mistaken for a halved 16K one", async () => {
    const clamped = (most) => (body, response) => {
      const usage = {
        prompt_tokens: Math.min(most, Math.ceil(JSON.stringify(body.messages).length / 4)),
        completion_tokens: 900,
      };
      return sendEvents(response, [
        delta({ reasoning_content: "so then ".repeat(400) }),
        ...chunksOf("ok", body, usage),
      ]);
    };
    for (const [most, size] of [
      [4096, 100],
      [3333, 100],
      [8192, 7000],
    ]) {
      const { finishReasons } = await runToolLoop((await createClient(clamped(most))).client, 8, size);
      expect(finishReasons.at(-1), String(most)).toBe("truncated_prompt");
    }
  });

  test.each([
    [{ prompt_tokens: 700, completion_tokens: 512 }, "cut the reply at 512 tokens, though 8000"],
    [{ prompt_tokens: 4300, completion_tokens: 700 }, "end of a 5000-token window"],
  ])(
    "a reply that a limit of the server's own cuts at %j is not the model's failure",
    async (usage, message) => {
      expect((await getError(serveChunks(delta({ content: "So" }, "length"), { usage }))).message).toContain(
        message,
      );
    },
  );

  test("a template that drops old reasoning is not truncation", async () => {
    const counts = [100, 2200, 160];
    const thinking = streamingWith(() => counts.shift());
    function streamingWith(count) {
      return (_, response) =>
        sendEvents(response, [
          delta({ reasoning_content: "think ".repeat(2000), content: "x" }, "stop"),
          { usage: { prompt_tokens: count() } },
        ]);
    }
    const { client } = await createClient(thinking);
    const messages = [createUserMessage("Go")];
    for (const next of [
      { role: "tool", callId: "a", content: "ok" },
      createUserMessage("Go on"),
      undefined,
    ]) {
      const reply = await client.chat({ messages });
      expect(reply.finish).toBe("stop");
      messages.push({ role: "assistant", ...reply }, next);
    }
  });

  test.each([
    [
      {
        error: {
          message: "This model's maximum context length is 32768 tokens.",
          code: "context_length_exceeded",
        },
      },
      "context_overflow",
    ],
    [
      {
        error:
          "Trying to keep the first 5000 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens",
      },
      "truncated_prompt",
    ],
    [
      {
        object: "error",
        message: "The input (9000 tokens) is longer than the model's context length (8192 tokens).",
      },
      "truncated_prompt",
    ],
  ])("an overflow error is classified by the window that it reports: %j", async (body, expectedFinish) => {
    expect(
      (await runToolLoop((await createClient(serveError(400, body))).client, 1, 1)).finishReasons,
    ).toEqual([expectedFinish]);
  });

  test("vLLM, which counts the token cap against the window, is retried without a cap", async () => {
    const message =
      "This model's maximum context length is 16384 tokens. However, you requested 17000 tokens (9000 in the messages, 8000 in the completion).";
    const script = (body, response) =>
      body.max_tokens ? sendJson(response, 400, { object: "error", message }) : "Fits";
    expect((await getReply(script)).content).toBe("Fits");
  });
});

test("from a model whose template opens the reasoning, a reply cut short is not an answer", async () => {
  const replies = [
    delta({ content: "Hm.</think>\nFour" }, "stop"),
    delta({ content: "Maybe five" }, "length"),
  ];
  const { ask } = await createClient((_, response) => sendEvents(response, [replies.shift()]));
  expect(await ask()).toMatchObject({ content: "Four", reasoning: "Hm.", rawContent: "Hm.</think>\nFour" });
  expect(await ask()).toMatchObject({ content: "", reasoning: "Maybe five" });
});
