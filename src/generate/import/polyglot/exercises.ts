import { basename, extname, join, resolve } from "node:path";
import glob from "fast-glob";
import { z } from "zod";
import { UsageError } from "../../../base/errors.ts";
import { displayPath, isFolder } from "../../../base/paths.ts";
import { parseJson } from "../../../base/text.ts";
import { filterTree, readTree, type Tree } from "../../../base/tree.ts";
import { parseInput, readUserText } from "../../../base/user-files.ts";
import { textOf } from "../../project/manifests.ts";

const CONFIG = ".meta/config.json";
const MAIN_INSTRUCTIONS = ".docs/instructions.md";
const INSTRUCTIONS = [".docs/introduction.md", MAIN_INSTRUCTIONS, ".docs/instructions.append.md"];

/** Solutions, hints and talk of either, and what a test run leaves behind. */
const WITHHELD = /^(\.meta|\.docs|\.approaches|\.articles|node_modules|target)\/|(^|\/)__pycache__\//i;

const paths = z.array(z.string()).min(1, { error: "is empty" });
const configSchema = z.object({
  files: z.object({ solution: paths, example: paths }),
  custom: z.object({ "test-in-release-mode": z.boolean().optional() }).optional(),
});

export type Exercise = {
  name: string;
  /** Of the stub, which tells the language. */
  extension: string;
  instructions: string;
  /** All of the folder. */
  files: Tree;
  /** What a model may see of it. */
  visible: Tree;
  /** Each stub's path, with that of the example that takes its place. */
  solutions: { stub: string; example: string }[];
  needsOptimizing: boolean;
};

/** The exercises under a checkout, under one language's folder, or the one that is named. */
export function findExercises(path: string): string[] {
  const options = { cwd: path, deep: 7, followSymbolicLinks: false, ignore: ["**/node_modules"] };
  const configs = isFolder(path) ? glob.sync(`**/${CONFIG}`, options) : [];
  if (configs.length === 0) {
    throw new UsageError(
      `${displayPath(path)} is not a folder with exercises: no ${CONFIG} lies under it. ` +
        "Name a checkout of Aider-AI/polyglot-benchmark, or a folder in one.",
    );
  }
  return configs.sort().map((config) => resolve(path, config, "../.."));
}

/** Throws a UsageError that says what the folder lacks. */
export function readExercise(folder: string): Exercise {
  const source = displayPath(join(folder, CONFIG));
  const data = parseJson(readUserText(join(folder, CONFIG)));
  if (data === undefined) throw new UsageError(`${source} is not valid JSON. Correct it.`);
  const { files: listed, custom } = parseInput(configSchema, data, source);
  const files = filterTree(readTree(folder), (_, { kind }) => kind !== "link");
  // Rust lists its manifest after the stub, with no example.
  const solutions = listed.solution.flatMap((stub, at) => {
    const example = listed.example[at];
    return example ? { stub, example } : [];
  });
  const absent = solutions.flatMap(Object.values).find((path) => !files.has(path));
  if (absent) throw new UsageError(`${source} lists ${absent}, which is not a file there. Restore it.`);
  if (!textOf(files, MAIN_INSTRUCTIONS).trim())
    throw new UsageError(`${displayPath(join(folder, MAIN_INSTRUCTIONS))} is missing or empty. Restore it.`);
  const instructions = INSTRUCTIONS.map((path) => textOf(files, path).trim()).filter(Boolean);
  return {
    name: basename(folder),
    extension: extname(listed.solution[0] ?? ""),
    instructions: instructions.join("\n\n"),
    files,
    visible: filterTree(files, (path) => !WITHHELD.test(path) && !listed.example.includes(path)),
    solutions,
    needsOptimizing: custom?.["test-in-release-mode"] ?? false,
  };
}
