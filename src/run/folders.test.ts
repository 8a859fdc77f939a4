import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { storeRun } from "../../test/rig/stored-run.ts";

test("models whose names differ only in what no file name may hold get a safe folder each", () => {
  const out = scratchFolder();
  const models = ["org/model:tag", "other/model:tag", "..\\model?tag", "model-tag."];
  for (const model of models)
    storeRun(out, model, [], { startedAt: "2027-01-01T00:00:00Z", settings: { repeats: 1 } });
  expect(readdirSync(out)).toEqual(models.map(() => expect.stringMatching(/^[\w-]+$/)));
});
