import { rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/rig/bench.ts";
import { readWorkTree } from "./work-tree.ts";

const KEPT = [".env.example", ".gitignore", "app/.gitignore", "app/café au lait.go"];
const LEFT_OUT = [
  "app/debug.log",
  "build/x.go",
  "node_modules/x/index.js",
  "mine/toolchains/x",
  "older/.generation/verdicts.jsonl",
  "older/task/reference/x.go",
  "results/fix/1/run.json",
  "results/fix/1/attempts.jsonl",
];

const project = () =>
  scratchFolder({
    ...Object.fromEntries([...KEPT, ...LEFT_OUT].map((path) => [path, "x"])),
    ".gitignore": "build/\n",
    "app/.gitignore": "*.log\n",
  });

async function read(top: string, folder = ".") {
  const { files, scope } = await readWorkTree(join(top, folder), join(top, "mine"));
  return { paths: [...files.keys()], scope };
}

test("ignored files and answers are left out, with no repository too", async () => {
  expect(await read(project())).toEqual({ paths: KEPT, scope: "." });
});

test("a subfolder is read with its repository as that is on disk, unless it is ignored", async () => {
  const top = project();
  await execa("git", ["init", "--quiet"], { cwd: top });
  await execa("git", ["add", ".env.example"], { cwd: top });
  rmSync(join(top, ".env.example"));
  expect(await read(top, "app")).toEqual({ paths: KEPT.slice(1), scope: "app" });
  expect(await read(top, "build")).toEqual({ paths: ["x.go"], scope: "." });
});
