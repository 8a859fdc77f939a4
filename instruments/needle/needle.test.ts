import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import {
  delta,
  type Script,
  sendEvents,
  sendJson,
  startScriptedServer,
} from "../../test/rig/scripted-server.ts";

/** Reads the answer out of the prompt, as a perfect model would. */
function answerTo(prompt: string): string {
  const question = prompt.slice(prompt.lastIndexOf("\n"));
  const keeper = /that (\w+) is in charge/.exec(question)?.[1];
  const subject = keeper
    ? new RegExp(`${keeper} is in charge of the (\\w+ \\w+)`).exec(prompt)?.[1]
    : /of the (.*)\?/.exec(question)?.[1];
  return new RegExp(`code of the ${subject} is (\\d+)`).exec(prompt)?.[1] ?? "NONE";
}

const countOf = (prompt: string) => 10 + Math.round(prompt.length / 3);

type Behaviour = { content?: string; finish?: string; usage?: object | null; timings?: object };

/** A perfect model at three characters a token, but for what `behave` changes. */
function reader(
  behave: (prompt: string, tokens: number) => Behaviour | Promise<Behaviour> = () => ({}),
): Script {
  return async ({ messages: [{ content: prompt }] }, response) => {
    const {
      content = answerTo(prompt),
      finish = "stop",
      usage,
      timings,
    } = await behave(prompt, countOf(prompt));
    const counts = usage === null ? null : { prompt_tokens: countOf(prompt), completion_tokens: 4, ...usage };
    return sendEvents(response, [delta({ content }, finish), { usage: counts, timings }]);
  };
}

async function run(script: Script, flags: string, routes = {}) {
  const server = await startScriptedServer(script, { routes });
  onTestFinished(server.close);
  const cwd = scratchFolder();
  const args = ["needle", "run", "--endpoint", server.endpoint, "--json", ...flags.split(" ")];
  const { stdout, exitCode } = await benchInProcess(args, cwd);
  const summary = JSON.parse(stdout);
  const prompts = server.requests
    .filter((body) => body.max_tokens !== 1)
    .map(({ messages }) => messages[0].content);
  const stored = readFileSync(join(cwd, summary.run, "attempts.jsonl"), "utf8");
  const at = (depth: number) => summary.items.filter(({ id }) => id.startsWith(`${depth}-`));
  return { ...summary, exitCode, prompts, stored, at };
}

const fiveOf = (item: object) => Array(5).fill(expect.objectContaining(item));
const haystackOf = (prompt: string) => prompt.slice(0, prompt.lastIndexOf("\n"));

test("depths are true by the server's count, questions share a haystack, and cache hits give no prefill speed", async () => {
  const seen = new Set<string>();
  const caching = reader((prompt, tokens) => {
    const cached = seen.has(haystackOf(prompt)) ? tokens - 10 : 0;
    seen.add(haystackOf(prompt));
    return { timings: { cache_n: cached, prompt_n: tokens - cached, prompt_ms: cached ? 1 : tokens / 2 } };
  });
  const [first, again, reseeded] = [
    await run(caching, "--depths 1000,64000"),
    await run(reader(), "--depths 1000 --repeats 1"),
    await run(reader(), "--depths 1000 --repeats 1 --seed 7"),
  ];
  expect(first).toMatchObject({ exitCode: 0, score: 1, n: 10, counts: { scored: 20, skipped: 0 } });
  expect(first.metrics).toMatchObject({ effectiveContext: 64_000, "prefillTokensPerSecond@64000": 2000 });
  first.prompts.forEach((prompt, index) => {
    expect(Math.abs(countOf(prompt) / (index % 10 < 5 ? 1000 : 64_000) - 1)).toBeLessThan(0.03);
  });
  expect(new Set(first.prompts.map(haystackOf)).size).toBe(4);
  expect(first.stored.length).toBeLessThan(60_000);
  expect(again.prompts).toEqual(first.prompts.slice(0, 5));
  expect(answerTo(reseeded.prompts[0])).not.toBe(answerTo(again.prompts[0]));
});

