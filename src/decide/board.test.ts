import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { loadInstrument } from "../../instruments/registry.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { spread, storeRun } from "../../test/rig/stored-run.ts";
import { renderLedger } from "../report/ledger.ts";
import { renderShortlist } from "../report/shortlist.ts";
import { boardsOf, latestRuns } from "./board.ts";
import { ledgerOf } from "./ledger.ts";
import { openAllIn, openMeasured } from "./measured.ts";

const solving = (count) => spread([count, 1], [40 - count, 0]);

function open(...runs) {
  const out = scratchFolder();
  return Promise.all(runs.map((run) => openMeasured(storeRun(out, ...run), loadInstrument)));
}

const placesOf = (runs) =>
  boardsOf(runs).map(({ rows }) => rows.map(({ name, place }) => `${name} ${place}`));

test("ties are ties, and a dropped model is behind and partial", async () => {
  const runs = await open(
    ["weak", solving(10)],
    ["quick", solving(28), { seconds: 5, memory: { bytes: 100, vramBytes: 75 } }],
    ["strong", solving(30)],
    ["dropped", spread([13, 1], [7, 0], [20, null]), { stoppedFor: "behind" }],
    ["begun", spread([3, 1], [37, null])],
  );
  expect(placesOf(runs)).toEqual([
    ["strong best", "quick tied", "begun unsettled", "dropped behind", "weak behind"],
  ]);
  expect(boardsOf(runs)[0].rows[1]).toMatchObject({ solvedPerHour: 504, spill: 0.25 });
  const text = stripVTControlCharacters(renderShortlist(boardsOf(runs)));
  expect(text).toContain(
    "agent: A tie on these items: strong, quick. Of these, quick solves the most in an hour.",
  );
  expect(text).toContain("25% spilled out of VRAM");
  expect(text).toContain("partial: dropped as clearly behind, 20 of 40 not finished");
});

test("a lead in speed of a few percent names no fastest", async () => {
  const runs = await open(["a", solving(30)], ["b", solving(30), { seconds: 9.5 }]);
  expect(stripVTControlCharacters(renderShortlist(boardsOf(runs)))).toMatch(
    /A tie on these items: \w, \w\.$/m,
  );
});

test("leaving out the hard items wins nothing, and errors lose nothing", async () => {
  const runs = await open(
    ["short", spread([15, 1], [25, { status: "skipped", cause: "context_overflow" }])],
    ["unlucky", spread([15, 1], [25, { status: "error", cause: "endpoint" }])],
    ["long", solving(35)],
  );
  expect(placesOf(runs)).toEqual([["long best", "unlucky unsettled", "short behind"]]);
});

test("a run is unsettled only if what it lacks could change its place", async () => {
  const error = { status: "error", cause: "endpoint" };
  const placesBeside = async (results) => placesOf(await open(["top", solving(30)], ["other", results]))[0];
  expect(await placesBeside(solving(29).with(0, error))).toEqual(["top best", "other tied"]);
  expect(await placesBeside(solving(29).with(0, null))).toEqual(["top best", "other tied"]);
  const couldTrail = spread([22, 1], [8, error], [10, 0]);
  const couldLead = spread([1, 0], [29, 1], [10, error]);
  for (const results of [couldTrail, couldLead])
    expect(await placesBeside(results)).toEqual(["top best", "other unsettled"]);
});

test("a dropped model is not behind one that it beats", async () => {
  const runs = await open(
    ["dropped", spread([15, 1], [5, 0], [20, null]), { stoppedFor: "behind" }],
    ["weak", solving(3)],
  );
  expect(placesOf(runs)).toEqual([["dropped best", "weak behind"]]);
});

test("more of a budget wins nothing", async () => {
  const stoppedFor = "budget";
  const alternating = (count) => [...Array(200).keys()].map((index) => (index < count ? index % 2 : null));
  const longest = ["longest", alternating(100), { stoppedFor }];
  const placesBeside = async (results) =>
    placesOf(await open(longest, ["other", results, { stoppedFor }]))[0];
  expect(await placesBeside(spread([40, 1], [160, null]))).toEqual(["other best", "longest behind"]);
  expect(await placesBeside(alternating(90).with(0, 1))).toEqual(["other best", "longest tied"]);
  expect(await placesBeside(alternating(10).with(0, 1))).toEqual(["longest best", "other unsettled"]);
});

