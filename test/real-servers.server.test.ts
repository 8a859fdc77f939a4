import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ChatClient } from "../src/model/client.ts";
import { Endpoint } from "../src/model/endpoint.ts";
import { readJsonLines, scratchFolder } from "./rig/bench.ts";
import { benchInProcess } from "./rig/bench-in-process.ts";
import { startLlamaServer, startOllama } from "./rig/model-servers.ts";
import { tinyTask } from "./rig/tiny-task.ts";

const API_KEY = "local-test-key";
const WEATHER = {
  type: "function",
  function: {
    name: "get_weather",
    description: "Get the weather in a city",
    parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
  },
};

describe.each([
  ["llama-server", () => startLlamaServer({ context: 4096, apiKey: API_KEY })],
  // Smaller than the runs below ask for, so that they have to raise it.
  ["ollama", () => startOllama({ context: 512 })],
])("a real model on %s", (kind, start) => {
  let server;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server?.stop());

  const cwd = scratchFolder(tinyTask("add"));
  const run = (instrument, args, env = { API_KEY }) =>
    benchInProcess([instrument, "run", "--endpoint", server.endpoint, "--json", ...args], cwd, env);
  const chat = (content, tools?) =>
    new ChatClient({
      ...{
        endpoint: new Endpoint(server.endpoint, API_KEY),
        server: kind,
        timeoutSeconds: 600,
        window: { needed: 16_384 },
      },
      fields: { model: server.model, temperature: 0, max_tokens: 48 },
    }).chat({ messages: [{ role: "user", content }], tools, seed: 1 });

  test("makes a native tool call", async () => {
    const { toolCalls } = await chat("Call get_weather with city Paris.", [WEATHER]);
    expect(toolCalls.map((call) => [call.name, JSON.parse(call.arguments)])).toEqual([
      ["get_weather", { city: "Paris" }],
    ]);
  });

  test("has a prompt beyond its window caught, whether it refuses or cuts", async () => {
    await expect(chat("The sky is blue. ".repeat(1500))).rejects.toMatchObject({
      reason: "truncated_prompt",
    });
  });

  test("is refused at the start for a window below 16K, or a wrong name", async () => {
    expect(await run("agentic-fix", ["--from", "add"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("this work needs 16384"),
    });
    expect(await run("agentic-fix", ["--from", "add", "--model", "other"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(server.model),
    });
    if (kind !== "llama-server") return;
    expect(await run("agentic-fix", ["--from", "add"], { API_KEY: "wrong" })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("check API_KEY"),
    });
  });

  test("goes through agentic-fix, is timed, and is left as it was found", async () => {
    const { exitCode, stdout, stderr } = await run("agentic-fix", [
      "--from",
      "add",
      "--context",
      "4096",
      "--max-tokens",
      "96",
      "--max-turns",
      "3",
    ]);
    expect(exitCode, stderr + stdout).toBe(0);
    const summary = JSON.parse(stdout);
    expect(summary).toMatchObject({ model: server.model, counts: { scored: 1, error: 0, skipped: 0 } });
    expect(summary.items[0].flags).not.toContain("model_mismatch");
    const [{ transcript }] = readJsonLines(join(cwd, summary.run, "attempts.jsonl"));
    expect(transcript[2].usage.promptTokens).toBeGreaterThan(512);
    expect(summary.metrics.completionTokens).toBeGreaterThan(0);
    const { body } = await new Endpoint(server.endpoint).request("models");
    expect(body.data.map(({ id }) => id)).toEqual([server.model]);
  });

  // Each instrument runs on one of the two, since the wire format is all that the server changes.
  const short = ["--context", "4096", "--max-tokens", "48", "--limit", "1"];
  const instruments = {
    "llama-server": [
      ["router"],
      ["loop-battery"],
      ["agentic-fix", "--from", "add", "--tool-format", "json", "--max-turns", "1"],
    ],
    ollama: [["fitness"], ["coding-suite", "--toolchain", "go"], ["intent-router"]],
  };
  test.for(instruments[kind])("goes through %s", async ([instrument, ...args]) => {
    const { exitCode, stdout, stderr } = await run(instrument, [...short, ...args]);
    expect(exitCode, stderr + stdout).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ n: 1, counts: { error: 0, skipped: 0 } });
  });

  // The rubric is a long prompt, which this build of llama-server prefills at half the speed.
  if (kind === "ollama") {
    test("answers a battery and judges it, with a verdict or an error", async () => {
      const { stdout, stderr } = await run("battery", [
        ...short,
        "--judge-model",
        server.model,
        "--judge-max-tokens",
        "100",
      ]);
      expect(stdout, stderr).not.toBe("");
      const [{ status, cause, detail }] = JSON.parse(stdout).items;
      expect(`${status} ${cause} ${detail}`).toMatch(/^scored .*\/10|^error judge .*gave no score/);
    });
  }

  test("has its small window named by doctor, and a silent cut too", async () => {
    const { exitCode, stdout, stderr } = await benchInProcess(
      ["doctor", "--endpoint", server.endpoint, "--json"],
      cwd,
      { API_KEY },
    );
    expect(exitCode, stderr).toBe(1);
    const checks = Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.name, check]));
    expect(checks).toMatchObject({
      "context window": {
        status: "fault",
        fix: expect.stringContaining(kind === "ollama" ? "OLLAMA_CONTEXT_LENGTH=16384" : "-c 16384"),
      },
      truncation: { status: kind === "ollama" ? "fault" : "ok" },
      reasoning: { status: expect.stringMatching(/ok|unknown/) },
      "tool calls": { status: "ok" },
      sandbox: { status: "ok" },
      "go toolchain": { status: "ok" },
    });
    expect(checks["prefix cache"].status).not.toBe("fault");
  });
});

test.for([
  ["llama-server", startLlamaServer, "chat_template_kwargs"],
  ["ollama", startOllama, "reasoning_effort"],
])(
  "no-think finds the switch that %s honours, and measures it",
  async ([, start, name], { onTestFinished }) => {
    const server = await start({ context: 2048, thinks: true });
    onTestFinished(() => server.stop());
    const args = [
      "no-think",
      "run",
      "sum",
      "hours",
      "--max-tokens",
      "64",
      "--endpoint",
      server.endpoint,
      "--json",
    ];
    const { exitCode, stdout, stderr } = await benchInProcess(args);
    expect(exitCode, stderr).toBe(0);
    const { notes, metrics } = JSON.parse(stdout);
    expect(notes[0]).toContain(`switched off by ${name}`);
    expect(metrics.tokensSaved).toBeGreaterThan(0);
  },
);
