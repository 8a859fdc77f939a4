import { expect, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { storeRun } from "../../test/rig/stored-run.ts";
import { readHeader } from "./folders.ts";
import { differences } from "./resume.ts";

function storedHeader() {
  const toolchains = { go: { id: "image", version: "1" } };
  return readHeader(
    storeRun(scratchFolder(), "qwen", [1], { toolchains, options: { judgeModel: "strict" } }),
  );
}

test.each([
  ["--model", (header) => (header.deployment.model = "llama")],
  ["weights", (header) => (header.deployment.identity = { quantisation: "Q4_0" })],
  ["--temperature", (header) => (header.settings.temperature = 1)],
  ["items have changed", (header) => (header.items[0].hash = "other")],
  ["go toolchain", (header) => (header.toolchains.go.id = "other")],
  ["--judge-model", (header) => (header.options.judgeModel = "kind")],
  ["version of bench", (header) => (header.bench.version = "9")],
])("a run cannot be continued under another condition, which is named: %s", (name, change) => {
  const stored = storedHeader();
  const now = structuredClone(stored);
  change(now);
  expect(differences(stored, now)).toEqual([expect.stringContaining(name)]);
});

test("a run that this version has regraded can be continued", () => {
  const [stored, bench] = [storedHeader(), { version: "9" }];
  const regraded = { ...stored, regrades: [{ at: "", bench, toolchains: {} }] };
  expect(differences(regraded, { ...stored, bench })).toEqual([]);
});
