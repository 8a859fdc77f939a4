import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import glob from "fast-glob";
import { describe, expect, test } from "vitest";
import { loadInstrument } from "../instruments/registry.ts";
import { packageRoot } from "../src/base/paths.ts";
import { needsOf, wordsOf } from "../src/generate/git/needs.ts";
import { scratchFolder } from "./rig/bench.ts";

/** Words that gates only send, as a file's name, a header or a value, and never look for. */
const SENT_BY_GATES = "db content-type application case";

const read = (path: string) => readFileSync(join(packageRoot, path), "utf8");
const textOf = (tree) => [...tree].map(([path, { bytes }]) => `${path}\n${bytes}`).join("\n");

describe.each(["agentic-fix", "agentic-build", "agentic-multitask"])("%s", async (name) => {
  const instrument = await loadInstrument(name);
  const tasks = await instrument.items(undefined, {});

  test("each task is validated with its reference several times, and with a wrong solution", () => {
    expect(tasks.length).toBeGreaterThan(2);
    for (const task of tasks) {
      const [reference, decoy] = instrument.controls(task);
      expect([reference.times > 1, decoy?.name], task.id).toEqual([true, expect.stringMatching(/^decoy /)]);
    }
  });

  test("no hidden test or gate needs a name, route or text that only the reference has", () => {
    for (const task of tasks) {
      const starter = task.starter();
      const shown = `${task.prompt}\n${textOf(starter)}`;
      const { signatures, texts, names } = needsOf({ ...task, starter }, false);
      expect
        .soft(
          [...signatures, ...texts, ...names].filter((need) => !shown.includes(need)),
          task.id,
        )
        .toEqual([]);

      const gates = glob.sync(`tasks/${name}/${task.id}/gates.ts`, { cwd: packageRoot }).map(read).join();
      const quoted =
        gates.replace(/^import .*|\/\/ .*|\$\{[^}]*\}/gm, "").match(/"(?:[^"\\\n]|\\.)*"|`[^`]*`/g) ?? [];
      const [known, solution] = [
        wordsOf(`${shown} ${SENT_BY_GATES}`.toLowerCase()),
        wordsOf(textOf(task.reference).toLowerCase()),
      ];
      const checked = quoted
        .filter((text) => !text.includes(" "))
        .flatMap((text) => [...wordsOf(text.toLowerCase())]);
      expect
        .soft(
          checked.filter((word) => solution.has(word) && !known.has(word)),
          task.id,
        )
        .toEqual([]);
    }
  });
});

test("no bundled toolchain is built for one processor only", () => {
  const files = glob.sync("toolchains/*/Dockerfile", { cwd: packageRoot });
  expect(files.length).toBeGreaterThan(4);
  for (const file of files) expect(read(file), file).not.toMatch(/--platform|amd64|x86[_-]64|x64/);
});

test("a checkout with core.autocrlf keeps the bytes of scripts and tasks", async () => {
  const paths = ["sandboxes/loop.sh", "tasks/router/route.jsonl", "toolchains/go/Dockerfile"];
  const cwd = scratchFolder(
    Object.fromEntries([".gitattributes", ...paths].map((path) => [path, read(path)])),
  );
  const git = (...args: string[]) => execa("git", ["-c", "core.autocrlf=true", ...args], { cwd });
  await git("init");
  await git("add", ".");
  for (const path of paths) rmSync(join(cwd, path));
  await git("checkout-index", "--all", "--force");
  for (const path of paths) expect(readFileSync(join(cwd, path), "utf8")).toBe(read(path));
});
