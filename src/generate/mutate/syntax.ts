import { posix } from "node:path";
import go from "@ast-grep/lang-go";
import python from "@ast-grep/lang-python";
import rust from "@ast-grep/lang-rust";
import { Lang, parse, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";

registerDynamicLanguage({ go, python, rust });

const LANGUAGES = new Map<string, string>([
  [".go", "go"],
  [".py", "python"],
  [".rs", "rust"],
  [".tsx", Lang.Tsx],
  ...[".ts", ".mts", ".cts"].map((extension) => [extension, Lang.TypeScript] as const),
  ...[".js", ".jsx", ".mjs", ".cjs"].map((extension) => [extension, Lang.JavaScript] as const),
]);

// The grammars name most things alike, so one list serves them all.
const FUNCTION =
  /^(function_(declaration|definition|item|expression)|method_(declaration|definition)|arrow_function|generator_function\w*|func_literal)$/;

export type Node = SgNode;

export const languageOf = (path: string) => LANGUAGES.get(posix.extname(path));

export const kindOf = (node: Node | null | undefined) => String(node?.kind() ?? "");

export const isComment = (node: Node) => kindOf(node).endsWith("comment");

/** The named children, less comments. Go's list of statements in a block is seen through. */
export function partsOf(node: Node | null | undefined): Node[] {
  return (node?.children() ?? [])
    .filter((child) => child.isNamed() && !isComment(child))
    .flatMap((child) => (kindOf(child) === "statement_list" ? partsOf(child) : child));
}

export function descendantsOf(node: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const found = [node];
  for (const each of found) for (const child of each.children()) if (enters(child)) found.push(child);
  return found;
}

/** The outermost function around a node. */
export function functionAround(node: Node): Node | undefined {
  return node.ancestors().findLast((ancestor) => FUNCTION.test(kindOf(ancestor)));
}

/** For each function's name, the declared types of the parameters of every function with that name. */
export type Signatures = Map<string, string[][]>;

export function addSignatures(nodes: Node[], signatures: Signatures): void {
  for (const node of nodes.filter((each) => FUNCTION.test(kindOf(each)))) {
    const name = node.field("name")?.text();
    const types = partsOf(node.field("parameters"))
      .filter((parameter) => !/^(&(mut )?|mut )?(self|cls)$/.test(parameter.text()))
      // Go's `a, b int` declares two.
      .flatMap((parameter) => {
        const names =
          kindOf(parameter) === "parameter_declaration" ? partsOf(parameter).slice(1) : [parameter];
        return names.map(() => parameter.field("type")?.text() ?? "");
      });
    if (name) signatures.set(name, [...(signatures.get(name) ?? []), types]);
  }
}

/** Tests that stand in a source file, as in Rust and with Vitest. */
function isInlineTest(node: Node): boolean {
  if (kindOf(node) === "if_statement") return node.text().startsWith("if (import.meta.vitest");
  if (!kindOf(node).endsWith("_item")) return false;
  for (let above = node.prev(); above && /attribute_item|comment/.test(kindOf(above)); above = above.prev())
    if (!isComment(above) && /\b(\w*test|bench)\b/.test(above.text())) return true;
  return false;
}

/** Every node of a source file outside its tests, or none if the grammar cannot read the file. */
export function nodesOf(language: string, text: string): Node[] {
  const nodes = descendantsOf(parse(language, text).root(), (node) => !isInlineTest(node));
  return nodes.some((node) => kindOf(node) === "ERROR") ? [] : nodes;
}
