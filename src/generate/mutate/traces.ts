import type { Change } from "./operators.ts";
import { descendantsOf, isComment, kindOf, type Node, partsOf } from "./syntax.ts";

/** The text from `start` to `end` becomes `text`. */
export type Edit = { start: number; end: number; text: string };

/** How often each name occurs. */
export type Names = Map<string, number>;

export function namesIn(nodes: Node[], names: Names = new Map()): Names {
  for (const node of nodes)
    if (node.isLeaf() && kindOf(node).includes("identifier"))
      names.set(node.text(), (names.get(node.text()) ?? 0) + 1);
  return names;
}

/** Whether a name that the change takes out is left with one mention in a scope, which may be its declaration. */
export function orphansName({ node, text }: Change, scopes: Names[]): boolean {
  const kept = text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
  return [...namesIn(descendantsOf(node))].some(([name, count]) => {
    const lost = count - kept.filter((word) => word === name).length;
    return lost > 0 && scopes.some((scope) => (scope.get(name) ?? 0) - lost === 1);
  });
}

/** Whether the statement is all that ever changes a variable, which without it would be a constant. */
export function freezesVariable({ node, text }: Change, around: Node): boolean {
  const WRITE = String.raw`(?:: [^=\n]+)? ?(?:[-+*/|&:]?=(?!=)|\+\+|--)`;
  const name = text === "" && new RegExp(`^(\\w+)${WRITE}`).exec(node.text())?.[1];
  return !!name && (around.text().match(new RegExp(`(?<![.\\w])${name}${WRITE}`, "g")) ?? []).length < 3;
}

const isBlank = (line: string | undefined) => line?.trim() === "";
const indentOf = (line = "") => line.length - line.trimStart().length;

/** A statement's whole lines, and a blank line if one would be left double or at the edge of its block. */
function removal(node: Node, lines: string[]): Edit | undefined {
  const others = partsOf(node.parent()).filter((each) => each.id() !== node.id());
  if (others.every((each) => kindOf(partsOf(each)[0]) === "string")) return undefined;
  let [first, last] = [node.range().start.line, node.range().end.line];
  if (
    lines
      .slice(first, last + 1)
      .join("")
      .trim() !== node.text().trim()
  )
    return undefined;
  const above = lines.slice(0, first).findLast((line) => !isBlank(line)) ?? "";
  if (/^\s*(\/\/|\/?\*|#)/.test(above)) return undefined;

  const below = lines.slice(last + 1).find((line) => !isBlank(line));
  const leaves = (line: string | undefined) => indentOf(line) < indentOf(lines[first]);
  if (isBlank(lines[first - 1]) && (isBlank(lines[last + 1]) || leaves(below))) first--;
  else if (isBlank(lines[last + 1]) && leaves(above) && !leaves(below)) last++;
  const offset = (line: number) => lines.slice(0, line).join("").length;
  return { start: offset(first), end: offset(last + 1), text: "" };
}

/** The change as an edit that leaves the layout tidy, or undefined if it would strand a comment or empty a block. */
export function tidyEdit({ node, text }: Change, lines: string[], commented: Set<number>): Edit | undefined {
  const { start, end } = node.range();
  for (let line = start.line; line <= end.line; line++) if (commented.has(line)) return undefined;
  return text === "" ? removal(node, lines) : { start: start.index, end: end.index, text };
}

export function commentedLines(nodes: Node[]): Set<number> {
  return new Set(nodes.filter(isComment).map((comment) => comment.range().start.line));
}
