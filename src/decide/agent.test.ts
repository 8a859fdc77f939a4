import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadInstrument } from "../../instruments/registry.ts";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { storeRun } from "../../test/rig/stored-run.ts";
import { BUILTIN_AGENT } from "../agent/version.ts";
import { fingerprint } from "../base/hash.ts";
import { readHeader } from "../run/folders.ts";
import { differences } from "../run/resume.ts";
import { boardsOf, latestRuns } from "./board.ts";
import { ledgerOf } from "./ledger.ts";
import { openAllIn } from "./measured.ts";

/** Each `instrumentPromptsHash` as release 0.2.0 stored it. */
const RELEASED_HASHES = {
  "agentic-fix": "e2aa9ba6ff0a4504",
  "agentic-build": "feea5e074ab97c58",
  "agentic-multitask": "feea5e074ab97c58",
  "coding-suite": "d108b2468a343490",
};
const CURRENT_AGENT = `builtin v${BUILTIN_AGENT.version}`;

async function storeOldAndNewRun(instrument = "agentic-fix") {
  const out = scratchFolder();
  const { agent, prompts } = await loadInstrument(instrument);
  const oldRun = storeRun(out, "qwen", [0, 0], {
    instrument,
    instrumentPromptsHash: RELEASED_HASHES[instrument],
  });
  const newRun = storeRun(out, "qwen", [1, 0], {
    instrument,
    agent,
    instrumentPromptsHash: fingerprint([prompts()]),
  });
  return { out, oldRun, newRun };
}

const openRuns = (out) => openAllIn(out, loadInstrument, expect.unreachable);

test.each(Object.keys(RELEASED_HASHES))("%s keeps the suite version of release 0.2.0", async (instrument) => {
  const { out } = await storeOldAndNewRun(instrument);
  expect(boardsOf(await openRuns(out))).toHaveLength(1);
});

test("each version of the loop has its own named row in one table", async () => {
  const { out } = await storeOldAndNewRun();
  const [board] = boardsOf(latestRuns(await openRuns(out)));
  expect(board.rows.map(({ name }) => name)).toEqual([`qwen (${CURRENT_AGENT})`, "qwen (builtin v1)"]);
  expect((await bench(["report", "--out", out])).stdout).toMatch(
    new RegExp(`${CURRENT_AGENT}.*\n.*builtin v1`),
  );
});

test("compare accepts two versions of the loop, and names the difference", async () => {
  const { oldRun, newRun } = await storeOldAndNewRun();
  expect(JSON.parse((await bench(["compare", oldRun, newRun, "--json"])).stdout)).toMatchObject({
    delta: 0.5,
    settings: [{ setting: "agent", incumbent: "builtin v1", challenger: CURRENT_AGENT }],
  });
});

test("a run with no stored agent is version 1, and cannot be resumed", async () => {
  const { oldRun, newRun } = await storeOldAndNewRun();
  expect(readFileSync(join(oldRun, "run.json"), "utf8")).not.toContain('"agent"');
  expect(JSON.parse((await bench(["report", oldRun, "--json"])).stdout).agent).toEqual({
    name: "builtin",
    version: 1,
  });
  expect(differences(readHeader(oldRun), readHeader(newRun))).toEqual([
    expect.stringContaining(`the agent was builtin v1 and is now ${CURRENT_AGENT}`),
  ]);
});

test("an instrument with no agent does not make the same model a second contender", async () => {
  const { out } = await storeOldAndNewRun();
  expect(readHeader(storeRun(out, "qwen", [1], { instrument: "fitness" })).agent).toBeUndefined();
  expect(ledgerOf(await openRuns(out)).lacks).toEqual([]);
});
