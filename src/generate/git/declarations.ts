import { parse } from "@ast-grep/napi";
import type { Tree } from "../../base/tree.ts";
import { descendantsOf, functionAround, isComment, kindOf, languageOf, type Node } from "../mutate/syntax.ts";
import { textOf } from "../project/manifests.ts";

export type Declaration = {
  /** What a test would write to use it. For a constructor, that is the name of its class. */
  name: string;
  /** The head of the class, struct or the like that it is a member of. */
  owner?: string;
  /** All but its body or value. */
  signature: string;
};

const DECLARATION = new RegExp(
  `^(${[
    "(generator_)?function_(declaration|definition|item|signature|signature_item)",
    "method_(declaration|definition|elem|signature)",
    "(abstract_)?class_(declaration|definition)",
    "(interface|enum|type_alias|field)_declaration",
    "(type|const|var)_spec",
    "(struct|enum|trait|type|const|static|mod)_item",
    "type_alias|enum_variant|enum_assignment|macro_definition",
    "(public_)?field_definition|property_signature|variable_declarator|assignment",
  ].join("|")})$`,
);
const OWNER =
  /^(\w*class_(declaration|definition)|(interface|enum|type_alias)_declaration|type_spec|(struct|enum|trait|impl)_item)$/;
const KEYWORDS: Record<string, string> = {
  type_spec: "type ",
  const_spec: "const ",
  var_spec: "var ",
  variable_declarator: "const ",
};

/** Every node of a file outside its comments, as far as the grammar can read it. */
export function codeOf(files: Tree, path: string): Node[] {
  const language = languageOf(path);
  if (!language) return [];
  return descendantsOf(parse(language, textOf(files, path)).root(), (node) => !isComment(node));
}

/** Where the part that would give the fix away begins. */
function bodyOf(node: Node): Node | null | undefined {
  const kind = kindOf(node);
  if (kind === "type_alias_declaration" || (kind === "enum_variant" && !node.field("value")))
    return undefined;
  if (kind === "macro_definition") return node.field("name")?.next();
  if (kind === "type_spec") return descendantsOf(node).find((each) => each.text() === "{");
  const value = node.field("value") ?? node.field("right");
  return node.field("body") ?? (/function/.test(kindOf(value)) ? value?.field("body") : value);
}

function headOf(node: Node): string {
  const start = node.range().start.index;
  const end = (bodyOf(node)?.range().start ?? node.range().end).index;
  const head = descendantsOf(node, (each) => each.range().start.index < end)
    .filter(isComment)
    .reduce((text, comment) => text.replace(comment.text(), ""), node.text().slice(0, end - start));
  const line = head.replace(/\s+/g, " ").replace(/([([]) |,? ([)\]])/g, "$1$2");
  return (KEYWORDS[kindOf(node)] ?? "") + line.replace(/ ?(=>|[=:;])? ?$/, "");
}

/** For a variable whose type is not written, and shows only in the value that is left out. */
function kindOfValue(node: Node): string {
  const value = node.field("type") ? "" : (bodyOf(node)?.text() ?? "");
  if (/^(true|false)$/i.test(value)) return " = <true or false>";
  if (/^-?[\d_.]+$/.test(value)) return " = <number>";
  return /^["'`]/.test(value) && !node.field("body") ? " = <text>" : "";
}

/** What a file declares for others to use: its functions, types and constants, and their members. */
export function declarationsOf(files: Tree, path: string): Declaration[] {
  return codeOf(files, path)
    .filter((node) => DECLARATION.test(kindOf(node)))
    .sort((a, b) => a.range().start.index - b.range().start.index)
    .flatMap((node) => {
      const written = (node.field("name") ?? node.field("left") ?? node.field("property"))?.text() ?? "";
      const name = functionAround(node) ? /^self\.(\w+)$/.exec(written)?.[1] : written;
      if (!name) return [];
      const owner = node.ancestors().find((ancestor) => OWNER.test(kindOf(ancestor)));
      const isConstructor = /^(__init__|constructor)$/.test(name);
      return {
        name: (isConstructor && owner?.field("name")?.text()) || name,
        owner: owner && headOf(owner).replace(/ = .*/, ""),
        signature: headOf(node) + kindOfValue(node),
      };
    });
}
