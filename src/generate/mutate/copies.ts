import { posix } from "node:path";
import type { Tree } from "../../base/tree.ts";
import type { Mutation } from "./mutations.ts";

/** Characters on each side of the change. With fewer, code is alike by chance. */
const CONTEXT = 20;

/** Builds change the layout, the quotes and the semicolons. */
const squeezed = (text: string) => text.replace(/[\s;'"]+/g, "");

/**
 * Finds the file that shows a bug's place as it was, such as a committed build, a backup or a README.
 * Code repeats itself, so a file that may get a bug counts only for its namesake, as lib/a.js does for src/a.ts.
 */
export function copyFinder(files: Tree, mutations: Mutation[]): (mutation: Mutation) => string | undefined {
  const mutable = new Set(mutations.map(({ path }) => path));
  const others = [...files].flatMap(([path, { bytes }]) =>
    bytes.includes(0) ? [] : { path, name: posix.parse(path).name, text: squeezed(bytes.toString()) },
  );
  return ({ path, start, end }) => {
    const source = String(files.get(path)?.bytes);
    const [before, after] = [squeezed(source.slice(0, start)), squeezed(source.slice(end))];
    const passage = before.slice(-CONTEXT) + squeezed(source.slice(start, end)) + after.slice(0, CONTEXT);
    const { name } = posix.parse(path);
    return others.find(
      (other) =>
        other.path !== path &&
        (!mutable.has(other.path) || other.name === name) &&
        other.text.includes(passage),
    )?.path;
  };
}
