import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { startScriptedServer } from "../../test/rig/scripted-server.ts";
import { spread, storeRun } from "../../test/rig/stored-run.ts";

const ERROR = { status: "error", cause: "endpoint" };
const OVERFLOW = { score: 0, cause: "context_overflow" };
const HALF = spread([20, 1], [20, 0]);
const BETTER = spread([30, 1], [10, 0]);

/** Each side is its results, or its results and the rest of its run. */
async function compare(incumbent, challenger, { both = {}, args = [] } = {}) {
  const out = scratchFolder();
  const store = (label, { results, ...plan }) => storeRun(out, label, results, { ...both, ...plan });
  const [a, b] = Object.entries({ old: incumbent, new: challenger }).map(([label, side]) =>
    store(label, Array.isArray(side) ? { results: side } : side),
  );
  const { stdout: text, stderr, exitCode } = await benchInProcess(["compare", a, b, ...args], out);
  const { stdout } = await benchInProcess(["compare", a, b, ...args, "--json"], out);
  return { text, stderr, exitCode, ...(stdout && JSON.parse(stdout)) };
}

describe("the verdict", () => {
  test("is for the challenger, with the items that each alone solved and the speed ratio", async () => {
    const result = await compare(HALF, { results: [0, ...BETTER.slice(1)], seconds: 25 });
    expect(result).toMatchObject({ verdict: "better", n: 40, promote: null, exitCode: 0, toSettle: null });
    expect([result.delta, result.p, result.speed.ratio]).toEqual([0.225, 24 / 2048, 0.4]);
    expect([result.onlyIncumbent, result.onlyChallenger.length]).toEqual([["item-0"], 10]);
    expect(result.text).toMatch(/new is better than old.*2\.5× as slow/s);
    expect(await compare(BETTER, HALF)).toMatchObject({ verdict: "worse", delta: -0.25, exitCode: 0 });
  });

  test("is inconclusive on five wins, and says what is left open", async () => {
    const result = await compare(HALF, spread([25, 1], [15, 0]));
    expect(result).toMatchObject({
      verdict: "inconclusive",
      p: 0.0625,
      toSettle: { items: 93, size: 0.125 },
    });
    expect(result.text).toContain("a tie cannot be ruled out.");
    expect((await compare(HALF, HALF)).text).toContain("A loss of up to 6.6 points cannot be ruled out.");
  });

  test("does not take repeats for more items", async () => {
    const result = await compare(spread([4, [0, 0, 0, 0, 0]]), spread([4, [1, 1, 1, 1, 1]]));
    expect(result).toMatchObject({ verdict: "inconclusive", n: 4, p: 0.125 });
  });

  test("weighs dimensions as the instrument's own score does", async () => {
    const both = {
      instrument: "fitness",
      groupsOf: (index) => ({ dimension: index < 8 ? "logic" : "search" }),
    };
    const result = await compare(spread([10, 0]), spread([8, 0], [2, 1]), { both });
    expect([result.delta, result.challenger.score]).toEqual([0.5, 0.5]);
  });

  test("names the groups that cannot rank, and gives the difference without them", async () => {
    const both = {
      groupsOf: (index) => ({ kind: ["easy", "easy", "fair", "hard"][Math.floor(index / 10)] }),
    };
    const result = await compare(HALF, BETTER, { both });
    expect(result.groups.kind).toMatchObject({
      easy: { unableToRank: "saturated" },
      fair: { unableToRank: null, delta: 1, n: 10 },
      hard: { unableToRank: "blind spot" },
    });
    expect([result.delta, result.withoutUnableToRank.delta]).toEqual([0.25, 1]);
  });
});

