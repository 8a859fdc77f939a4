import { printable } from "../../base/text.ts";

const DIFF_START = /^(diff --git |--- (a\/|\/dev\/null)|Index: |@@ -\d)/m;
const DIFF_BLOCK = /^ *(```+|~~~+) *(diff|patch|suggestion)\b.*?(^ *\1|$(?!.))/gims;
const CHANGED_LINES = /^(?: *- .*\n)+( *\+ .*(?:\n|$))*/gm;
const ISSUE = String.raw`(?:[\w.-]+\/[\w.-]+)?(?:#|\bGH-)\d+\b`;

const ROUTINE_LINES = [
  /^[\w-]+-(by|to|id|on|from|url): /i,
  /^(cc|bug|link|refs?|see(-also)?|issue|pr|fix(es)?|closes?|resolves?|related):? *(\S*\d|(?=\S*[/@])\S+)(,? +[#\d]+)*$/i,
  /^Merge (pull request|(remote-tracking )?branch|tag) /,
  /^(\(cherry picked from|This reverts commit|\[[^\]]+\]: |-{3,}$|#? ?Conflicts:)/,
];

/** What leads to the fix elsewhere, and what stands in for it. */
const LINKS: [RegExp, string][] = [
  [/<!--(?:(?!<!--).)*?-->/gs, ""],
  [/!?\[([^[\]]*)\]\(https?:[^[)]*\)/g, "$1"],
  // An address in quotes or in code is an example of input, and stays.
  [/(?=<?http)(?<![`'"]\S{0,200})<?\bhttps?:\/\/[^\s>)]+>?/g, ""],
  [new RegExp(` ?\\((?:\\w+ )?${ISSUE}(?:, ${ISSUE})*\\)`, "gi"), ""],
  [
    new RegExp(
      `(?:\\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see)(?: for)?:? )?(?:issue )?(?<![^\\s(])${ISSUE}[.:]?`,
      "gi",
    ),
    "",
  ],
  [/^[ *-]*(?! )(?:fix(?:e[sd])?|closes?|resolves?|refs?|see|link)?[ :.,]*$/gim, ""],
];

const squeeze = (text: string) => text.replace(/\s+/g, "").replace(/[;,{:]$/, "");
const HAS_SYNTAX = /[=(){}[\]<>&|+*/!]/;

/** Tells whether a line of text quotes one of the lines that the fix adds, or a telling part of one. */
export function quoteDetector(added: string[], starterText: string): (line: string) => boolean {
  const isComment = (line: string) => /^(\/\/|\/?\*|# )/.test(line);
  const code = added
    .filter((line) => !isComment(line))
    .map((line) => squeeze(line.replace(/\s(\/\/|#) .*/, "")));
  const whole = code.flatMap((line) => [line, line.replace(/^(return|\}?(else)?if)/, "")]);
  const telling = whole.filter((line) => line.length >= 8 && HAS_SYNTAX.test(line));
  const old = squeeze(starterText);
  // A name, even with `()` after it, only says what the change is about.
  const isExpression = (span: string) =>
    span.length >= 4 && HAS_SYNTAX.test(span.replace(/\(\)$/, "")) && !old.includes(span);
  return (line) => {
    const spans = [...line.matchAll(/`([^`]+)`/g)].map(([, span = ""]) => squeeze(span));
    const squeezed = line.replace(/\s+/g, "");
    return (
      telling.some((each) => squeezed.includes(each)) ||
      spans.some((span) => isExpression(span) && code.some((each) => each.includes(span)))
    );
  };
}

/** A commit's message less diffs, trailers, links and the lines that quote the fix. */
export function cleanMessage(message: string, quotesFix: (line: string) => boolean): string {
  const [prose = ""] = printable(message).replace(DIFF_BLOCK, "").split(DIFF_START);
  const lines = prose
    .replace(CHANGED_LINES, (list, added) => (added ? "" : list))
    .split("\n")
    .filter((line) => !ROUTINE_LINES.some((pattern) => pattern.test(line.trim())) && !quotesFix(line));
  return LINKS.reduce((text, [pattern, rest]) => text.replace(pattern, rest), lines.join("\n"))
    .replace(/^```\w*\n\s*```$/gm, "")
    .replace(/(?<![ \t])[ \t]+$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
