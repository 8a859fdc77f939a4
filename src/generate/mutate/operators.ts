import { kindOf, type Node, partsOf, type Signatures } from "./syntax.ts";

/** `node` becomes `text`. An empty text takes a statement out, with its lines. */
export type Change = { node: Node; text: string };

type Operator = (node: Node, signatures: Signatures) => Change | Change[] | false | undefined;

const BINARY = /^(binary_expression|binary_operator|comparison_operator|boolean_operator|range_expression)$/;
const ASSIGNMENT = /^(assignment(_statement|_expression)?|augmented_assignment\w*|compound_assignment_expr)$/;
const EXIT = /^(return|continue|break|throw|raise)\b/;
const FAILURE = /^(throw|raise)\b|^return\b.*\b(Err|err|errors?|Errorf|Err[A-Z]\w*)\b/s;

const bothWays = (...pairs: [string, string][]) =>
  new Map([...pairs, ...pairs.map(([a, b]) => [b, a] as const)]);

const BOUNDARIES = bothWays(["<", "<="], [">", ">="], ["..", "..="]);
const EQUALITIES = bothWays(["==", "!="], ["===", "!=="], ["is", "is not"], ["in", "not in"]);
const CONNECTIVES = bothWays(["&&", "||"], ["and", "or"]);
const SIGNS = bothWays(["+", "-"], ["+=", "-="]);
const TRUTHS = bothWays(["true", "false"], ["True", "False"]);
const LOOP_EXITS = bothWays(["break", "continue"]);
const LOOKALIKES = bothWays(
  ["min", "max"],
  ["Min", "Max"],
  ["any", "all"],
  ["some", "every"],
  ["floor", "ceil"],
  ["Floor", "Ceil"],
  ["first", "last"],
  ["Before", "After"],
  ["shift", "pop"],
  ["pop_front", "pop_back"],
  ["find", "rfind"],
  ["indexOf", "lastIndexOf"],
  ["Index", "LastIndex"],
  ["startsWith", "endsWith"],
  ["startswith", "endswith"],
  ["starts_with", "ends_with"],
  ["HasPrefix", "HasSuffix"],
  ["TrimPrefix", "TrimSuffix"],
);

function sidesOf(node: Node | null, kinds = BINARY) {
  const [left, operator, right, more] = node && kinds.test(kindOf(node)) ? node.children() : [];
  return left && operator && right && !more ? { left, operator, right } : undefined;
}

function swapped(node: Node | undefined, table: Map<string, string>): Change | undefined {
  const text = node && table.get(node.text());
  return node && text ? { node, text } : undefined;
}

/** The last name in what a call calls. */
function calleeOf(node: Node | null): Node | undefined {
  const callee = /^call(_expression)?$/.test(kindOf(node)) ? node?.field("function") : undefined;
  return callee?.children().at(-1) ?? callee ?? undefined;
}

const isLiteral = (node: Node) =>
  /literal|string|number|integer|float|^(true|false|nil|none|null)$/.test(kindOf(node));
const isConnective = (node: Node | null) => CONNECTIVES.has(sidesOf(node)?.operator.text() ?? "");
const isStatement = (node: Node) => /^(block|statement_block|statement_list)$/.test(kindOf(node.parent()));

/** The one statement of an `if` that has no `else` and only leaves. */
function exitOfGuard(node: Node): Node | undefined {
  const guard = kindOf(node) === "expression_statement" ? partsOf(node)[0] : node;
  if (!guard || !/^if_(statement|expression)$/.test(kindOf(guard)) || !isStatement(node)) return undefined;
  const body = guard.field("consequence");
  const [only, more] = /block$/.test(kindOf(body)) ? partsOf(body) : [body];
  return only && !more && !guard.field("alternative") && EXIT.test(only.text()) ? only : undefined;
}

