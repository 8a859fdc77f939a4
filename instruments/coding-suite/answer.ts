import { codeBlocksIn } from "./code-blocks.ts";

/** The file that the model was shown, and the tests that will use its answer. */
export type Question = { source: string; tests: string };

const MODIFIERS = String.raw`(?:(?:pub(?:\(\w+\))?|export|default|public|private|fileprivate|internal|final|indirect|async|abstract|const) ){0,4}`;
const KEYWORDS = String.raw`package|import|func(?: \([^()\n]{0,80}\))?|fn|function\*?|def|type|typealias|struct|enum|class|interface|trait|protocol|const|static|let|var`;
const DECLARATION = new RegExp(String.raw`^${MODIFIERS}(?:(?:${KEYWORDS}) |use (?:\w+::)+)(\w+)`, "gm");

const declaredIn = (code: string) => new Set([...code.matchAll(DECLARATION)].map(([, name]) => name));
const withoutComments = (code: string) => code.replace(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, "");
const wordsIn = (code: string) => new Set<string | undefined>(withoutComments(code).match(/\w+/g));

/** A model that quotes the bug often marks it with a comment. */
const essenceOf = (code: string) => withoutComments(code).replace(/\s/g, "");

/** A comment that has a line or a body to itself, or dots that do. */
const STAND_IN = /(?:^|\{)[ \t]*(?:\/[/*].*|(?:\.{3}|…)[ \t]*(?:\}|$))/gm;
const LEAVES_OUT =
  /\.{3}|…|\b(?:unchanged|omitted|rest of the|as before|same as above|(?:remains?|stays?|is) the same|existing code)\b/i;

const standInsIn = (code: string) => (code.match(STAND_IN) ?? []).map((text) => text.trim());

/** Those that rank highest. */
function best<T>(candidates: T[], rank: (candidate: T) => number | boolean): T[] {
  const highest = candidates.reduce((most, each) => Math.max(most, Number(rank(each))), -Infinity);
  return candidates.filter((each) => Number(rank(each)) === highest);
}

/**
 * The one block that a reader would take for the corrected file. It is chosen before anything runs,
 * so a model gains nothing by offering several.
 */
export function codeOfAnswer(reply: string, { source, tests }: Question): string | undefined {
  const [names, tested, original] = [[...declaredIn(source)], wordsIn(tests), essenceOf(source)];
  let blocks = codeBlocksIn(reply).map((block) => {
    const [declared, used] = [declaredIn(block.code), wordsIn(block.code)];
    // A fix may drop a helper, but not one that it or the tests still use.
    const missing = names.filter((name) => !declared.has(name) && (used.has(name) || tested.has(name)));
    const isRelated = names.length === 0 || names.some((name) => declared.has(name));
    return { ...block, essence: essenceOf(block.code), missing: missing.length, isRelated };
  });
  blocks = best(blocks, ({ isRelated }) => isRelated);
  blocks = best(blocks, ({ essence }) => essence !== original);
  blocks = best(blocks, ({ missing }) => -missing);
  blocks = best(blocks, ({ essence }) => !original.includes(essence));
  blocks = best(blocks, ({ isFenced }) => isFenced);
  // The last word counts, unless it is a short recap of the change.
  const longest = best(blocks, ({ essence }) => essence.length)[0]?.essence.length ?? 0;
  blocks = blocks.filter(({ essence }) => essence.length >= longest / 2);
  const own = new Set(standInsIn(source));
  const hasGap = (code: string) => standInsIn(code).some((text) => LEAVES_OUT.test(text) && !own.has(text));
  return best(blocks, ({ code, essence }) => essence.length === longest || !hasGap(code)).at(-1)?.code;
}
