import { posix } from "node:path";
import { oneLine } from "../../base/text.ts";
import type { Tree } from "../../base/tree.ts";
import { failureExcerpt, fenced } from "../excerpt.ts";
import type { Caught } from "./screen.ts";
import { languageOf } from "./syntax.ts";

const MAX_NAMES = 8;

/** Stack traces and quoted code, which lead straight to the place. */
const TRACES = [
  /^goroutine \d+ .*\n(?:.+\n\t.+\n)*/gm,
  /^(?:\S+\.py:\d+: in .*|[ \t]+File "[^"\n]*", line \d.*)\n(?: {4}.*\n)*/gm,
  /^[ \t]+at .*\n/gm,
  /^[ \t]*(?:❯ \S.*:\d+:\d+|(?:> *)?(?:\d+ *)?\|.*|\^+)\n/gm,
  /^(?:thread '(?=.*panicked at)|\[signal |Traceback \(most|During handling of|The above exception).*\n/gm,
  // JavaScriptCore quotes the expression that failed.
  / \((?:evaluating|In|near) '.*$/gm,
];

/** Reports the failing tests as a person would, with nothing that says where in `sources` to look. */
export function promptFor({ failed, logs }: Caught, sources: Tree): string {
  const code = [...sources].filter(([path]) => languageOf(path));
  const files = new Set(code.map(([path]) => posix.basename(path)));
  const quotable = new Set(
    code.flatMap(([, { bytes }]) =>
      bytes
        .toString()
        .split("\n")
        .map((line) => line.trim()),
    ),
  );
  const isTelling = (line: string) =>
    (line.trim().length >= 12 && quotable.has(line.trim())) ||
    (line.match(/(?<![\p{L}\p{N}_.-])[\p{L}\p{N}_.-]+\.\w+/gu) ?? []).some((word) => files.has(word));

  const [first, second] = logs.map((log) =>
    TRACES.reduce((text, trace) => text.replace(trace, ""), `${log}\n`),
  );
  // A line that only one run printed holds a time or something random.
  const again = new Set(
    failureExcerpt(second ?? "", { hide: isTelling, maxCharacters: Infinity }).split("\n"),
  );
  const settled = failureExcerpt(first ?? "", { hide: isTelling, maxCharacters: Infinity });
  const output = failureExcerpt(settled, { hide: (line) => !again.has(line), maxCharacters: 2000 });

  const names = failed.slice(0, MAX_NAMES).map((name) => `- ${oneLine(name)}`);
  if (failed.length > MAX_NAMES) names.push(`- and ${failed.length - MAX_NAMES} more`);
  return [
    `${failed.length === 1 ? "This test" : "These tests"} used to pass, and now ${failed.length === 1 ? "fails" : "fail"}:`,
    names.join("\n"),
    output && fenced(output),
    "The tests are right. Find the bug in the code and fix it.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
