import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { bench } from "./rig/bench.ts";
import { type ModelServer, startLlamaServer, startOllama } from "./rig/model-servers.ts";
import { sendEvents, startScriptedServer } from "./rig/scripted-server.ts";

async function run(command: string, { endpoint, model }: Pick<ModelServer, "endpoint" | "model">) {
  const [instrument, ...rest] = command.split(" ");
  const flags = ["--endpoint", endpoint, "--model", model, "--repeats", "1", "--max-tokens", "16", "--json"];
  const { stdout, stderr, exitCode } = await bench([instrument, "run", ...flags, ...rest]);
  expect(exitCode, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Passes on chat alone, so that bench cannot tell which server it is, and keeps llama-server's timings. */
async function proxyTo({ endpoint, model }: ModelServer, { hidesTimings = false } = {}) {
  const timings: Record<string, number>[] = [];
  const proxy = await startScriptedServer(
    async (body, response) => {
      const answer = await fetch(`${endpoint}/chat/completions`, {
        method: "POST",
        body: JSON.stringify(body),
      });
      if (!answer.ok) return void response.writeHead(answer.status).end(await answer.text());
      let pending = "";
      for await (const text of answer.body.pipeThrough(new TextDecoderStream())) {
        const lines = (pending + text).split("\n");
        pending = lines.pop();
        const chunks = lines
          .filter((line) => line.startsWith("data: {"))
          .map((line) => JSON.parse(line.slice(6)));
        timings.push(...chunks.flatMap((chunk) => chunk.timings ?? []));
        sendEvents(response, hidesTimings ? chunks.map((chunk) => ({ ...chunk, timings: null })) : chunks, {
          end: false,
        });
      }
      return sendEvents(response, []);
    },
    { models: [model] },
  );
  onTestFinished(proxy.close);
  return { endpoint: proxy.endpoint, model, timings };
}

const errorOf = (value: number, truth: number) => Math.abs(value / truth - 1);
const statusesOf = ({ items }) => items.map(({ status }) => status);
const FIVE_SCORED_FIVE_SKIPPED = [...Array(5).fill("scored"), ...Array(5).fill("skipped")];

describe("llama-server", () => {
  let server: ModelServer;
  beforeAll(async () => {
    server = await startLlamaServer({ context: 2048 });
  });
  afterAll(() => server?.stop());

  test("needle prefills a haystack once, at its true depth, and skips a depth that is refused", async () => {
    const proxy = await proxyTo(server);
    const summary = await run("needle --depths 1700,3000", proxy);
    expect(statusesOf(summary)).toEqual(FIVE_SCORED_FIVE_SKIPPED);
    const questions = proxy.timings.slice(-5);
    for (const { prompt_n, cache_n } of questions)
      expect(errorOf(prompt_n + cache_n, 1700)).toBeLessThan(0.03);
    // Calibration and all five questions, against the three plain needles alone.
    expect(proxy.timings.reduce((sum, { prompt_n }) => sum + prompt_n, 0)).toBeLessThan((3 * 1700) / 2);
    const rate = summary.metrics["prefillTokensPerSecond@1700"];
    expect(errorOf(rate, questions[0].prompt_per_second)).toBeLessThan(0.05);
  });

  test.each([false, true])(
    "speed agrees with its timings to a twentieth, with them hidden: %s",
    async (hidesTimings) => {
      const proxy = await proxyTo(server, { hidesTimings });
      const { metrics, tables } = await run("speed prefill generation", proxy);
      const [prefill, generation] = proxy.timings;
      expect(errorOf(metrics.prefillTokensPerSecond, prefill.prompt_per_second)).toBeLessThan(0.05);
      expect(errorOf(metrics.tokensPerSecond, generation.predicted_per_second)).toBeLessThan(0.05);
      expect(tables[0].rows[0].at(-1)).toBe(hidesTimings ? "bench's clock" : "the server");
    },
  );
});

describe("Ollama at a 2K context", () => {
  let server: ModelServer;
  beforeAll(async () => {
    server = await startOllama({ context: 2048 });
  });
  afterAll(() => server?.stop());

  test("needle scores a depth that fits, cache hits and all, and gives a longer one no score", async () => {
    const summary = await run("needle --depths 500,4000", server);
    expect(statusesOf(summary)).toEqual(FIVE_SCORED_FIVE_SKIPPED);
    expect(errorOf(summary.metrics["promptTokens@500"], 500)).toBeLessThan(0.03);
    expect(summary.items[5].detail).toContain("OLLAMA_CONTEXT_LENGTH=5120");
  });

  test("speed loads the model again, and reads its timings and sizes", async () => {
    const { metrics, tables } = await run("speed --prompt-tokens 128 --reply-tokens 16 --streams 2", server);
    for (const name of ["loadMs", "prefillTokensPerSecond", "tokensPerSecond", "memoryBytes", "throughput@2"])
      expect(metrics[name], name).toBeGreaterThan(0);
    expect(metrics.vramBytes + metrics.spilledBytes).toBe(metrics.memoryBytes);
    expect(tables[0].rows.filter((row) => row.at(-1) !== "the server")).toHaveLength(1);
  });
});
