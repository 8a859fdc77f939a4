import { expect, onTestFinished, test, vi } from "vitest";
import { loadInstrument } from "../../instruments/registry.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { startScriptedServer } from "../../test/rig/scripted-server.ts";
import { regrade } from "./regrade.ts";
import { run } from "./run.ts";
import { validate } from "./validate-instrument.ts";

const instrument = await loadInstrument("router");

test("run, regrade and validate return values, and neither print nor handle signals", async () => {
  const spies = [
    vi.spyOn(process.stdout, "write"),
    vi.spyOn(process.stderr, "write"),
    vi.spyOn(process, "on"),
  ];
  onTestFinished(() => vi.restoreAllMocks());
  const eventTypes = [];
  const options = { instrument, out: scratchFolder(), limit: 2 };

  const result = await run({
    ...options,
    model: "control:reference",
    onEvent: ({ type }) => eventTypes.push(type),
  });
  expect(result).toMatchObject({ status: "complete", summary: { score: 1, n: 2 } });
  expect(eventTypes.filter((type) => /opened|batch|graded/.test(type))).toEqual([
    "opened",
    "batchStarted",
    "graded",
    "graded",
    "batchEnded",
  ]);
  expect(await regrade({ ...options, run: result.directory })).toMatchObject({
    status: "complete",
    summary: { score: 1 },
  });
  expect(await validate(options)).toMatchObject({ valid: true, items: [{ valid: true }, { valid: true }] });
  const isSignal = ([name]) => String(name).startsWith("SIG");
  expect([spies[0].mock.calls, spies[1].mock.calls, spies[2].mock.calls.filter(isSignal)]).toEqual([
    [],
    [],
    [],
  ]);
});

test("a signal interrupts its own run and not a concurrent one, and resume completes it", async () => {
  const controller = new AbortController();
  const server = await startScriptedServer(
    ({ model }) => {
      if (model === "aborted") controller.abort();
      return "Answer: A";
    },
    { models: ["aborted", "other"] },
  );
  onTestFinished(server.close);
  const options = { instrument, out: scratchFolder(), endpoint: server.endpoint, limit: 3 };

  const [aborted, other] = await Promise.all([
    run({ ...options, model: "aborted", signal: controller.signal }),
    run({ ...options, model: "other" }),
  ]);
  expect([aborted.status, aborted.summary.notRun, other.status]).toEqual(["interrupted", 3, "complete"]);
  expect(await run({ ...options, model: "aborted", resume: true })).toMatchObject({
    directory: aborted.directory,
    status: "complete",
  });
});

test("a signal that is already aborted rejects with its reason", async () => {
  const signal = AbortSignal.abort(new Error("cancelled"));
  await expect(run({ instrument, out: scratchFolder(), model: "control:silent", signal })).rejects.toThrow(
    "cancelled",
  );
});
