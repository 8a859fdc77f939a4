import { diffLines } from "diff";
import { filterTree, type Tree } from "../../base/tree.ts";
import { type Layer, lay, layerOf } from "../../task/layer.ts";
import type { Project } from "../project/find-projects.ts";
import { textOf } from "../project/manifests.ts";
import { difference } from "./bases.ts";

export type Parts = { starter: Tree; reference: Layer; hidden: Layer };

const DEPENDENCIES = /(^|\/)(vendor\/|patches\/.*\.patch$|\.yarn\/)/;
const PROSE =
  /\.(md|mdx|rst|adoc)$|^(docs?|\.github|\.changeset|changelog\.d)\/|(^|\/)(changelog|changes|history|news|authors)(\.txt)?$/i;

/**
 * The starter is the parent with the commit's dependencies, and nothing else of the commit's.
 * Prose is left out altogether: no test needs it, and it would make the fix look larger.
 */
export function splitCommit(before: Tree, after: Tree, { roleOf }: Pick<Project, "roleOf">): Parts {
  function partOf(path: string): keyof Parts | undefined {
    const role = roleOf(path);
    if (role === "manifest" || role === "lock" || DEPENDENCIES.test(path)) return "starter";
    if (role === "test" || role === "support") return "hidden";
    return role === "other" && PROSE.test(path) ? undefined : "reference";
  }
  const change = difference(before, after);
  const layer = (part: keyof Parts) =>
    layerOf(
      filterTree(change, (path) => partOf(path) === part),
      (change.deleted ?? []).filter((path) => partOf(path) === part),
    );
  return { starter: lay(before, layer("starter")), reference: layer("reference"), hidden: layer("hidden") };
}

/** The lines that a layer adds to its text files, trimmed. A line that only moves to another file is not one. */
export function addedLines(starter: Tree, layer: Layer): string[] {
  const linesOf = (text: string) => text.split("\n").map((line) => line.trim());
  const moved = new Set((layer.deleted ?? []).flatMap((path) => linesOf(textOf(starter, path))));
  return [...layer]
    .filter(([, { bytes }]) => !bytes.includes(0))
    .flatMap(([path]) => {
      const text = textOf(layer, path);
      const changes = diffLines(textOf(starter, path), text, { ignoreWhitespace: true, maxEditLength: 2000 });
      return changes?.flatMap(({ added, value }) => (added ? linesOf(value) : [])) ?? linesOf(text);
    })
    .filter((line) => line && !moved.has(line));
}
