import { Lang, parse, type SgNode } from "@ast-grep/napi";
import { fingerprint } from "../../src/base/hash.ts";

/** Syntax with no effect at run time, and imports, so that moving a file does not change its users' hashes. */
const IGNORED_KINDS = new Set<unknown>([
  ...["comment", "import_statement", "interface_declaration", "type_alias_declaration"],
  ...["type_annotation", "type_predicate_annotation", "type_arguments", "type_parameters"],
  ...[";", "(", ")", '"', "'"],
]);

/** Text that is sent to the model, which a scripted control does not read. */
const PROMPT_NAME = /^[A-Z_]+_PROMPTS?$/;

function isIgnored(node: SgNode): boolean {
  const kind = node.kind();
  if (kind === "export_statement") {
    return /^export (type|interface)\b/.test(node.text());
  }
  if (kind === "variable_declarator") return PROMPT_NAME.test(node.child(0)?.text() ?? "");
  return IGNORED_KINDS.has(kind);
}

function serializeNode(node: SgNode): unknown {
  if (node.isLeaf()) return node.text();
  const children = node.children().filter((child) => !isIgnored(child));
  const isTrailingComma = (child: SgNode, index: number) =>
    child.kind() === "," && ["]", "}", undefined].includes(children[index + 1]?.kind() as string | undefined);
  const parts = children.filter((child, index) => !isTrailingComma(child, index)).map(serializeNode);
  return node.kind() === "parenthesized_expression" ? parts[0] : [node.kind(), ...parts];
}

/** Hashes the syntax tree of TypeScript `source`, without comments, formatting, types, imports or prompts. */
export function hashSource(source: string): string {
  return fingerprint(serializeNode(parse(Lang.TypeScript, source).root()));
}
