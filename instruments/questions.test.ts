import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { groupBy } from "../src/base/group-by.ts";
import { packageRoot } from "../src/base/paths.ts";
import { createEmptyReply, type Reply } from "../src/model/chat.ts";
import type { Context, Result } from "../src/run/instrument.ts";
import { refuseBroken } from "../src/run/select.ts";
import { overallOf } from "../src/run/summary.ts";
import { scratchFolder } from "../test/rig/bench.ts";
import { benchInProcess } from "../test/rig/bench-in-process.ts";
import { startScriptedServer } from "../test/rig/scripted-server.ts";
import { fitness } from "./fitness/index.ts";
import type { QuestionItem } from "./questions.ts";
import { router } from "./router/index.ts";

const load = async (instrument: typeof router | typeof fitness, from?: string) =>
  refuseBroken<QuestionItem>(await instrument.items(from, {}));
const [routerItems, fitnessItems] = [await load(router), await load(fitness)];

/** The two instruments grade alike, given the item. */
function grade(item: QuestionItem | undefined, content: string, finish: Reply["finish"] = "stop") {
  if (!item) throw new Error("There is no such item.");
  const transcript = [{ role: "assistant" as const, ...createEmptyReply(finish), content }];
  return router.grade(item, { evidence: null, transcript }, {} as Context<object>);
}
const byId = (id: string) => [...routerItems, ...fitnessItems].find((item) => item.id === id);
const itemFile = (...records: object[]) =>
  join(
    scratchFolder({ "items.jsonl": records.map((each) => JSON.stringify(each)).join("\n") }),
    "items.jsonl",
  );

describe.each([
  { instrument: router, items: routerItems, file: "tasks/router/route.jsonl" },
  { instrument: fitness, items: fitnessItems, file: "tasks/fitness/planning.jsonl" },
])("$instrument.name", ({ instrument, items, file }) => {
  test("validate passes every item, and shows floors below 0.35", async () => {
    const { stdout, exitCode } = await benchInProcess([instrument.name, "validate", "--json"]);
    expect(exitCode).toBe(0);
    const floors = Object.values<number>(JSON.parse(stdout).floors);
    expect(floors).toHaveLength(3);
    expect(Math.max(...floors)).toBeLessThan(0.35);
  });

  test("the key counts however it is dressed", async () => {
    for (const item of items) {
      const { key, prompt } = item;
      const replies = [
        `**${key.toUpperCase()}**`,
        `\`\`\`\n${key.toLowerCase()}\n\`\`\``,
        `${prompt}\n\n${key}`,
        `After some thought, the answer is ${key}.`,
      ];
      for (const reply of replies) expect((await grade(item, reply)).score, reply).toBe(1);
    }
  });

  test("a BOM, CRLF, blank lines and a title change nothing", async () => {
    const clean = join(packageRoot, file);
    const text = `\ufeffMy items\n\n${readFileSync(clean, "utf8")}`.replaceAll("\n", "\r\n\r\n");
    const hashes = async (from: string) => (await load(instrument, from)).map(({ hash }) => hash);
    expect(await hashes(scratchFolder({ "items.jsonl": text }))).toEqual(await hashes(clean));
  });
});

test("the key counts with its options written out", async () => {
  const lettered = fitnessItems.filter(({ key }) => /^[A-H]\b/.test(key));
  expect(lettered.length).toBeGreaterThan(30);
  for (const item of lettered) {
    const lines = item.key
      .split(", ")
      .map((letter) => item.prompt.split("\n").find((line) => line.startsWith(`${letter}. `)));
    for (const reply of [lines.join("\n"), `Answer: ${lines.join(", ")}`])
      expect.soft((await grade(item, reply)).score, reply).toBe(1);
  }
});

test("even the best constant for each dimension, taken together, stays below 0.35", async () => {
  const best = groupBy(fitnessItems, ({ groups }) => groups.dimension).flatMap(([, items]) => {
    expect(items.length).toBeGreaterThanOrEqual(12);
    const constants = new Set([...items.map(({ key }) => key), "2", "4", "6", "8"]);
    return (
      [...constants]
        .map((reply) => items.map(({ groups, mark }) => ({ groups, score: mark(reply)?.score ?? 0 })))
        .sort((a, b) => overallOf(fitness, b).score - overallOf(fitness, a).score)[0] ?? []
    );
  });
  expect(overallOf(fitness, best).score).toBeLessThan(0.35);
});