test.each<[string, Script]>([
  [
    "cuts it to half its window",
    reader((_, n) => (n > 2048 ? { content: "NONE", usage: { prompt_tokens: 1026 } } : {})),
  ],
  [
    "cuts a twentieth of it",
    reader((_, n) => (n > 3800 ? { content: "NONE", usage: { prompt_tokens: 3800 } } : {})),
  ],
  [
    "refuses it",
    (body, response) =>
      countOf(body.messages[0].content) > 2048
        ? sendJson(response, 400, { error: { type: "exceed_context_size_error", n_ctx: 2048 } })
        : reader()(body, response),
  ],
  ["answers with no text and no count", reader((_, n) => (n > 2048 ? { content: "", usage: null } : {}))],
  [
    "fails for want of context",
    (body, response) =>
      countOf(body.messages[0].content) > 2048
        ? sendJson(response, 500, { error: { message: "Context size has been exceeded." } })
        : reader()(body, response),
  ],
])("a depth is skipped, and not sent again, when the server %s", async (_, script) => {
  const result = await run(script, "--depths 1000,4000,9000 --repeats 1");
  expect(result).toMatchObject({ exitCode: 0, score: 1, counts: { scored: 5, skipped: 10, error: 0 } });
  expect(result.at(4000)).toEqual(
    fiveOf({ cause: "truncated_prompt", detail: expect.stringContaining("to 5120") }),
  );
  expect(result.metrics).toMatchObject({ effectiveContext: 1000, "accuracy@4000": null });
  expect(result.notes[0]).toContain("at least 1000 tokens (4000 was not measured)");
  expect(new Set(result.prompts).size).toBeLessThanOrEqual(7);
});

test("a known window skips a longer depth unsent, and of a shorter one only the reply that outgrew it", async () => {
  let asked = 0;
  const rambler = reader((prompt) =>
    prompt.length > 2700 && asked++ === 0
      ? { finish: "length", usage: { completion_tokens: 2048 - countOf(prompt) } }
      : {},
  );
  const props = { default_generation_settings: { n_ctx: 2048 } };
  const result = await run(rambler, "--depths 1000,2048 --repeats 1", { "/props": props });
  expect(result.at(1000).map(({ status }) => status)).toEqual(["skipped", ...Array(4).fill("scored")]);
  expect(result.at(2048)).toEqual(fiveOf({ status: "skipped", detail: expect.stringContaining("-c 3072") }));
  expect(result.prompts).toHaveLength(5);
});

test("a haystack that the sample sized wrongly is sized again", async () => {
  const count = (tokens: number) => Math.round(tokens > 2000 ? tokens * 1.06 : tokens);
  const result = await run(
    reader((_, n) => ({ usage: { prompt_tokens: count(n) } })),
    "--depths 8000 --repeats 1",
  );
  expect(result.counts.scored).toBe(5);
  expect(Math.abs(result.metrics["promptTokens@8000"] / 8000 - 1)).toBeLessThan(0.01);
});

test("a miss ends the effective context, and a reply at the token cap is no miss", async () => {
  const script = reader((prompt, tokens) => {
    if (tokens > 3000) return { content: "Let me see", finish: "length" };
    return tokens > 1500 && prompt.endsWith("charge of?") ? { content: "NONE" } : {};
  });
  const { metrics, notes, at } = await run(script, "--depths 1000,2000,4000 --repeats 1 --max-tokens 4");
  expect(at(4000)).toEqual(fiveOf({ score: 0, cause: "max_tokens" }));
  expect(metrics).toMatchObject({ effectiveContext: 1000, "accuracy@2000": 0.8, "accuracy@4000": null });
  expect(notes[1]).toContain("at least 2000 tokens (too many replies were cut off at 4000)");
  expect(notes[2]).toContain("includes 5 cut-off answers as 0. The table of right answers does not");
});

test("a perfect reader of a haystack without its needles gets only the absent question right", async () => {
  const script = reader((prompt) => ({
    content: answerTo(prompt.replace(/The access code of [^.]*\./g, "")),
  }));
  const { metrics, at } = await run(script, "--depths 1000 --repeats 1");
  expect(
    at(1000)
      .filter(({ score }) => score > 0)
      .map(({ id }) => id),
  ).toEqual(["1000-absent"]);
  expect(metrics.retrievalContext).toBeNull();
});

test("with a cache that the server does not report, only a slow first question gives a prefill speed", async () => {
  let isCold = true;
  const script = reader(async (prompt, tokens) => {
    if (tokens > 1500 && isCold) [isCold] = [false, await sleep(1000)];
    return prompt.length > 2700 && tokens < 1500 ? sleep(150, {}) : {};
  });
  const { metrics, notes } = await run(script, "--depths 1000,2000 --repeats 1");
  expect(notes.at(-1)).toContain("Prefill speed is unknown at 1000: the server does not report its cache");
  expect(metrics["prefillTokensPerSecond@1000"]).toBeNull();
  expect(metrics["prefillTokensPerSecond@2000"]).toBeGreaterThan(500);
  expect(metrics["prefillTokensPerSecond@2000"]).toBeLessThan(2060);
});

