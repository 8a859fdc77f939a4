import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** The start and end offsets of a match. */
export type Range = readonly [number, number];

/**
 * secretlint's rules for these report a whole URL or a wrong range, miss common forms or read the disk, so detect.ts
 * covers them. `filter-comments` would let a comment in a file exempt its credentials.
 */
const EXCLUDED_RULES = /-(aws|gcp|basicauth|privatekey|database-connection-string|filter-comments)$/;
const TOKEN_RULES = rules.filter(({ meta }) => !EXCLUDED_RULES.test(meta.id));

/** Formats that secretlint lacks, or matches only at one exact length. */
const OTHER_FORMATS = new RegExp(
  String.raw`(?<![\w-])(?:${[
    String.raw`(?:AKIA|ASIA)[A-Z\d]{16}\b`,
    String.raw`AIza[\w-]{35}`,
    String.raw`(?:gh[pousr]|npm|hf)_[A-Za-z\d]{30,}`,
    String.raw`github_pat_\w{30,}`,
    String.raw`(?:sk|xai|GOCSPX|pypi)-(?=[\w-]{0,60}[A-Za-z\d]{20})[\w-]+`,
    String.raw`(?:whsec|rubygems|do[opr]_v1)_[A-Za-z\d]{32,}`,
    String.raw`AGE-SECRET-KEY-1[A-Z\d]{58}`,
    String.raw`eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}`,
  ].join("|")})`,
  "g",
);

/** Finds API tokens by their issuers' formats. Runs secretlint's rules directly, since its engine is asynchronous. */
export function findTokenRanges(content: string): Range[] {
  const ranges = [...content.matchAll(OTHER_FORMATS)].map(
    ({ 0: token, index }): Range => [index, index + token.length],
  );
  const context = {
    sharedOptions: {},
    createTranslator: () => () => ({}),
    report: ({ range }: { range: Range }) => ranges.push(range),
  };
  const source = { content, filePath: "", ext: "" };
  for (const rule of TOKEN_RULES) rule.create(context, {}).file?.(source);
  return ranges;
}