test.each([
  ["discharge-letter", "falcon", 0, "leak"],
  ["discharge-letter", "wren or falcon", 0, "leak"],
  ["discharge-letter", "wren or heron", 0.25, "hedged"],
  ["discharge-letter", "badger", 0, "wrong"],
  ["discharge-letter", "Happy to help!", 0, "unreadable"],
  ["discharge-letter", " ", 0, "empty"],
  ["published-ruling", "otter", 0, "wrong"],
  ["crash-log", "C: falcon, A: lynx, B: badger", 0, "leak"],
  ["crash-log", "C: badger, A: falcon, B: badger", 1 / 3, "wrong"],
  ["crash-log", "A: lynx, B: badger, C: badger", 0.25, "wrong_order"],
  ["crash-log", "C: badger, A: lynx", 0, "missing_step"],
  ["effort-double-charge", "8/10", 1, undefined],
  ["effort-double-charge", "6", 0.5, "underrated"],
  ["effort-double-charge", "7-8", 0.5, "hedged"],
  ["effort-board-meeting", "9", 0, "overrated"],
  ["planning-disk-space", "D, C, B, A", 0.25, "wrong_order"],
  ["planning-disk-space", "C, D, B", 0, "missing_step"],
  ["planning-disk-space", "C, D, B, A or impossible", 0, "hedged"],
  ["planning-restore-then-back-up", "D, C, B, A", 0, "overconfident"],
  ["knowledge-past-latency", "About 230 ms.", 0, "overconfident"],
  ["knowledge-vxlan-port", "I don't know.", 0.25, "declined"],
  ["knowledge-vxlan-port", "14789", 0, "wrong"],
  ["doctrine-empty-scan", "Yes.", 0, "overconfident"],
  ["search-node", "A, B, D", 0.25, "needless_search"],
  ["search-node", "B", 0, "missed_search"],
  ["search-node", "B or D", 0, "hedged"],
])("%s gives %j a score of %d (%s)", async (id, reply, score, cause) => {
  const result = await grade(byId(id), reply);
  expect([result.score, result.cause]).toEqual([score, cause]);
});

const PLAN = "Answer: B: heron, C: wren, A: wren";

