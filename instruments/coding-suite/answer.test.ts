import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isBroken } from "../../src/run/select.ts";
import { codeOfAnswer } from "./answer.ts";
import { type FixTask, questionOf } from "./fix-task.ts";
import { codingSuite } from "./index.ts";

const fixes = (await codingSuite.items(undefined, {})).filter(
  (item): item is FixTask => !isBroken(item) && item.kind === "bug-fix",
);
const fence = (code: string, tag = "", mark = "```") => `${mark}${tag}\n${code}${mark}`;
const indented = (text: string, margin: string) => text.replace(/^(?=.)/gm, margin);
const USAGE = 'package main\n\nfunc main() {\n\tprintln("it works")\n}\n';

const STYLES: Record<string, (fixed: string, buggy: string) => string> = {
  "no language tag": (fixed) => fence(fixed),
  "a file name in the tag": (fixed) => fence(fixed, 'go title="main"'),
  tildes: (fixed) => fence(fixed, "rust", "~~~"),
  "four backticks": (fixed) => fence(fixed, "", "````"),
  CRLF: (fixed) => `Here:\n${fence(fixed, "ts")}\nDone.`.replaceAll("\n", "\r\n"),
  "the fence on a line of prose": (fixed) => `**Fixed:** ${fence(fixed, "swift")}\nDone.`,
  "the closing fence on the last line": (fixed) => `${fence(fixed.trimEnd(), "go")}\nDone.`,
  "a fence inside a list": (fixed) =>
    `1. Replace the file:\n\n${indented(fence(fixed, "go"), "   ")}\n2. Run it.`,
  "an unclosed fence": (fixed) => `Here it is.\n\`\`\`go\n${fixed}`,
  "an unclosed fence and prose": (fixed) => `\`\`\`go\n${fixed}\nThat fixes it:\n- all of it`,
  "only a closing fence": (fixed) => `${fixed}\`\`\`\nThat fixes it.`,
  "no fence": (fixed) => fixed,
  "no fence, and prose": (fixed) => `The bug is plain.\n\n${fixed}\nThis fixes it.\n  - for good`,
  "no fence, and indented": (fixed) => `Use this:\n\n${indented(fixed, "    ")}\nDone.`,
  "no fence, and the bug first": (fixed, buggy) => `You have:\n${buggy}\nIt should be:\n${fixed}`,
  "the bug first": (fixed, buggy) => `You have:\n${fence(buggy)}\nIt should be:\n${fence(fixed)}`,
  "the bug last, marked": (fixed, buggy) => `${fence(fixed)}\nBefore:\n${fence(`${buggy}// BUG above\n`)}`,
  "the bug first and unclosed": (fixed, buggy) => `\`\`\`go\n${buggy}\nFixed:\n${fence(fixed, "go")}`,
  "a usage example after": (fixed) => `${fence(fixed, "go")}\nTry it:\n${fence(USAGE, "go")}`,
  "a long test after": (fixed) => `${fence(fixed)}\n${fence("func TestIt() {\n\tcheck()\n}\n".repeat(200))}`,
  "a command and output after": (fixed) => `${fence(fixed)}\n${fence("go test\n", "sh")}\n${fence("ok\n")}`,
  "a diff after": (fixed, buggy) =>
    `${fence(fixed)}\n${fence(indented(buggy, "-") + indented(fixed, "+"), "diff")}`,
  ...Object.fromEntries(
    ["busy.go", "busy.go:", "src/lib.rs", "\n**File: Sources/App/Main.swift**"].map((name) => [
      `${JSON.stringify(name)} first in the fence`,
      (fixed: string) => fence(`${name}\n${fixed}`, "go"),
    ]),
  ),
  ...Object.fromEntries(
    ["// ...", "// rest unchanged", "/* … existing code … */", "..."].map((gap) => [
      `a recap that has ${gap} for some lines`,
      (fixed: string) =>
        `${fence(fixed)}\nIn short:\n${fence(fixed.replace(/^(?:[ \t]+[^\s/*].*\n){2}/m, `    ${gap}\n`))}`,
    ]),
  ),
  "a draft first": (fixed) => `${fence(`${fixed}draft();\n`)}\nWait, that is wrong.\n${fence(fixed)}`,
};

describe.each(Object.entries(STYLES))("an answer with %s", (_, style) => {
  test("gives the fix of every bundled task", () => {
    expect(fixes.length).toBeGreaterThan(0);
    for (const item of fixes) {
      const question = questionOf(item);
      const fixed = item.task.reference.get(item.path)?.bytes.toString() ?? "";
      expect(codeOfAnswer(style(fixed, question.source), question), item.id).toBe(fixed);
    }
  });
});

const source =
  "pub fn double(n: i32) -> i32 {\n    add(n, 2)\n}\n\nfn add(a: i32, b: i32) -> i32 {\n    a + b\n}\n";
const question = { source, tests: "assert_eq!(double(3), 6);" };

test("a fix may drop a helper that an earlier draft had", () => {
  const fixed = "pub fn double(number: i32) -> i32 {\n    number * 2\n}\n";
  expect(codeOfAnswer(`${fence(source.replace("2", "3"))}\nSimpler:\n${fence(fixed)}`, question)).toBe(fixed);
});

test("the changed function, shown again after the file, is not taken for the file", () => {
  const fixed = source.replace("2)", "n)");
  const recap = fixed.slice(0, fixed.indexOf("\nfn add"));
  expect(codeOfAnswer(`${fence(fixed)}\nThe change:\n${fence(recap)}`, question)).toBe(fixed);
});

test("a whole file is no recap for having a comment that says unchanged", () => {
  const fixed = source.replace("2)", "n)").replace("fn add", "// unchanged\nfn add");
  expect(codeOfAnswer(`${fence(source.replace("2)", "3)"))}\nNo:\n${fence(fixed)}`, question)).toBe(fixed);
});

test("a fence in a doc comment belongs to the code", () => {
  const fixed = `/// \`\`\`rust\n/// double(1);\n/// \`\`\`\n${source.replace("2)", "n)")}`;
  expect(codeOfAnswer(fence(fixed, "rust"), question)).toBe(fixed);
  expect(codeOfAnswer(fixed, question)).toBe(fixed);
});

test.each(["", " \n", "I cannot see a bug.", "```go\n```"])("%j has no code", (reply) => {
  expect(codeOfAnswer(reply, question)).toBeUndefined();
});

const PIECES = [
  "```",
  "```go",
  "~~~",
  "\n",
  "\r\n",
  " ",
  "\t",
  "fn add",
  "pub ",
  "use a::",
  "func (",
  "{",
  "}",
  "/*",
  "//",
  "Hi",
];

test("whatever the reply, the code is made of its own lines", async () => {
  const replies = fc.array(fc.constantFrom(...PIECES), { maxLength: 60 }).map((pieces) => pieces.join(""));
  const property = fc.property(replies, (reply) => {
    for (const line of codeOfAnswer(reply, question)?.split("\n") ?? []) expect(reply).toContain(line);
  });
  await fc.assert(property, { seed: 7, numRuns: 1000 });
});

test("a runaway reply takes linear time", () => {
  for (const unit of [...PIECES, "`", "a::", "```\nfn a\n"]) {
    const before = process.cpuUsage();
    codeOfAnswer(`\`\`\`\nuse ${unit.repeat(200_000 / unit.length)}.`, question);
    expect(process.cpuUsage(before).user / 1e6, unit).toBeLessThan(2);
  }
});