test("a lead that the leader's errors could undo puts nobody behind", async () => {
  const runs = await open(
    ["unlucky", spread([21, 1], [19, { status: "error", cause: "endpoint" }])],
    ["steady", spread([20, 0], [20, 1])],
  );
  expect(placesOf(runs)).toEqual([["unlucky best", "steady tied"]]);
});

test("where nobody scores, nobody leads", async () => {
  const text = stripVTControlCharacters(
    renderShortlist(boardsOf(await open(["a", solving(0)], ["b", solving(0)]))),
  );
  expect(text).toContain("No model scored above 0.");
  expect(text).not.toMatch(/best|tied/);
});

test("other items, prompts or judges make another version, and another tool format does not", async () => {
  const xml = { promptsHash: "xml", settings: { toolFormat: "xml" } };
  const judged = (model) => spread([40, { score: 1, facts: { judge: { model } } }]);
  const runs = await open(
    ["old prompts", solving(1), { promptsHash: "old" }],
    ["native", solving(1)],
    ["xml", solving(1), { ...xml, instrumentPromptsHash: "prompts" }],
    ["old xml", solving(1), { ...xml, instrumentPromptsHash: "old" }],
    ["new key", solving(1), { hashOf: (index) => (index ? "hash" : "new") }],
    ["judge a", judged("a")],
    ["judge b", judged("b")],
  );
  const names = boardsOf(runs).map(({ rows }) => rows.map(({ name }) => name).sort());
  expect(names.sort()).toEqual([
    ["judge a"],
    ["judge b"],
    ["native", "xml"],
    ["new key"],
    ["old prompts", "old xml"],
  ]);
});

test("the ledger keeps every run, and names who lacks a suite's current version", async () => {
  const changed = { hashOf: () => "new" };
  const runs = await open(
    ["a", solving(1)],
    ["b", solving(2)],
    ["a", solving(3), changed],
    ["a", spread([1, 1], [39, null]), changed],
    ["b", [1, 0], { settings: { limit: 2 } }],
    ["b", solving(4), { instrument: "coding-suite" }],
  );
  const ledger = ledgerOf(runs);
  expect(ledger.versions.map((suite) => suite.runs.length)).toEqual([1, 2, 2, 1]);
  expect(ledger.lacks.map(({ contender, suite }) => [contender.header.label, suite.runs[0]])).toEqual([
    ["b", runs[3]],
    ["a", runs[5]],
  ]);
  expect(latestRuns(runs)).toSatisfy((latest) => latest.includes(runs[2]) && !latest.includes(runs[3]));
  expect(stripVTControlCharacters(renderLedger(ledger, "bench"))).toMatch(
    /Not yet run on this version: b.*bench sweep --backfill/s,
  );
});

test("a run with no results neither outdates a suite nor fills a lack", async () => {
  const runs = await open(
    ["a", spread([40, { score: 1, facts: { judge: { model: "judge" } } }])],
    ["a", spread([40, { status: "skipped", cause: "no_judge" }])],
    ["a", spread([40, { status: "error", cause: "endpoint" }]), { instrument: "router" }],
    ["b", solving(1), { instrument: "router" }],
  );
  expect(ledgerOf(runs).lacks.map(({ contender, suite }) => [contender.header.label, suite.runs])).toEqual([
    ["b", [runs[0]]],
    ["a", [runs[3]]],
  ]);
});

test("a run that cannot be opened is named, and the ledger holds the rest", async () => {
  const [out, said] = [scratchFolder(), []];
  storeRun(out, "sound", [1]);
  storeRun(out, "later", [1], { instrument: "not-yet-written" });
  writeFileSync(join(storeRun(out, "damaged", [1]), "attempts.jsonl"), "garbage\n{}\n");
  const runs = await openAllIn(out, loadInstrument, (line) => said.push(line));
  expect(runs.map(({ header }) => header.label)).toEqual(["sound"]);
  expect(said.sort().join("\n")).toMatch(/-later\. There is no instrument.*-damaged\. .*is not JSON/s);
});
