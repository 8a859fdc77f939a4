import { join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { packageRoot } from "../../src/base/paths.ts";
import { loadTask } from "../../src/task/task.ts";
import { scratchFolder } from "../rig/bench.ts";
import { BUGGY, tinyTask } from "../rig/tiny-task.ts";
import {
  listRecordProblems,
  RECORD_FILE,
  readRecord,
  removeSuperfluousEntries,
  selectStaleTasks,
} from "./record.ts";
import { hashTask, loadBundledTasks } from "./tasks.ts";

const tasks = await loadBundledTasks();

test("every bundled sandbox task was valid with its current files, toolchain and grader", () => {
  const problems = listRecordProblems(readRecord(RECORD_FILE), tasks);
  expect(problems, "Run `npm run validate:bundled`, and commit test/bundled/validated.json").toEqual([]);
});

test("every task in tasks/ is loaded for the record", async () => {
  const manifests = await glob("tasks/**/task.yaml", { cwd: packageRoot, ignore: ["tasks/template"] });
  const keys = manifests.map((path) => path.split("/")).map((parts) => `${parts[1]}/${parts.at(-2)}`);
  expect(tasks.map(({ key }) => key).sort()).toEqual(keys.sort());
});

test("missing, stale and superfluous entries are named, and only the first two are validated again", () => {
  const sample = tasks.slice(0, 5);
  const [current, missing, ...changed] = sample;
  const createEntry = ({ key, hashes }, changes = {}) => [
    key,
    { ...hashes, sandboxes: ["docker"], ...changes },
  ];
  const record = Object.fromEntries([
    createEntry(current),
    ...["task", "toolchain", "grader"].map((name, index) => createEntry(changed[index], { [name]: "old" })),
    createEntry({ ...current, key: "agentic-fix/deleted" }),
  ]);

  expect(listRecordProblems(record, sample)).toEqual([
    `${missing.key}: missing`,
    `${changed[0].key}: stale task`,
    `${changed[1].key}: stale toolchain`,
    `${changed[2].key}: stale grader`,
    "agentic-fix/deleted: superfluous",
  ]);
  expect(selectStaleTasks(record, sample, "docker")).toEqual([missing, ...changed]);
  expect(selectStaleTasks(record, sample, "bubblewrap")).toEqual(sample);

  const file = join(scratchFolder({ "record.json": JSON.stringify(record) }), "record.json");
  removeSuperfluousEntries(file, sample);
  expect(Object.keys(readRecord(file))).toEqual([current, ...changed].map(({ key }) => key));
});

test("a task's hash covers the name and content of each decoy, and starter_builds", async () => {
  const variants = [
    {},
    { "decoys/first/calc.go": BUGGY },
    { "decoys/second/calc.go": BUGGY },
    { "decoys/second/calc.go": `${BUGGY}\n` },
    { "task.yaml": "toolchain: go\nstarter_builds: false" },
  ];
  const loaded = await Promise.all(
    variants.map((changes) => loadTask(join(scratchFolder(tinyTask("add", changes)), "add"))),
  );
  expect(new Set(loaded.map(hashTask)).size).toBe(variants.length);
});
