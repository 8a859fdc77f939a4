import { WORKSPACE } from "../../sandboxes/sandbox.ts";
import { clip, printable } from "../base/text.ts";
import { redactText } from "./secrets/filter.ts";

const MAX_LINES_EACH = 24;

/** What differs from one run to the next, and what stands in for it. */
const UNSTABLE: [RegExp, string][] = [
  [new RegExp(`(?:file://)?${WORKSPACE}/`, "g"), ""],
  [/(?:file:\/\/)?\/tmp\/[^\s'"`:,)\]]+/g, "<tmp>"],
  [/ [([]?\d+(?:\.\d+)? ?(?:ms|s)[)\]]$/gm, ""],
  [/^([ \t]*(?:[✓×✗✕❯]|FAIL\b).*) \d+ ?ms$/gm, "$1"],
  [/ \+0x[0-9a-f]+$/gm, ""],
  [/\b0x[0-9a-f]{6,}\b/g, "0x…"],
  [/\bgoroutine \d+/g, "goroutine"],
  [/^(thread '.*') \(\d+\)/gm, "$1"],
  [/\b(localhost|127\.0\.0\.1):\d{5}\b/g, "$1:<port>"],
  [/^_+ (.+) _+$/gm, "FAILED $1"],
  [/^\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d(?:\.\d+)? /gm, ""],
];

const NOISE = [
  // Totals and times. The totals count the canaries too.
  /^\s*\d+ (?:pass|fail|skip|todo|errors?|tests? failed:|expect\(\) calls)$/,
  /^Ran \d+ tests? |^bun test v|^=* ?\d+ (?:passed|failed).* in [\d.]+s/,
  /^\s*(?:Start at|Duration|Test Files|Tests|Time:|Tests:|Test Suites:|Snapshots:)\s+\d/,
  // bun names each file, whether or not a test in it fails.
  /^\S+[._](?:test|spec)\.\w+:$/,
  // Frames in the language's own code and in dependencies.
  /^\s+at .*(?:\bnode:|node_modules\/|\/opt\/bench\/|\(native|<anonymous>\)$)/,
];

/** Some runners name a failed test before its output, and some after. */
const HEADING = /^(?:FAILED |\s*● |\s*FAIL {2})/;
const TRAILER = /^(?:\s*--- FAIL: |\(fail\) )/;

function splitIntoFailures(lines: string[]): string[][] {
  const failures: string[][] = [[]];
  for (const line of lines) {
    if (HEADING.test(line)) failures.push([]);
    failures.at(-1)?.push(line);
    if (TRAILER.test(line)) failures.push([]);
  }
  // bun ends with a list of the failures that it has shown already.
  const copies = Map.groupBy(lines, (line) => line);
  const isRepeat = ([line = "", more]: string[]) => !more && copies.get(line)?.length !== 1;
  return failures.filter((failure) => failure.length > 0 && !isRepeat(failure));
}

function shorten(lines: string[]): string {
  const kept =
    lines.length > MAX_LINES_EACH ? [...lines.slice(0, MAX_LINES_EACH - 5), "…", ...lines.slice(-4)] : lines;
  return kept.map((line) => clip(line, 240)).join("\n");
}

/**
 * The `log` of a failed test run as a prompt may quote it: short, and the same on every run.
 * `runTests` has taken the canaries out. `hide` drops more lines, such as those that give the answer away.
 */
export function failureExcerpt(
  log: string,
  { hide = () => false, maxCharacters = 3000 }: { hide?(line: string): boolean; maxCharacters?: number } = {},
): string {
  const lines = UNSTABLE.reduce(
    (text, [pattern, fixed]) => text.replace(pattern, fixed),
    redactText(printable(log)),
  )
    .split("\n")
    .map((line) => line.trimEnd())
    .filter((line) => line && !NOISE.some((pattern) => pattern.test(line)) && !hide(line));
  // Tests that run side by side end in any order.
  const nameOf = (failure: string[]) => failure.find((line) => HEADING.test(line) || TRAILER.test(line));
  const failures = splitIntoFailures(lines)
    .map((failure) => ({ key: `${nameOf(failure)?.trim() ?? "~"}\n${failure}`, text: shorten(failure) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  let excerpt = "";
  for (const { text } of failures) {
    if (excerpt && excerpt.length + text.length > maxCharacters) return `${excerpt}…`;
    excerpt += `${clip(text, maxCharacters)}\n`;
  }
  return excerpt.trimEnd();
}

/** A Markdown code block that nothing in the text can end. */
export function fenced(text: string): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}\n${text}\n${fence}`;
}
