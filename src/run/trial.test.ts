import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readJsonLines, scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { chunksOf, sendEvents, startScriptedServer } from "../../test/rig/scripted-server.ts";

test("a reply that names another model is stored with that name, and flagged", async () => {
  const server = await startScriptedServer((body, response) =>
    sendEvents(response, chunksOf("wren", { ...body, model: "stand-in" })),
  );
  onTestFinished(server.close);
  const cwd = scratchFolder();
  const args = ["router", "run", "discharge-letter", "--endpoint", server.endpoint, "--json"];
  const { run, items } = JSON.parse((await benchInProcess(args, cwd)).stdout);
  expect(items).toMatchObject([{ flags: ["model_mismatch"] }]);
  expect(readJsonLines(join(cwd, run, "attempts.jsonl"))).toMatchObject([
    { transcript: [{}, { model: "stand-in" }] },
  ]);
});
