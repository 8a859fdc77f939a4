import { groupBy } from "../../base/group-by.ts";
import type { Tree } from "../../base/tree.ts";
import { kindOf, languageOf, type Node } from "../mutate/syntax.ts";
import { textOf } from "../project/manifests.ts";
import { codeOf, type Declaration, declarationsOf } from "./declarations.ts";
import { addedLines, type Parts } from "./split.ts";

/** What the hidden tests take from the fix, which no model could guess. */
export type Needs = {
  /** New or changed declarations, by file. */
  signatures: [path: string, lines: string[]][];
  /** Text that is new in the fix and in the tests, such as an error's message. */
  texts: string[];
  /** New names that have no declaration to show, such as an option's key in JavaScript. */
  names: string[];
};

const MIN_TEXT_LENGTH = 5;
const STRING_CONTENT = /^(string_(content|fragment)|(interpreted|raw)_string_literal_content)$/;

export const wordsOf = (text: string) => new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu));

function textsIn(nodes: Node[]): string[] {
  // A string that stands alone is Python's documentation.
  const isDocumentation = (node: Node) => kindOf(node.parent()?.parent()) === "expression_statement";
  return nodes
    .filter((node) => STRING_CONTENT.test(kindOf(node)) && !isDocumentation(node))
    .flatMap((node) => node.text().split(/%[-+#.\d]*[a-z]|\{[\w:?#.]*\}/))
    .map((text) => text.trim())
    .filter((text) => text.length >= MIN_TEXT_LENGTH && /\p{L}/u.test(text) && !text.includes("\n"));
}

/** A method that is called is most likely a library's. */
function isKey(node: Node): boolean {
  const isCalled = node.parent()?.parent()?.field("function")?.id() === node.parent()?.id();
  return kindOf(node).includes("property_identifier") && !isCalled;
}

const lineOf = ({ owner, signature }: Declaration) => (owner ? `${signature}    (in ${owner})` : signature);

const COMPILED = /\.(go|rs)$/;

/** Where types are not checked, only a new parameter has to be told. Any other change may be the fix itself. */
function takesMore(old: Declaration, { signature }: Declaration, used: Set<string>): boolean {
  const known = wordsOf(old.signature);
  const hasNewKey = [...wordsOf(signature)].some((word) => !known.has(word) && used.has(word));
  return hasNewKey || signature.split(",").length > old.signature.split(",").length;
}

/** `testsBuild` says that the hidden tests compile without the fix, which proves that they lack no Go or Rust name. */
export function needsOf({ starter, reference, hidden }: Parts, testsBuild: boolean): Needs {
  const code = (files: Tree) => [...files.keys()].flatMap((path) => codeOf(files, path));
  const [fix, tests] = [code(reference), code(hidden)];
  const known = [...starter.keys()].filter(languageOf).map((path) => textOf(starter, path));
  const isNew = (text: string) => !known.some((file) => file.includes(text));

  const inTests = new Set(tests.filter((node) => /identifier/.test(kindOf(node))).map((node) => node.text()));
  const inNewLines = wordsOf(addedLines(starter, hidden).join("\n"));
  // A name that is only in a string is used too, as when a test replaces a function with a mock.
  const isUsed = (name: string) =>
    inNewLines.has(name) && (inTests.has(name) || (/\w_|_\w|[a-z][A-Z]/.test(name) && isNew(name)));
  const declared = [...reference.keys()].flatMap((path) => {
    if (testsBuild && COMPILED.test(path)) return [];
    const before = declarationsOf(starter, path);
    const isNeeded = (each: Declaration) =>
      before
        .filter(({ name, owner }) => name === each.name && owner === each.owner)
        .every(
          (old) => lineOf(old) !== lineOf(each) && (COMPILED.test(path) || takesMore(old, each, inNewLines)),
        );
    return declarationsOf(reference, path)
      .filter((each) => isUsed(each.name) && isNeeded(each))
      .map((each) => ({ path, line: lineOf(each) }));
  });

  const written = [...new Set(textsIn(fix))].filter(isNew);
  const data = [...hidden.keys()].filter((path) => !languageOf(path)).map((path) => textOf(hidden, path));
  const expected = [...new Set(textsIn(tests))].filter(isNew);
  const texts = [
    ...written.filter((text) => [...expected, ...data].some((each) => each.includes(text))),
    ...expected.filter((text) => written.some((each) => each !== text && each.includes(text))),
  ];
  const keys = new Set(fix.filter(isKey).map((node) => node.text()));
  return {
    signatures: groupBy(declared, ({ path }) => path).map(([path, each]) => [
      path,
      [...new Set(each.map(({ line }) => line))],
    ]),
    texts: [...new Set(texts)],
    names: [...keys].filter((name) => inTests.has(name) && isNew(name)),
  };
}
