import { expect, test } from "vitest";
import { INSTRUMENT_NAMES, loadInstrument } from "../../instruments/registry.ts";
import { benchInProcess } from "../rig/bench-in-process.ts";
import { SANDBOX_SUITES } from "./tasks.ts";

async function expectValid(instrumentName, ids = []) {
  const { exitCode, stdout, stderr } = await benchInProcess([instrumentName, "validate", ...ids, "--json"]);
  expect(stdout, stderr).not.toBe("");
  const { items } = JSON.parse(stdout);
  expect(items.filter(({ valid }) => valid !== true)).toEqual([]);
  expect([exitCode, items.length > 0]).toEqual([0, true]);
}

test.each(
  INSTRUMENT_NAMES.filter((name) => !SANDBOX_SUITES.some(({ instrumentName }) => instrumentName === name)),
)("every bundled item of %s is valid", (name) => expectValid(name));

test("every bundled tool-calling item of coding-suite is valid", async () => {
  const items = await (await loadInstrument("coding-suite")).items(undefined, {});
  await expectValid(
    "coding-suite",
    items.filter(({ kind }) => kind !== "bug-fix").map(({ id }) => id),
  );
});
