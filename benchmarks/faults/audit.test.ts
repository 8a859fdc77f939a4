import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../src/base/paths.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { differencesFromClean } from "./audit.ts";

function storedRun(changed?: string, change = (lines: string[]) => lines) {
  const files = ["attempts.jsonl", "grades.jsonl"].map((name) => {
    const lines = readFileSync(join(packageRoot, "src/run/fixtures/format-1", name), "utf8")
      .trim()
      .split("\n");
    return [`run/${name}`, (name === changed ? change(lines) : lines).join("\n")];
  });
  return scratchFolder(Object.fromEntries(files));
}

const lose = (lines) => lines.slice(1);
const double = (lines) => [...lines, lines[0]];
const rescore = ([first, ...rest]) => [first.replace(/"score":\d/, '"score":0.5'), ...rest];

test.each([
  ["attempts.jsonl", lose, 1],
  ["attempts.jsonl", double, 1],
  ["grades.jsonl", lose, 1],
  ["grades.jsonl", double, 1],
  ["grades.jsonl", rescore, 1],
  ["grades.jsonl", (lines) => lines.toReversed(), 0],
])("the audit of a changed %s finds what differs (%#)", (file, change, count) => {
  expect(differencesFromClean(storedRun(), storedRun(file, change))).toHaveLength(count);
});
