import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createPool } from "../../sandboxes/pool.ts";
import { inSeededOrder } from "../../src/run/select.ts";
import { settingsSchema } from "../../src/run/settings.ts";
import { loadTask } from "../../src/task/task.ts";
import { scratchFolder } from "../rig/bench.ts";
import { FIXED, tinyTask } from "../rig/tiny-task.ts";
import { readRecord, validateAndRecord } from "./record.ts";
import { loadBundledTasks } from "./tasks.ts";

const SEED = 1;

/** One task of either takes minutes. The record covers them, and the set-up of node-next builds an app. */
const SLOW_TOOLCHAINS = ["node-next", "swift"];

const tasks = (await loadBundledTasks()).filter(({ toolchain }) => !SLOW_TOOLCHAINS.includes(toolchain.name));
const shuffled = inSeededOrder(
  tasks.map((task) => ({ ...task, id: task.key })),
  SEED,
);

/** Grading a product starts and kills its server, and takes several times as long as grading a fix. */
const isProduct = ({ suiteName }) => Number(/^agentic-(build|multitask)$/.test(suiteName));

/** One task for each toolchain, a product only where it has no other, then one for each suite not yet covered. */
const sample = [];
for (const getGroup of [(task) => task.toolchain.name, (task) => task.suiteName]) {
  for (const task of shuffled.toSorted((a, b) => isProduct(a) - isProduct(b))) {
    if (!sample.some((chosen) => getGroup(chosen) === getGroup(task))) sample.push(task);
  }
}

/** The record vouches for the other decoys and for the repeated passes of the reference. */
const limitControls = (instrument) => ({
  ...instrument,
  controls: (item) =>
    instrument
      .controls(item)
      .slice(0, isProduct({ suiteName: instrument.name }) ? 1 : 2)
      .map((control) => ({ ...control, times: 1 })),
});

const sandboxes = createPool({ backend: "docker" });
afterAll(() => sandboxes.close());

async function validateTask(task) {
  const file = join(scratchFolder({ "record.json": "{}" }), "record.json");
  const { signal } = new AbortController();
  const context = { settings: settingsSchema.parse({}), options: {}, sandboxes, signal, log: console.error };
  const verdicts = [];
  const limitedTask = { ...task, instrument: limitControls(task.instrument) };
  await validateAndRecord(file, [limitedTask], context, (verdict) => verdicts.push(verdict));
  return { verdicts, record: readRecord(file) };
}

test.for(sample.map((task) => [task.key, task.toolchain.name, task]))(
  "the sampled task %s is valid on Docker with %s",
  async ([key, , task]) => {
    const { verdicts, record } = await validateTask(task);
    expect(verdicts).toMatchObject([{ id: key, valid: true, problems: [] }]);
    expect(record).toEqual({ [key]: { ...task.hashes, sandboxes: ["docker"] } });
  },
);

test("an invalid task is not recorded", async () => {
  const item = await loadTask(join(scratchFolder(tinyTask("add", { "decoys/same/calc.go": FIXED })), "add"));
  const { verdicts, record } = await validateTask({ ...tasks[0], item });
  expect(verdicts).toMatchObject([
    { valid: false, problems: [expect.stringContaining("decoy same passes")] },
  ]);
  expect(record).toEqual({});
});
