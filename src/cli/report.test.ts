import { linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parseHTML } from "linkedom";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { delta, sendEvents, sendJson, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { replyOf, spread, storeRun } from "../../test/rig/stored-run.ts";

const FILES = ["--html", "r.html", "--markdown", "r.md", "--csv", "r.csv"];
const ERROR = { status: "error", cause: "endpoint", detail: "lost" };
const CONTROL = { deployment: { server: "control", model: "control:reference", identity: {}, request: {} } };

function setUp(files = {}) {
  const cwd = scratchFolder(files);
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  return {
    cwd,
    read,
    store: (...plan) => storeRun(join(cwd, "results"), ...plan),
    async report(args = [], env = {}) {
      const result = await benchInProcess(["report", ...args, ...FILES], cwd, env);
      expect(result.exitCode, result.stderr).toBe(0);
      const { document } = parseHTML(read("r.html"));
      const texts = (selector) =>
        [...document.querySelectorAll(selector)].map(({ textContent }) => textContent);
      const packs = texts("script[id]").map((pack) => gunzipSync(Buffer.from(pack, "base64")).toString());
      return { ...result, texts, packs, html: read("r.html"), markdown: read("r.md"), csv: read("r.csv") };
    },
  };
}

/** For cells that hold no comma. */
function rowsOf(csv) {
  const [names, ...rows] = csv
    .trim()
    .split("\n")
    .map((line) => line.replaceAll('"', "").split(","));
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
}

describe("the verdict", () => {
  const [strong, weak] = [spread([28, 1], [2, 0]), spread([6, 1], [24, 0])];
  const coding = { instrument: "coding-suite" };

  test.each([
    ["a scored 93% on 30 items.", [["a", strong]]],
    [
      "b is better than a.",
      [
        ["a", weak],
        ["b", strong],
      ],
    ],
    [
      "Inconclusive: these items do not separate b from a.",
      [
        ["a", weak],
        ["b", weak],
      ],
    ],
    [
      "No verdict: no item is scored in both runs.",
      [
        ["a", [1, ERROR]],
        ["b", [ERROR, 1]],
      ],
    ],
    [
      "No model scored above 0.",
      [
        ["a", [0]],
        ["b", [0]],
      ],
    ],
    [
      "b is clearly ahead.",
      [
        ["a", weak],
        ["b", strong],
        ["c", weak],
      ],
    ],
    [
      "2 models tie for best on agentic-fix.",
      [
        ["a", weak],
        ["b", strong],
        ["c", strong],
      ],
    ],
    [
      "a scored 20% on 30 items.",
      [
        ["a", weak],
        ["control:reference", strong, CONTROL],
      ],
    ],
    ["Only scripted controls ran, so no model is ranked.", [["control:reference", strong, CONTROL]]],
    ["Measurements of a, with no score to rank by.", [["a", [ERROR]]]],
    [
      "No two models ran the same items, so none is ranked against another.",
      [
        ["a", weak],
        ["b", strong, { hashOf: () => "other" }],
      ],
    ],
    [
      "b is best, or tied for best, wherever models were compared.",
      [
        ["a", weak],
        ["b", strong],
        ["a", weak, coding],
        ["b", weak, coding],
      ],
    ],
    [
      "No one model is shown to lead everywhere. Choose by role.",
      [
        ["a", weak],
        ["b", strong],
        ["a", strong, coding],
        ["b", weak, coding],
      ],
    ],
  ])("%s", async (headline, runs) => {
    const rig = setUp();
    for (const run of runs) rig.store(...run);
    const { texts, markdown } = await rig.report();
    expect([texts("h1"), markdown.split("\n")[0]]).toEqual([[headline], `# ${headline}`]);
  });

  test("of two named runs the first is the incumbent, and the terminal ends with the shortlist", async () => {
    const rig = setUp();
    const [a, b] = [rig.store("a", weak), rig.store("b", strong), rig.store("c", strong)];
    const { texts, stdout, csv } = await rig.report([basename(b), a]);
    expect(texts("h1")).toEqual(["a is worse than b."]);
    expect(stdout.split("\n\n\n").at(-1)).toMatch(/^agent: b is clearly ahead/);
    expect(rowsOf(csv)).toHaveLength(60);
  });

  test("a model that was run again has one row, and both runs are in the ledger, the table of runs and the CSV", async () => {
    const rig = setUp();
    const names = [rig.store("a", weak), rig.store("a", strong)].map((folder) => basename(folder));
    const { texts, stdout, html, csv } = await rig.report();
    expect(texts(".scores .score")).toEqual(["93% 78–99%"]);
    for (const text of [stdout, html, csv]) for (const name of names) expect(text).toContain(name);
    expect(JSON.parse((await rig.report(["--json"])).stdout)).toHaveLength(2);
  });
});

test("the frontier has those that nothing beats on both counts, and needs like hardware", async () => {
  const rig = setUp();
  const plans = { quick: [3, 1], beaten: [3, 5], good: [9, 8], idle: [0, 0.1] };
  for (const [name, [solved, seconds]] of Object.entries(plans))
    rig.store(name, spread([solved, 1], [10 - solved, 0]), { seconds });
  rig.store("begun", spread([2, 1], [8, null]), { seconds: 0.5 });
  expect((await rig.report()).texts(".frontier")[0]).toMatch(/in blue: quick, good\. .*hollow/s);
  rig.store("elsewhere", spread([10, 1]), { hardware: "another box" });
  expect((await rig.report()).texts(".frontier")[0]).toContain("No frontier is drawn");
});

test("errors, skips and items not run are no failures, and what is unknown is not 0", async () => {
  const rig = setUp();
  const usages = [
    [
      { promptTokens: 1000, cachedTokens: 0, prefillMs: 1000 },
      { promptTokens: 1500, cachedTokens: 1000, prefillMs: 2000 },
    ],
    // With no word of the cache, this wait may have been for ten tokens or for all of them.
    [{ promptTokens: 1000, firstTokenMs: 10 }],
  ];
  const replies = (list) =>
    list.map((usage) =>
      replyOf({ usage: { ...usage, completionTokens: 50, generationMs: 2000, totalMs: 1 } }),
    );
  const results = [
    1,
    { score: 0, cause: "max_turns" },
    ERROR,
    { status: "skipped", cause: "no_toolchain" },
    null,
  ];
  rig.store("timed", results, { attemptOf: (index) => ({ transcript: replies(usages[index] ?? []) }) });
  rig.store("untimed", [1, 1, 1, 1, 0.5]);
  const { texts, csv, markdown } = await rig.report();

  const figures = (row) => [
    row.status,
    row.score,
    row.completion_tokens,
    row.prefill_tokens_per_second,
    row.generation_tokens_per_second,
  ];
  expect(
    rowsOf(csv)
      .filter(({ label }) => label === "timed")
      .map(figures),
  ).toEqual([
    ["scored", "1", "100", "500", "25"],
    ["scored", "0", "50", "", "25"],
    ["error", "", "", "", ""],
    ["skipped", "", "", "", ""],
    ["not_run", "", "", "", ""],
  ]);
  expect(texts(".grid td")).toEqual(["✓", "✓", "✓", "✕", "✓", "!", "✓", "–", "50", ""]);
  expect([texts(".grid button.fail"), texts(".grid .differs th")]).toEqual([["✕"], ["item-1"]]);
  expect(texts('[data-unit="tokens/s"]')).toEqual(["unknown", "25"]);
  expect(markdown).toContain("- timed: Some attempts fell short at the turn limit (--max-turns 40).");
  expect(texts(".cause.apart")).toEqual(["error (endpoint): 1", "skipped (no_toolchain): 1", "not run: 1"]);
  expect(markdown).toContain(
    "| timed | ran out of turns: 1 | error (endpoint): 1, skipped (no_toolchain): 1, not run: 1 |",
  );
});

test("needle gets a heat map, speed a table with no score, and a control its mark", async () => {
  const rig = setUp();
  const server = await startScriptedServer(() => "NONE");
  onTestFinished(() => server.close());
  const needle = ["needle", "run", "--depths", "600,1200", "--needles", "1", "--repeats", "1"];
  for (const args of [
    [...needle, "--endpoint", server.endpoint],
    [...needle, "--model", "control:reference"],
    ["speed", "run", "generation", "--endpoint", server.endpoint],
  ])
    expect(await benchInProcess(args, rig.cwd)).toMatchObject({ exitCode: 0 });
  const { texts, csv } = await rig.report();
  expect(texts(".maps h4")).toEqual(["scripted", "control:reference control"]);
  expect(texts('.maps [aria-label="text"] text').join(" ")).toBe(
    "0/1 0/1 1/1 0/1 0/1 1/1 1/1 1/1 1/1 1/1 1/1 1/1",
  );
  expect(texts("#suite-2 > .scroller td").slice(0, 1)).toEqual(["unknown"]);
  expect(
    rowsOf(csv)
      .filter(({ instrument }) => instrument === "speed")
      .map(({ score }) => score),
  ).toEqual(["", "", ""]);
});

test("a name or a cause stays text in the terminal, Markdown and CSV", async () => {
  const rig = setUp();
  const name = "=1+1;@x \x1b]0;title\x07\x1b[2J\x9b31m<script>|![a](http://b)\n# c";
  const folders = [name, "\t-2+3"].map((label) =>
    rig.store(label, [1, { score: 0, cause: name, detail: name }], { hardware: name }),
  );
  for (const args of [[], folders]) {
    const { stdout, stderr, markdown, csv, html } = await rig.report(args);
    expect(stdout + stderr + markdown + csv + html.replaceAll("\t", "")).not.toMatch(/(?!\n)\p{Cc}/u);
    expect(markdown).toContain("| \\=1+1;\\@x &lt;script&gt;\\|!\\[a\\](http\\://b) \\# c |");
    expect(markdown).not.toContain("<");
    expect(csv).toContain(`,"'=1+1;@x <script>|![a](http://b) # c",`);
    expect(csv).not.toMatch(/(^|,)"?\s*[=+\-@]/m);
  }
});

describe("the API key", () => {
  const key = 'sk-canary/"5512"&more';
  const isAnywhereIn = (texts) => texts.join().includes("sk-canary");

  test("is taken out of a run that holds it", async () => {
    const rig = setUp({ ".env": `API_KEY='${key}'\nMODEL=a\n` });
    const call = { id: "1", name: "run", arguments: JSON.stringify({ command: `echo ${key}` }) };
    const transcript = [replyOf({ content: `Bearer ${key}`, reasoning: key, toolCalls: [call] })];
    rig.store("a", [{ score: 0, detail: key }], {
      settings: { extraBody: { key } },
      attemptOf: () => ({ transcript }),
    });
    const { html, markdown, csv, packs } = await rig.report();
    expect(packs.join()).toContain("Bearer [API_KEY]");
    expect(isAnywhereIn([html, markdown, csv, ...packs])).toBe(false);
  });

  test("is in no stored run or report when a server echoes it", async () => {
    const rig = setUp();
    const echoes = [
      (response) => sendJson(response, 400, { error: `bad request from ${key}` }),
      () => `Authorization: Bearer ${key}`,
      () => [{ name: "route", arguments: { key } }],
      (response) =>
        sendEvents(response, [
          delta({ reasoning: key.slice(0, 5) }),
          delta({ reasoning: key.slice(5) }, "stop"),
        ]),
    ];
    const server = await startScriptedServer((_, response) => echoes[server.requests.length - 1](response));
    onTestFinished(() => server.close());
    const args = ["router", "run", "--limit", String(echoes.length), "--endpoint", server.endpoint];
    const { stdout, stderr } = await benchInProcess(args, rig.cwd, { API_KEY: key });
    const folder = join("results", readdirSync(join(rig.cwd, "results"))[0]);
    const stored = readdirSync(join(rig.cwd, folder)).map((name) => rig.read(join(folder, name)));
    // Without the key, the report could not take it out.
    const { html, markdown, csv, packs } = await rig.report();
    expect(packs.filter((pack) => pack.includes("[API_KEY]"))).toHaveLength(echoes.length);
    expect(isAnywhereIn([stdout, stderr, ...stored, html, markdown, csv, ...packs])).toBe(false);
  });
});

test("a report never overwrites a run, and a bad destination stops them all", async () => {
  const rig = setUp({ "notes.txt": "", "results/night/sweep.json": "{}" });
  const run = join("results", basename(rig.store("a", [1])));
  const contents = () => readdirSync(join(rig.cwd, run)).map((name) => [name, rig.read(join(run, name))]);
  const before = contents();
  symlinkSync(join(run, "grades.jsonl"), join(rig.cwd, "link.csv"));
  symlinkSync(run, join(rig.cwd, "latest"));
  for (const [file, message] of [
    [`${run}/attempts.jsonl`, "a part of a stored run"],
    [`${run}/Summary.JSON`, "a part of a stored run"],
    ["link.csv", "a part of a stored run"],
    ["latest/run.json", "a part of a stored run"],
    ["results/night/sweep.json", "a part of a stored run"],
    [run, "not a file"],
    ["new/", "not a file"],
    ["./r.md", "one file"],
  ]) {
    const result = await benchInProcess(["report", "--markdown", "r.md", "--csv", file], rig.cwd);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
  expect(readdirSync(rig.cwd)).not.toContain("r.md");
  expect(await benchInProcess(["report", "--csv", "notes.txt/r.csv"], rig.cwd)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Cannot write notes.txt/r.csv"),
  });
  linkSync(join(rig.cwd, run, "run.json"), join(rig.cwd, "r.csv"));
  expect((await rig.report()).csv).toMatch(/^run,/);
  expect(contents()).toEqual(before);
});

test("the ledger shows a cap that makes a model another contender", async () => {
  const { store, report } = setUp();
  store("qwen", [1]);
  store("qwen", [0], { settings: { maxTokens: 500, maxTurns: 5 } });
  expect((await report()).stdout).toMatch(
    / t=0 max-tokens=500 max-turns=5 builtin v1 +0% .*\n.* t=0 builtin v1 +100% /,
  );
});