test("a server that counts no tokens is scored, with a warning and no speeds", async () => {
  const { score, notes, metrics } = await run(
    reader(() => ({ usage: null })),
    "--depths 1000 --repeats 1",
  );
  expect([score, metrics["promptTokens@1000"], metrics["prefillTokensPerSecond@1000"]]).toEqual([
    1,
    null,
    null,
  ]);
  expect(notes.at(-1)).toContain("no usable token count for 5 prompts");
});

test("misses on a server that counts no tokens do not end the effective context", async () => {
  const script = reader((_, n) => ({ usage: null, ...(n > 3000 && { content: "NONE" }) }));
  const { notes } = await run(script, "--depths 1000,4000 --repeats 1");
  expect(notes[0]).toContain("at least 1000 tokens (4000 may have been cut by the server)");
  expect(notes).toContain("Prefill speed is unknown at 1000, 4000: the server counts no prompt tokens.");
});

test("silence that the server counted is a miss", async () => {
  const { at, notes } = await run(
    reader(() => ({ content: "" })),
    "--depths 1000 --repeats 1",
  );
  expect(at(1000)).toEqual(fiveOf({ score: 0, cause: "empty" }));
  expect(notes[0]).toContain("below 1000 tokens");
});

test("no effective context is claimed from a part of a depth's questions", async () => {
  const { metrics, notes } = await run(reader(), "--depths 1000 --repeats 1 --limit 1");
  expect(metrics.effectiveContext).toBeNull();
  expect(notes[0]).toContain("unknown (only 1 of 5 questions measured at 1000)");
});

/** Counts only the question on a haystack that it has seen, and fails the two-hop question. */
function leavingOutCache(): Script {
  const seen = new Set<string>();
  return reader((prompt) => {
    const isCached = prompt.includes("\n") && seen.has(haystackOf(prompt));
    seen.add(haystackOf(prompt));
    return {
      ...(isCached && { usage: { prompt_tokens: 12 } }),
      ...(prompt.endsWith("charge of?") && { content: "NONE" }),
    };
  });
}

test("a count that leaves out the cache is no cut, once the haystack was counted whole", async () => {
  const { counts, metrics, at } = await run(leavingOutCache(), "--depths 2000,4000 --repeats 1");
  expect(counts).toEqual({ scored: 10, skipped: 0, error: 0 });
  expect(at(4000)[3]).toMatchObject({ score: 0, cause: "not_found" });
  expect(metrics).toMatchObject({ retrievalContext: 4000, "accuracy@4000": 0.8 });
  expect(metrics["promptTokens@4000"]).toBeGreaterThan(3880);
});

test("a question that is lost on a whole haystack does not keep longer depths from being asked", async () => {
  const script = reader((prompt, n) =>
    n < 1500 && prompt.endsWith("charge of?") ? { content: "", usage: null } : {},
  );
  const { counts, notes } = await run(script, "--depths 1000,2000 --repeats 1");
  expect(counts).toEqual({ scored: 9, skipped: 1, error: 0 });
  expect(notes[0]).toContain("only 4 of 5 questions measured at 1000");
});

test("a long template in the cache leaves a prefill speed", async () => {
  const script = reader((_, n) => (n > 900 ? { timings: { cache_n: 300, prompt_ms: (n - 300) / 2 } } : {}));
  const { metrics } = await run(script, "--depths 1000 --repeats 1");
  expect(metrics["prefillTokensPerSecond@1000"]).toBe(2000);
});

test("the reference scores 1 with any seed, and too many needles for a depth are refused", async () => {
  const [reference, crowded] = await Promise.all([
    bench("needle run --model control:reference --depths 1000 --seed 9 --json".split(" ")),
    bench("needle run --model control:reference --depths 1000 --needles 20".split(" ")),
  ]);
  expect(JSON.parse(reference.stdout)).toMatchObject({ score: 1, counts: { scored: 10 } });
  expect([crowded.exitCode, crowded.stderr]).toEqual([
    2,
    expect.stringContaining("--depths of 2200 or more"),
  ]);
});
