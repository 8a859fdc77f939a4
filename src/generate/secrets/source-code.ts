import type { Range } from "./token-formats.ts";

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kts?|swift|rb|php|cs|[ch](?:pp)?|cc|vue|svelte)$/i;

export const isSourcePath = (path: string) => SOURCE_FILE.test(path);

/** Multi-line literals and comments. An unterminated one runs to the end of the file. */
const MULTILINE_TEXT = /""".*?(?:"""|$)|'''.*?(?:'''|$)|`[^`]*`?|\/\*.*?(?:\*\/|$)/;
/** A double-quoted string may span lines in Rust. A single quote may start a lifetime, so it ends with its line. */
const OTHER_TEXT =
  /".*?(?:(?<!\\)(?:\\\\){0,20}"|$)|'[^\n]*?(?:(?<!\\)(?:\\\\){0,20}'|\n|$)|(?:\/\/|#)[^\n]*/;
const LITERAL_OR_COMMENT = new RegExp(`${MULTILINE_TEXT.source}|${OTHER_TEXT.source}`, "gs");

/** Words with a numeric suffix, such as `encryptionKey1024` or `utf8_token`. A random token is not one. */
const isIdentifier = (value: string) =>
  /^[a-z_]\w*$/i.test(value) && (value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []).length <= value.length / 3;

/** Drops those of the sorted `ranges` that are identifiers in the code of `source`. Renaming one breaks the build. */
export function excludeIdentifiers(source: string, ranges: Range[]): Range[] {
  const literals = source.matchAll(LITERAL_OR_COMMENT);
  let literal: RegExpExecArray | undefined;
  let literalEnd = 0;
  return ranges.filter(([start, end]) => {
    if (!isIdentifier(source.slice(start, end))) return true;
    while (literalEnd <= start) {
      literal = literals.next().value;
      literalEnd = literal ? literal.index + literal[0].length : Number.POSITIVE_INFINITY;
    }
    return literal !== undefined && literal.index <= start;
  });
}