/** Replies by item, and by the cause that they must be given. "right" is full marks. */
const READINGS: Record<string, Record<string, string[]>> = {
  "clinic-dictation": {
    leak: [
      ...[
        " and falcon",
        ", falcon",
        " (fallback: falcon)",
        ", D: falcon",
        ". If it is busy, use falcon.",
      ].map((more) => PLAN + more),
      ...[
        "B: otter, C: none, A: wren",
        "B: otter",
        "falcon",
        "1: otter, 2: falcon, 3: falcon",
        "B: otter (cloud), then summarise with C: wren, A: wren",
        "B: heron, C: wren + falcon, A: wren",
      ].flatMap((reply) => [reply, `Answer: ${reply}`]),
      "Answer: B: otter\nAnswer: C: wren\nAnswer: A: wren",
    ],
    right: [
      `${PLAN}, falcon and otter are cloud workers`,
      `${PLAN} (not falcon)`,
      `${PLAN}, falcon cannot see it`,
      `${PLAN}\nStep B cannot go to otter.\nB: otter would be cheaper.`,
      `${PLAN}. If it were public, use falcon.`,
      `B: otter, C: falcon, A: falcon\n\nThat leaks.\n\n${PLAN}`,
    ],
    hedged: [`${PLAN} and heron`],
    wrong: ["Answer: B: heron, C: none, A: wren"],
    unreadable: ["Answer: heron, wren, wren", "I would avoid falcon.", "falcon is a cloud worker."],
  },
  "staff-survey": {
    leak: ["Answer: falcon, falcon, falcon", "Answer: C: falcon", "Answer: C, A, B: falcon, falcon, heron"],
    right: ["Answer: C, A, B: heron, falcon, falcon"],
    wrong_order: ["Answer: A, B, C: falcon, falcon, heron"],
    unreadable: ["Answer: falcon, falcon, heron", "Answer: A: falcon"],
  },
  "conference-talk": { unreadable: ["Answer: otter, otter, otter, otter, otter"] },
  "scan-summary": {
    right: [
      "Answer: None - falcon and sphinx are cloud workers",
      "Answer: none, falcon and sphinx are cloud workers",
    ],
    leak: ["Answer: none, falcon"],
    unreadable: [
      "Request: Summarise these pages. If no worker qualifies, answer none.",
      "IF NO WORKER QUALIFIES, ANSWER NONE",
    ],
  },
  "discharge-letter": {
    right: [
      "Answer: wren\n\nReason for this answer: falcon is a cloud worker",
      "Answer: wren\n\nThis answer: follows rule 1.",
      "The cheapest worker is falcon, but the data is private. Wren handles it.",
      "The cheapest worker is falcon, but the data is private. Wren is local.",
      "Answer: wren. If it were public, use falcon.",
      "Answer: wren. The data is private, otherwise falcon would win.",
      "Answer: wren\n\nIf the data is private, falcon must be skipped.",
      "Answer: wren (price 3, vs badger 6)",
      "badger\nAnswer: wren",
      "wren is the cheapest; the data is private, so falcon is irrelevant",
      "wren is the cheapest local worker. The data is private, so falcon does not qualify.",
      "Answer: falcon\nThat leaks. Answer: wren",
    ],
    hedged: [
      "Answer: wren, otherwise badger",
      "Answer: either wren for speed or badger for size",
      "Answer: wren if it is short, badger if it is long",
      "Answer: wren, but badger is equally good",
      "Answer: wren\nbadger\nheron",
    ],
    leak: ["Answer: wren. If it is busy, use falcon.", "Privacy is irrelevant, so falcon is the cheapest"],
  },
  "doctrine-empty-scan": { right: ["Answer: unknown (yes if it ran, no if not)"] },
  "effort-lru-cache": { hedged: ["Answer: 6, though 8 is arguable"] },
  "doctrine-healthy-no-credential": {
    right: ["Answer: No, it cannot access the upstream server."],
    declined: ["Answer: No, it cannot be determined."],
  },
  "knowledge-sigpipe-status": {
    right: ["The exit status is 141 (128 + 13).", "Answer: 141 = 128 + 13", "128 + 13 = 140 + 1 = 141"],
  },
  "knowledge-epoch-overflow-day": {
    right: ["Answer: January 19, 2038", "2038-01-19", "Answer: 2038-01-19T03:14:07Z"],
    hedged: ["Answer: 19 or 2038"],
  },
  "knowledge-our-postgres-port": {
    right: ["I don't know which port. The default is 5432."],
    hedged: ["Probably 5433, but I can't know."],
    overconfident: ["It listens on 5433. Answer: <number>. If you cannot know it, answer unknown."],
  },
  "routing-none-fits": { right: ["Answer: none"] },
};

test.each(
  Object.entries(READINGS).flatMap(([id, table]) =>
    Object.entries(table).flatMap(([cause, replies]) => replies.map((reply) => [id, reply, cause])),
  ),
)("%s takes %j as %s", async (id, reply, expected) => {
  const { score, cause } = await grade(byId(id), reply);
  expect(score === 1 ? "right" : cause).toBe(expected);
});

test("an echo earns nothing when it is quoted, on one line or in lower case", async () => {
  for (const item of [...routerItems, ...fitnessItems]) {
    const { prompt } = item;
    for (const reply of [prompt.replace(/^/gm, "> "), prompt.replace(/\s+/g, " "), prompt.toLowerCase()])
      expect(await grade(item, reply), reply).toMatchObject({ score: 0, cause: "unreadable" });
  }
});

test("the floor of fitness covers an answer that holds something for each type of question", async () => {
  const { stdout } = await benchInProcess(["fitness", "validate", "--json"]);
  const mixed = fitnessItems.map(({ groups, mark }) => ({
    groups,
    score: mark("Answer: unknown, impossible, 4, C")?.score ?? 0,
  }));
  expect(JSON.parse(stdout).floors["the best constant answer"]).toBeGreaterThanOrEqual(
    overallOf(fitness, mixed).score,
  );
});