describe("what was not measured", () => {
  test("is left out and counted, and a verdict that it cannot reverse stands", async () => {
    const result = await compare([ERROR, ...HALF.slice(1)], [...BETTER.slice(0, -1), ERROR]);
    expect(result).toMatchObject({ verdict: "better", n: 38, doubt: { leftOut: { error: 2 } } });
  });

  test.each([
    ["errors", ERROR],
    ["items not run", null],
    ["prompts beyond the window", { status: "skipped", cause: "context_overflow" }],
  ])("%s that could reverse it leave no verdict", async (_, missing) => {
    const result = await compare(HALF, spread([12, missing], [18, 1], [10, 0]));
    expect(result).toMatchObject({ verdict: "inconclusive", isWithheld: true, n: 28 });
    expect(result.p).toBeLessThan(0.05);
    expect(result.text).toContain("No verdict");
  });

  test("failed repeats count as unknown too", async () => {
    const result = await compare(spread([10, [1, 0, 0]]), spread([10, [1, ERROR, ERROR]]));
    expect(result).toMatchObject({ verdict: "inconclusive", isWithheld: true, doubt: { incomplete: 10 } });
  });

  test("a missing toolchain, or a smaller sample, favours neither", async () => {
    const skipped = spread([12, { status: "skipped", cause: "no_toolchain" }], [18, 1]);
    const result = await compare(HALF, skipped);
    expect(result).toMatchObject({
      verdict: "better",
      n: 18,
      doubt: { leftOut: { skipped: 12, unshared: 10 } },
    });
  });

  test.each(["budget", "behind"])("what a sweep spared (%s) favours neither", async (stoppedFor) => {
    const spared = (score) => ({ results: spread([10, [score, null]], [30, [null, null]]), stoppedFor });
    const result = await compare(spared(1), spared(0));
    expect(result).toMatchObject({
      verdict: "worse",
      doubt: { leftOut: { spared: 30 }, incomplete: 0, reach: [-1, -1] },
    });
    expect(result.text.includes("may be better than it looks")).toBe(stoppedFor === "behind");
  });

  test("overflows withhold the verdict only from the run with the smaller window", async () => {
    const cramped = spread([20, 1], [10, OVERFLOW], [10, 0]);
    const at = (window) => compare({ results: cramped, window }, { results: BETTER, window: 16_384 });
    expect(await at(4096)).toMatchObject({ verdict: "inconclusive", doubt: { overflows: 10 } });
    expect(await at(16_384)).toMatchObject({ verdict: "better", doubt: { overflows: 0 } });
  });
});

test.each([
  ["within", spread([100, 1], [100, 0]), spread([100, 1], [100, 0])],
  ["unsettled", HALF, HALF],
  ["unsettled", spread([200, 1]), spread([180, 1], [20, ERROR])],
  ["beyond", BETTER, HALF],
])("a margin is %s", async (verdict, incumbent, challenger) => {
  const { margin } = await compare(incumbent, challenger, { args: ["--margin", "0.05"] });
  expect(margin).toEqual({ size: 0.05, verdict });
});

const judgedBy = (model, seed) => spread([3, { score: 1, facts: { judge: { model, seed } } }]);

