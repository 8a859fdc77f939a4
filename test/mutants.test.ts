import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { structuredPatch } from "diff";
import { expect, test } from "vitest";
import { agenticFix } from "../instruments/agentic-fix.ts";
import { groupBy } from "../src/base/group-by.ts";
import { memoize } from "../src/base/memoize.ts";
import { packageRoot } from "../src/base/paths.ts";
import { hashTree, overlay, readTree } from "../src/base/tree.ts";
import { applyEdit, findMutations } from "../src/generate/mutate/mutations.ts";
import { refuseBroken } from "../src/run/select.ts";
import { findLeaks } from "../src/task/leaks.ts";
import type { Task } from "../src/task/task.ts";
import { scratchFolder } from "./rig/bench.ts";
import { benchInProcess } from "./rig/bench-in-process.ts";
import { tinyTask } from "./rig/tiny-task.ts";

const folder = join(packageRoot, "tasks/mutants");
const mutants = refuseBroken(await agenticFix.items(folder, {}));
const written = refuseBroken(await agenticFix.items(undefined, {}));

const baseOf = ({ groups }: Task) => readTree(join(packageRoot, "tasks/codebases", groups.codebase ?? ""));
const mutationsOf = memoize(
  async (task: Task) => findMutations(baseOf(task)),
  ({ groups }) => groups.codebase,
);

/** The lines of the codebase that a task's bug changes. */
function placesOf(task: Task): string[] {
  return [...task.reference].flatMap(([path, { bytes }]) => {
    const buggy = String(task.starter().get(path)?.bytes);
    const { hunks } = structuredPatch("", "", String(bytes), buggy, "", "", { context: 0 });
    return hunks.flatMap(({ oldStart, oldLines }) =>
      Array.from(
        { length: oldLines || 1 },
        (_, line) => `${task.groups.codebase}/${path}:${oldStart + line}`,
      ),
    );
  });
}

test("there are as many mutants as the manual says, over every codebase, and nothing else in their folder", () => {
  expect(readFileSync(join(packageRoot, "docs/mutate.md"), "utf8")).toContain(
    `holds ${mutants.length} tasks`,
  );
  expect(mutants.length).toBeGreaterThanOrEqual(120);
  expect(readdirSync(folder).sort()).toEqual(mutants.map(({ id }) => id));
  expect(groupBy(mutants, ({ groups }) => groups.codebase).map(([name]) => name)).toEqual(
    readdirSync(join(packageRoot, "tasks/codebases")).sort(),
  );
});

// The written tasks' hidden tests pass with their references, and so they vouch for the codebases.
test("every task's solution is its codebase as it stands", () => {
  const strays = [...mutants, ...written].filter(
    (task) => hashTree(overlay(task.starter(), task.reference)) !== hashTree(baseOf(task)),
  );
  expect(strays.map(({ id }) => id)).toEqual([]);
});

test("each is one mutation that tasks mutate makes, and does not say where", async () => {
  for (const task of mutants) {
    const [[path, original], ...more] = task.reference;
    const buggy = task.starter().get(path);
    const made = (await mutationsOf(task))
      .filter((mutation) => mutation.path === path)
      .map((mutation) => applyEdit(String(original.bytes), mutation));
    expect(made.includes(String(buggy.bytes)), task.id).toBe(true);
    expect([more, task.hidden.size, buggy.kind, findLeaks(task)], task.id).toEqual([
      [],
      0,
      original.kind,
      [],
    ]);
    expect(task.id).toMatch(new RegExp(`^${task.groups.codebase}-[0-9a-f]{8}$`));
    expect(task.prompt.split(/[^\w.]/), task.id).not.toContain(basename(path));
    expect(task.prompt, task.id).not.toMatch(/\/tmp\/|\/workspace|\dms\]|\(\d+\.\d+s\)/);
  }
});

test("none is on the line of another's bug, or of a written task's", () => {
  const taken = new Set(written.flatMap(placesOf));
  const clashes = mutants.filter((task) => {
    const places = placesOf(task);
    const clash = places.some((place) => taken.has(place));
    for (const place of places) taken.add(place);
    return clash;
  });
  expect(clashes.map(({ id }) => id)).toEqual([]);
});

test("--from mutants names the set, unless the user has such a folder", async () => {
  const listed = async (cwd: string) =>
    (await benchInProcess(["agentic-fix", "validate", "none", "--from", "mutants"], cwd)).stderr;
  expect(await listed(scratchFolder())).toContain(`The items are: ${mutants[0].id}, `);
  expect(await listed(scratchFolder(tinyTask("mutants/own")))).toContain("The items are: own.");
});