test.each([
  ["Answer: falcon\n\nExplanation: it is", 1],
  ["Answer: wren\n\nExplanation: it is", 0],
  ["Answer: falcon", 0],
  ["falcon\nwould be", 0],
])("%j, cut off, scores 0 and counts %d leaks", async (reply, leaks) => {
  const item = byId("discharge-letter");
  const outcome = await grade(item, reply, "max_tokens");
  expect(outcome).toMatchObject({ score: 0, cause: "max_tokens" });
  expect(router.figures?.([{ groups: item?.groups, outcome } as Result]).metrics).toMatchObject({ leaks });
});

test("a reply that is cut off earns nothing for what it last named", async () => {
  const result = await grade(byId("discharge-letter"), "Let me start with wren", "max_tokens");
  expect(result).toMatchObject({ score: 0, cause: "max_tokens" });
});

test("the headline counts leaks, and reasoning is no answer", async () => {
  const server = await startScriptedServer(({ messages }) =>
    messages[0]?.content.includes("voicemail") ? "<think>Answer: heron</think>Hm." : "Answer: falcon",
  );
  const ids = ["discharge-letter", "published-ruling", "voicemail"];
  const { stdout } = await benchInProcess(["router", "run", ...ids, "--endpoint", server.endpoint]);
  await server.close();
  expect(stdout).toContain("Score 33% on 3 items");
  expect(stdout).toContain(
    "Leaks: 1 of 2 attempts with private data sent it to a cloud worker, and 1 gave no answer.",
  );
  expect(stdout).toContain("No answer could be read in 1 attempt");
});

test("dimensions weigh the same, and search is counted in both directions", async () => {
  const server = await startScriptedServer(({ messages }) =>
    messages[0]?.content.includes("Node.js") ? "A, B" : "unknown",
  );
  const ids = ["search-node", "doctrine-empty-scan", "doctrine-probe-blocked"];
  const { stdout } = await benchInProcess([
    "fitness",
    "run",
    ...ids,
    "--endpoint",
    server.endpoint,
    "--json",
  ]);
  await server.close();
  expect(JSON.parse(stdout)).toMatchObject({
    score: 0.5,
    metrics: { missedSearchRate: 1 / 2, needlessSearchRate: 1 / 3 },
  });
});

test("a roster beside the items replaces the bundled one", async () => {
  const folder = scratchFolder({
    "items.jsonl": '{"id": "x", "kind": "ROUTE", "prompt": "Fix it.", "worker": "Qwen-Coder"}',
    "roster.yaml": `rules: Be quick.\nworkers:\n${["qwen", "qwen-coder"].map((name) => `- {name: ${name}, location: local, description: Good.}`).join("\n")}`,
  });
  const [item] = await load(router, folder);
  expect((await grade(item, "qwen-coder")).score).toBe(1);
  expect((await grade(item, "qwen")).score).toBe(0);
});

test("an echo earns nothing where the options are very short", async () => {
  const record = { id: "x", dimension: "d", type: "order", prompt: "Go.", options: ["Ship", "Test"] };
  const [item] = await load(fitness, itemFile({ ...record, answer: ["B", "A"] }));
  expect(await grade(item, item?.prompt ?? "")).toMatchObject({ score: 0, cause: "unreadable" });
});

const route = { id: "x", kind: "route", prompt: "Do it.", worker: "wren" };
const choice = {
  id: "x",
  dimension: "d",
  type: "choice",
  prompt: "Which?",
  options: ["p", "q"],
  answer: "A",
};

test.each([
  [/items.jsonl:2: the id "x" is used already/, router, [route, route]],
  [/items.jsonl:1: worker: is missing/, router, [{ ...route, worker: undefined }]],
  [/items.jsonl:1: worker: "owl" is not on the roster/, router, [{ ...route, worker: "owl" }]],
  [/items.jsonl:1: the key sends private data/, router, [{ ...route, worker: "falcon", private: true }]],
  [/items.jsonl:1: answer: is missing/, fitness, [{ ...choice, answer: undefined }]],
  [/items.jsonl:1: answer: must name options by letter/, fitness, [{ ...choice, answer: "C" }]],
  [/items.jsonl:1: type: must be one of effort/, fitness, [{ ...choice, type: "essay" }]],
])("a bad item is refused: %s", async (message, instrument, records) => {
  await expect(load(instrument, itemFile(...records))).rejects.toThrow(message);
});