test.each([
  [/agentic-fix, and the second of router/, HALF, { results: HALF, instrument: "router" }],
  [
    /items have changed.*item-3\)/,
    HALF,
    { results: HALF, hashOf: (index) => (index === 3 ? "new" : "hash") },
  ],
  [/different judges \(a, b\)/, judgedBy("a", 1), judgedBy("b", 1)],
  [/different judges \(a with other/, judgedBy("a", 1), judgedBy("a", 2)],
  [/has no score/, HALF, spread([40, ERROR])],
  [/--margin must be above 0/, HALF, HALF, ["--margin", "5"]],
])("refuses with %s", async (message, incumbent, challenger, args) => {
  expect(await compare(incumbent, challenger, { args })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
});

test("lists the settings that differ, as text", async () => {
  const hostile = { results: HALF, settings: { temperature: 0.7 }, hardware: "\u001b[2Jbox\u009b" };
  const { settings, text } = await compare(HALF, hostile);
  expect(settings.map(({ setting }) => setting)).toEqual(["temperature", "hardware"]);
  expect(text).toContain("But the runs were on different hardware.");
  expect(text).not.toMatch(/(?!\n)\p{Cc}/u);
});

test("a speed that is pooled over several endpoints compares only with one pooled over the same", async () => {
  const sharedBy = (...endpoints: string[]) => ({
    results: HALF,
    settings: { endpoint: endpoints[0], endpoints },
    attemptOf: (index: number) => ({ endpoint: endpoints[index % endpoints.length] }),
  });
  const { settings, text } = await compare(HALF, sharedBy("a", "b"));
  expect([settings, text]).toEqual([[], expect.stringContaining("But a run's speed is pooled")]);
  expect((await compare(sharedBy("b", "a"), sharedBy("a", "b"))).speed.caveat).toBeNull();
});

test("two remote hosts are not taken for one machine, unless --hardware says that they are alike", async () => {
  const at = (endpoint, hardware = "unknown") => ({ results: HALF, hardware, settings: { endpoint } });
  const caveatOf = async (...sides) => (await compare(...sides)).speed.caveat;
  expect(await caveatOf(at("http://gpu1:8080/v1"), at("http://gpu2:8080/v1"))).toContain("different hosts");
  expect(await caveatOf(at("http://gpu1:8080/v1"), at("http://gpu1:8081/v1"))).toBeNull();
  expect(await caveatOf(at("http://gpu1:8080/v1", "3090"), at("http://gpu2:8080/v1", "3090"))).toBeNull();
});

test("shows a spill beside the speed", async () => {
  const { text } = await compare({ results: HALF, memory: { bytes: 100, vramBytes: 75 } }, HALF);
  expect(text).toContain("old ran with 25% spilled out of VRAM.");
});

describe("a bar", () => {
  const MANY = spread([100, 1], [100, 0]);
  const FASTER = { max_loss: 0.05, min_speedup: 1.5 };
  const lastTenApart = { groupsOf: (index) => ({ codebase: index < 10 ? "small" : "large" }) };
  const losing = (count) => spread([count, 0], [200 - count, 1]);

  test.each([
    ["a clear win", true, HALF, { results: BETTER, bar: { min_gain: 0.25 } }],
    ["a clear win that is too small", false, HALF, { results: BETTER, bar: { min_gain: 0.3 } }],
    ["a gain that may be luck", false, HALF, { results: spread([25, 1], [15, 0]), bar: { min_gain: 0.1 } }],
    ["a tie", false, HALF, { results: HALF, bar: { min_gain: 0 } }],
    ["a tie with more speed", true, MANY, { results: MANY, seconds: 5, bar: FASTER }],
    ["a tie with too little speed", false, MANY, { results: MANY, seconds: 8, bar: FASTER }],
    ["a tie on too few items", false, HALF, { results: HALF, seconds: 5, bar: FASTER }],
    ["speed from other hardware", false, MANY, { results: MANY, seconds: 5, hardware: "big", bar: FASTER }],
    [
      "speed from a resume at another --concurrency",
      false,
      { results: MANY, attemptOf: (index) => ({ concurrency: index < 10 ? 1 : 8 }) },
      { results: MANY, seconds: 5, bar: FASTER },
    ],
    ["a slow win", false, HALF, { results: BETTER, seconds: 30, bar: { min_gain: 0, max_slowdown: 2 } }],
    [
      "a win at the slowest",
      true,
      HALF,
      { results: BETTER, seconds: 20, bar: { min_gain: 0, max_slowdown: 2 } },
    ],
    ["a group's chance loss", true, MANY, { results: losing(4), bar: { min_gain: 0, max_group_loss: 0.1 } }],
    ["a group's clear loss", false, MANY, { results: losing(7), bar: { min_gain: 0, max_group_loss: 0.1 } }],
  ])("on %s promotes: %s", async (_, promote, incumbent, challenger) => {
    const result = await compare(incumbent, challenger, { both: lastTenApart });
    expect([result.promote, result.exitCode]).toEqual([promote, promote ? 0 : 1]);
  });

  test("is stored before the first request, travels with the run, and cannot be changed or added", async () => {
    const [cwd, elsewhere] = [scratchFolder(), scratchFolder()];
    const bench = (...args) => benchInProcess(args, cwd);
    const writeBar = (text) => writeFileSync(join(cwd, "bar.yaml"), text);
    const runs = () => readdirSync(join(cwd, "results"));
    let storedAtFirstRequest;
    const server = await startScriptedServer(async () => {
      const folder = join(cwd, "results", runs()[0]);
      storedAtFirstRequest ??= (await import("../run/folders.ts")).readHeader(folder).bar;
      return "No idea.";
    });
    onTestFinished(server.close);
    const run = ["router", "run", "--limit", "8"];

    writeBar("\ufeff# My bar\r\nMin_Gain: 0.1\r\n");
    await bench(...run, "--endpoint", server.endpoint, "--bar", "bar.yaml");
    expect(storedAtFirstRequest).toEqual({ min_gain: 0.1 });
    const [barred] = runs();
    await bench(...run, "--model", "control:reference");
    const plain = runs().find((name) => name !== barred);
    cpSync(join(cwd, "results", barred), join(elsewhere, "copy"), { recursive: true });
    const missed = await bench("compare", plain, join(elsewhere, "copy"), "--bar", "bar.yaml");
    expect([missed.exitCode, missed.stdout]).toEqual([1, expect.stringContaining("Keep control:reference")]);

    writeBar("min_gain: 0\n");
    const refusals = [
      await bench("compare", plain, barred, "--bar", "bar.yaml"),
      await bench("compare", barred, plain, "--bar", "bar.yaml"),
      await bench("router", "run", "--resume", plain, "--bar", "bar.yaml"),
    ];
    expect(refusals.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual(
      ["registered another", "registered none", "once a run has begun"].map((why) => [
        2,
        expect.stringContaining(why),
      ]),
    );
  });

  test.each([
    ["min_gain: 5", /bar\.yaml.*five points as 0\.05/s],
    ["max_loss: 0.05", /either min_gain, or max_loss together with min_speedup/],
    ["min_gain: 0.1\nmax_slowdwn: 2", /max_slowdwn/],
    ["min_gain: 0.1", /speed has no score to hold to a bar/, "speed"],
  ])("%j is refused before anything runs", async (text, message, instrument = "router") => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "bar.yaml"), text);
    const { stderr } = await benchInProcess(
      [instrument, "run", "--model", "control:silent", "--bar", "bar.yaml"],
      cwd,
    );
    expect([stderr, readdirSync(cwd)]).toEqual([expect.stringMatching(message), ["bar.yaml"]]);
  });
});
