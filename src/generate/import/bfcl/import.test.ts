import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../../test/rig/bench.ts";
import { benchInProcess as bench } from "../../../../test/rig/bench-in-process.ts";
import { startScriptedServer } from "../../../../test/rig/scripted-server.ts";
import { call, type Step } from "../../../model/scripted.ts";

const BREW = {
  name: "kettle.brew",
  description: "Brews.",
  parameters: {
    type: "dict",
    required: ["heat"],
    properties: {
      heat: { type: "float", description: "Degrees." },
      pots: { type: "tuple", items: { type: "dict", properties: { mark: { type: "any" } } } },
    },
  },
};
const user = (content: string) => ({ role: "user", content });
const asks = (id: string, functions: object[] = [BREW], before: object[] = []) => ({
  id,
  question: [[...before, user(id)]],
  function: functions,
});
const answers = (id: string, ...calls: object[]) => ({
  id,
  ground_truth: calls.map((args) => ({ "kettle.brew": args })),
});
const lines = (...records: object[]) => records.map((record) => JSON.stringify(record)).join("\n");

const EARLIER = [
  { role: "system", content: "Be brief." },
  user("Hello"),
  { role: "assistant", content: "Yes?" },
];
const DATA = {
  "BFCL_v4_simple_python.json": lines(
    asks("one"),
    asks("void"),
    asks("lost"),
    asks("twins", [BREW, { ...BREW, name: "kettle_brew" }]),
  ),
  "possible_answer/BFCL_v4_simple_python.json": lines(
    answers("void", { heat: [] }),
    answers("one", { heat: [80], pots: ["", [{ mark: ["A"] }]] }),
    answers("twins", { heat: [1] }),
  ),
  "BFCL_v4_parallel.json": lines(asks("two")),
  "possible_answer/BFCL_v4_parallel.json": lines(answers("two", { heat: [70] }, { heat: [90] })),
  "BFCL_v4_live_irrelevance.json": lines(asks("none", [], EARLIER)),
  "BFCL_v4_live_relevance.json": lines(asks("any")),
  "BFCL_v4_multi_turn_base.json": "not read",
};

function checkout(files: Record<string, string> = DATA) {
  return scratchFolder(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`gorilla/data/${path}`, text])),
  );
}
const IMPORT = ["tasks", "import", "bfcl", "gorilla", "--out", "corpus"];

test("each category is counted, and what is left out has its reason", async () => {
  const { stdout, exitCode } = await bench(IMPORT, checkout());
  expect([exitCode, stdout.trim().split("\n")]).toEqual([
    0,
    [
      "Kept 4 items in corpus:",
      "     1  live_irrelevance",
      "     1  live_relevance",
      "     1  parallel",
      "     1  simple_python",
      "Left out:",
      "  multi_turn_base: it takes several turns, with tools that run",
      "  void: no reply can pass it: the answer accepts no value for heat",
      "  lost: it has no possible answer",
      "  twins: two functions have one name, once dots become underscores",
      expect.stringContaining("intent-router run --from corpus"),
    ],
  ]);
});

test.each(["native", "json", "xml"])("the corpus is valid with --tool-format %s", async (format) => {
  const cwd = checkout();
  await bench(IMPORT, cwd);
  const { stdout } = await bench(
    ["intent-router", "validate", "--from", "corpus", "--tool-format", format],
    cwd,
  );
  expect(stdout).toContain("4 items: 4 valid");
});

test("a model gets each record's own messages and tools, and one wrong argument scores 0", async () => {
  const cwd = checkout();
  await bench(IMPORT, cwd);
  const heats = (...all: number[]) => all.map((heat) => ({ name: "kettle_brew", arguments: { heat } }));
  const replies: Record<string, Step> = {
    one: call("kettle_brew", { heat: 80, pots: [{ mark: "a" }] }),
    two: heats(90, 71),
    none: "I cannot help with that.",
    any: heats(1),
  };
  const { endpoint, requests, close } = await startScriptedServer(
    ({ messages }) => replies[messages.at(-1)?.content ?? ""],
  );
  onTestFinished(close);
  const { stdout } = await bench(
    ["intent-router", "run", "--from", "corpus", "--endpoint", endpoint, "--json"],
    cwd,
  );

  expect(JSON.parse(stdout)).toMatchObject({
    score: 0.75,
    groups: { bucket: { parallel: { score: 0 } } },
    metrics: { toolMatch: 1, argumentMatch: 0.75, publishedRubric: null },
  });
  const sentFor = (id: string) => requests.find(({ messages }) => messages.at(-1)?.content === id);
  expect([sentFor("none")?.messages, sentFor("none")?.tools]).toEqual([
    [...EARLIER, user("none")],
    undefined,
  ]);
  const properties = {
    heat: { type: "number" },
    pots: { type: "array", items: { type: "object", properties: { mark: { type: "string" } } } },
  };
  expect(sentFor("one")).toMatchObject({
    messages: [user("one")],
    tools: [
      { function: { name: "kettle_brew", parameters: { type: "object", required: ["heat"], properties } } },
    ],
  });
});

test("a BOM, CRLF and blank lines give the same corpus", async () => {
  const untidy = Object.entries(DATA).map(([path, text]) => [
    path,
    `\ufeff${text.replaceAll("\n", "\r\n\r\n")}\r\n`,
  ]);
  const corpora = [];
  for (const cwd of [checkout(), checkout(Object.fromEntries(untidy))]) {
    await bench(IMPORT, cwd);
    const folder = join(cwd, "corpus");
    corpora.push(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8")));
  }
  expect(corpora[0]).toHaveLength(4);
  expect(corpora[1]).toEqual(corpora[0]);
});

test.each<[Record<string, string>, RegExp]>([
  [{ "notes.txt": "" }, /gorilla neither is nor holds a file named like BFCL_v4_multiple\.json/],
  [
    { "BFCL_v4_multiple.json": lines(asks("a")) },
    /possible_answer\/BFCL_v4_multiple\.json: it does not exist/,
  ],
  [
    { ...DATA, "BFCL_v4_relevance.json": `${lines(asks("a"))}\n{"id"` },
    /relevance\.json:2 is not valid JSON/,
  ],
  [{ ...DATA, "BFCL_v3_parallel.json": "" }, /are the same category/],
])("bad input is refused, and nothing is written (%#)", async (files, message) => {
  const cwd = checkout(files);
  expect(await bench(IMPORT, cwd)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  expect(existsSync(join(cwd, "corpus"))).toBe(false);
});

test("an earlier import is replaced, and a user's own corpus is not", async () => {
  const cwd = checkout({ ...DATA, "../../mine/parallel.jsonl": "{}" });
  await bench(IMPORT, cwd);
  expect((await bench(IMPORT, cwd)).exitCode).toBe(0);
  expect((await bench([...IMPORT.slice(0, -1), "mine"], cwd)).stderr).toContain(
    "mine/parallel.jsonl is not from an earlier import",
  );
});