/** Each kind of bug, as the changes that make it at one node. */
export const OPERATORS = {
  boundary(node) {
    const sides = sidesOf(node);
    // Nobody writes `length >= 0`.
    const isEmptiness = sides?.right.text() === "0" && /\b(len|length|size)\b/.test(sides.left.text());
    return !isEmptiness && swapped(sides?.operator, BOUNDARIES);
  },

  "off-by-one"(node) {
    const sides = sidesOf(node);
    if (!sides || !SIGNS.has(sides.operator.text()) || sides.right.text() !== "1") return undefined;
    // Brackets, or the spaces that gofmt puts around a compound operand, would be left over.
    const leavesTrace =
      sidesOf(sides.left) || /^(parenthesized|slice)_expression$/.test(kindOf(node.parent()));
    return !leavesTrace && { node, text: sides.left.text() };
  },

  "wrong-operator"(node) {
    const sides = sidesOf(node) ?? sidesOf(node, ASSIGNMENT);
    // Text is not subtracted, and nobody looks for the last item at `length + 1`.
    if (!sides || /["'`]|\b(len|length)\b.* ?- ?1$/.test(node.text())) return undefined;
    const overwrites = sides.operator.text() === "+=" && !isLiteral(sides.right);
    return overwrites ? { node: sides.operator, text: "=" } : swapped(sides.operator, SIGNS);
  },

  "wrong-logic"(node) {
    const sides = sidesOf(node);
    if (!sides || !isConnective(node) || [sides.left, sides.right, node.parent()].some(isConnective))
      return undefined;
    if (isLiteral(sides.right)) return undefined;
    // `a != 1 || a != 2` is always true, and linters say so.
    const [left, right] = [sides.left, sides.right].map((side) => sidesOf(side)?.left.text());
    return (left === undefined || left !== right) && swapped(sides.operator, CONNECTIVES);
  },

  "lost-condition"(node) {
    const sides = sidesOf(node);
    const parent = node.parent();
    const hasOwnBrackets =
      kindOf(parent) === "parenthesized_expression" && !/_statement$/.test(kindOf(parent?.parent()));
    if (!sides || !isConnective(node) || hasOwnBrackets || node.text().includes("\n")) return undefined;
    return [sides.left, sides.right]
      .filter((side) => kindOf(side) !== "parenthesized_expression" && !isLiteral(side))
      .map((side) => ({ node, text: side.text() }));
  },

  inverted(node) {
    const [sign, operand] = /^(unary_expression|not_operator)$/.test(kindOf(node)) ? node.children() : [];
    if (operand && /^(!|not)$/.test(sign?.text() ?? ""))
      return kindOf(operand) !== "parenthesized_expression" && { node, text: operand.text() };
    if (/^(true|false)$/.test(kindOf(node))) return swapped(node, TRUTHS);
    // `if err == nil { return err }` stands out on any page.
    const sides = sidesOf(node);
    return sides?.right.text() !== "nil" && swapped(sides?.operator, EQUALITIES);
  },

  lookalike(node) {
    if (/^(break|continue)$/.test(kindOf(node))) {
      const isInSwitch = node.ancestors().some((ancestor) => /switch|select/.test(kindOf(ancestor)));
      return !isInSwitch && swapped(node, LOOP_EXITS);
    }
    return swapped(calleeOf(node), LOOKALIKES);
  },

  "swapped-argument"(node, signatures) {
    const given = /^argument(s|_list)$/.test(kindOf(node)) ? partsOf(node) : [];
    // `go vet` checks the arguments of a format.
    if (given.some((each) => isLiteral(each) && each.text().includes("%"))) return undefined;
    const isPlain = (each: Node) => !isLiteral(each) && /^&?\w+(\.\w+|\[\w+\]|\(\))*$/.test(each.text());
    const declared = signatures.get(calleeOf(node.parent())?.text() ?? "");
    const offset = (each: Node, edge: "start" | "end") => each.range()[edge].index - node.range().start.index;
    return given.flatMap((first, index) => {
      const second = given[index + 1];
      if (!second || !isPlain(first) || !isPlain(second) || first.text() === second.text()) return [];
      if (declared?.every((types) => types[index] !== types[index + 1])) return [];
      const whole = node.text();
      const [before, after] = [whole.slice(0, offset(first, "start")), whole.slice(offset(second, "end"))];
      const between = whole.slice(offset(first, "end"), offset(second, "start"));
      return { node, text: before + second.text() + between + first.text() + after };
    });
  },

  "dropped-error"(node) {
    const [inner] = kindOf(node) === "expression_statement" ? partsOf(node) : [];
    if (inner && kindOf(inner) === "try_expression")
      return { node: inner, text: `${inner.text().slice(0, -1)}.ok()` };
    if (!FAILURE.test(exitOfGuard(node)?.text() ?? "")) return undefined;
    // Go's `if err := save(); err != nil { … }` keeps its call.
    const call = node.field("initializer")?.field("right");
    return { node, text: call && /^(_, )*err\b/.test(call.parent()?.text() ?? "") ? call.text() : "" };
  },

  "lost-guard"(node) {
    const exit = exitOfGuard(node);
    return exit && !FAILURE.test(exit.text()) && { node, text: "" };
  },

  "lost-statement"(node) {
    if (!/^(expression|assignment|inc|dec|defer|delete)_statement$/.test(kindOf(node))) return undefined;
    const inner = kindOf(node) === "expression_statement" ? kindOf(partsOf(node)[0]) : "call";
    return isStatement(node) && /call|assignment|update|await|try/.test(inner) && { node, text: "" };
  },
} satisfies Record<string, Operator>;

export type Kind = keyof typeof OPERATORS;
