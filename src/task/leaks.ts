import { digestOf, type Tree } from "../base/tree.ts";
import type { Layer } from "./layer.ts";
import type { Task } from "./task.ts";

/** Where a prompt gives the new names that the hidden tests call. */
const SIGNATURES = /^```signatures\n.*?^```$/gms;

const linesOf = (tree: Tree, path: string) =>
  (tree.get(path)?.bytes.toString() ?? "").split("\n").map((line) => line.trim());

/** The ways in which a task shows the model what only grading should see. */
export function findLeaks(task: Task): string[] {
  const starter = task.starter();
  const visible = new Map([...starter].map(([path, entry]) => [digestOf(entry), path]));
  const { isProtected, isTestFile } = task.toolchain;
  const isTestData = (path: string) => isProtected(path) && !isTestFile(path);
  const copies = (folder: string, tree: Layer, mayStayInPlace: boolean) =>
    [...tree].flatMap(([path, entry]) => {
      const copy = visible.get(digestOf(entry));
      // Tiny files, such as an empty __init__.py, are alike by chance.
      if (!copy || entry.bytes.length < 32 || (mayStayInPlace && copy === path)) return [];
      // A file that only moves, or test data that two cases share, tells nothing new.
      const isSharedData = copy !== path && [copy, path].every(isTestData);
      if (tree.deleted?.includes(copy) || isSharedData) return [];
      return `${folder}/${path} is visible to the model, as ${copy} in the starter. Remove that copy.`;
    });

  const prompt = task.prompt.replace(SIGNATURES, "");
  const quoted = [...task.reference.keys()].flatMap((path) => {
    const before = new Set(linesOf(starter, path));
    const isTelling = (line: string) => line.length >= 24 && !before.has(line) && /[=(){}]/.test(line);
    const line =
      before.size > 1 &&
      linesOf(task.reference, path)
        .filter(isTelling)
        .find((each) => prompt.includes(each));
    return line
      ? `prompt.md quotes the fix in reference/${path}: "${line}". Describe the symptom instead.`
      : [];
  });
  return [...copies("hidden", task.hidden, false), ...copies("reference", task.reference, true), ...quoted];
}
