import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { packageRoot } from "../../src/base/paths.ts";
import { call } from "../../src/model/scripted.ts";
import type { Summary } from "../../src/run/summary.ts";
import { readJsonLines, scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { type Script, sendJson, startScriptedServer } from "../../test/rig/scripted-server.ts";

async function serve(script: Script) {
  const server = await startScriptedServer(script);
  onTestFinished(server.close);
  return server;
}

test("the bundled corpus is valid, silence scores 0, and no floor is above 0.35", async () => {
  const { stdout, exitCode } = await benchInProcess(["intent-router", "validate", "--json"]);
  const { items, floors } = JSON.parse(stdout);
  expect(exitCode).toBe(0);
  expect(items).toHaveLength(100);
  for (const { controls } of items) expect(controls[0]).toMatchObject({ name: "silence", score: 0 });
  expect(Object.keys(floors)).toHaveLength(3);
  expect(Math.max(...Object.values<number>(floors))).toBeLessThan(0.35);
});

test.each(["json", "xml"])("the corpus is valid with --tool-format %s", async (format) => {
  const { stdout, exitCode } = await benchInProcess([
    "intent-router",
    "validate",
    "--tool-format",
    format,
    "--limit",
    "20",
  ]);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("20 valid")]);
});

test("a user's corpus and tools are scored, errors aside, and changed tools do not resume", async () => {
  const parameters = { type: "object", properties: { room: {}, level: { default: 5 } } };
  const tools = [{ type: "function", function: { name: "dim_lights", parameters, strict: false } }];
  const dim = { tool: "dim_lights", args: { room: "hall", level: 5 } };
  const corpus = Object.entries({ right: dim, wrong: dim, chat: { tool: null }, lost: dim }).map(
    ([id, expected]) =>
      JSON.stringify({ id, bucket: expected.tool ?? "none", difficulty: "easy", prompt: id, expected }),
  );
  const cwd = scratchFolder({ "tools.json": JSON.stringify(tools), "mine/a.jsonl": corpus.join("\r\n") });
  const { endpoint, requests } = await serve(({ messages }, response) => {
    const prompt = messages.at(-1)?.content;
    if (prompt === "lost") return sendJson(response, 400, { error: { message: "no" } });
    if (prompt === "chat") return "<think>dim_lights(room='hall')</think>Good evening.";
    return call("dim_lights", { room: prompt === "right" ? "hall" : "attic" });
  });
  const run = [
    "intent-router",
    "run",
    "--endpoint",
    endpoint,
    "--from",
    "mine",
    "--tools",
    "tools.json",
    "--json",
  ];

  const summary: Summary = JSON.parse((await benchInProcess(run, cwd)).stdout);
  expect(requests[0]?.tools).toEqual(tools);
  expect(summary.counts).toEqual({ scored: 3, error: 1, skipped: 0 });
  expect(summary.score).toBe(2.5 / 3);
  expect(summary.metrics).toMatchObject({
    publishedRubric: 2 / 3,
    toolMatch: 1,
    argumentMatch: 2 / 3,
    bailOuts: 0,
  });
  expect(summary.tables?.find(({ title }) => title === "Confusion")?.rows).toEqual([
    ["dim_lights", "dim_lights", "2"],
    ["(no tool)", "(no tool)", "1"],
  ]);

  writeFileSync(join(cwd, "tools.json"), JSON.stringify(tools).replace('"default":5', '"default":6'));
  const resumed = await benchInProcess(["intent-router", "run", "--resume", join(cwd, summary.run)]);
  expect(resumed.exitCode).toBe(2);
  expect(resumed.stderr).toContain("the hash of bench's prompts and tools was");
});

// Macrokit's corpus and recorded runs are not ours to ship, so they are replayed where a copy lies beside the checkout.
const MACROKIT = join(packageRoot, "../shared/data/macrokit");

const recordedSchema = z.object({
  taskId: z.string(),
  prompt: z.string(),
  actualTool: z.string().nullable(),
  actualArgs: z.record(z.string(), z.unknown()).nullish(),
  rawText: z.string(),
  toolScore: z.number(),
  argsScore: z.number(),
});

if (existsSync(MACROKIT)) {
  test.each([
    { name: "qwen2.5-7b-first", published: 0.535, flagged: [0, 0], marksLost: [] },
    { name: "qwen2.5-7b-second", published: 0.945, flagged: [0, 0], marksLost: [] },
    { name: "mistral-7b", published: 0.14, flagged: [80, 88], marksLost: ["NM003", "AM008"] },
  ] as const)(
    "replaying $name gives its published $published",
    async ({ name, published, flagged, marksLost }) => {
      const recorded = z
        .array(recordedSchema)
        .parse(readJsonLines(join(MACROKIT, `runs/${name}.jsonl`)).slice(1));
      const { endpoint } = await serve(({ messages }) => {
        const reply = recorded.find(({ prompt }) => prompt === messages.at(-1)?.content);
        return reply?.actualTool ? call(reply.actualTool, reply.actualArgs ?? {}) : (reply?.rawText ?? "");
      });
      const run = [
        "intent-router",
        "run",
        "--endpoint",
        endpoint,
        "--from",
        join(MACROKIT, "corpus"),
        "--json",
      ];
      const summary: Summary = JSON.parse((await benchInProcess(run)).stdout);
      const items = summary.items.filter((item) => item.status === "scored");

      expect(summary.metrics.publishedRubric).toBe(published);
      expect(items.map(({ id, facts }) => [id, facts?.publishedRubric])).toEqual(
        recorded.map(({ taskId, toolScore, argsScore }) => [taskId, (toolScore + argsScore) / 2]),
      );
      const { length } = items.filter(({ flags }) => flags.includes("tool_call_as_text"));
      expect(length).toBeGreaterThanOrEqual(flagged[0]);
      expect(length).toBeLessThanOrEqual(flagged[1]);
      const lost = items.filter(({ score, facts }) => score < Number(facts?.publishedRubric));
      expect(lost.map(({ id }) => id)).toEqual(marksLost);
    },
  );
}
