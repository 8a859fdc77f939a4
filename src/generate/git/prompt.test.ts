import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { textFile } from "../../base/tree.ts";
import { cleanMessage, quoteDetector } from "./message.ts";
import { writePrompt } from "./prompt.ts";

const tree = (files: Record<string, string>) =>
  new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));

describe("a commit's message", () => {
  const quotesFix = quoteDetector(["if (size >= limit) {", "// Stop at the limit"], "if (size > limit) {");

  test.each([
    ["a pull request's number", "Stop at the limit (#12)"],
    [
      "trailers",
      "Stop at the limit\n\nFixes #3\nCloses: a/b#4\nSigned-off-by: A <a@example.com>\nChange-Id: I1",
    ],
    ["links", "Stop at the [limit](https://example.com/1)\r\n\r\nSee https://example.com/pull/1"],
    ["a diff in a block", "Stop at the limit\n\n```diff\n-a\n+b\n```"],
    ["a bare diff", "Stop at the limit\n\ndiff --git a/x b/x\n-a\n+b"],
    ["a pair of changed lines", "Stop at the limit\n\n  - a = 1\n  + a = 2"],
    ["a line of the fix, spaced otherwise", "Stop at the limit\n\n```js\nif(size>=limit){\n```"],
    ["a part of the fix", "Stop at the limit\n\nUse `size >= limit` there."],
    ["a merge's first line", "Merge pull request #1 from a/b\n\nStop at the limit"],
  ])("loses %s", (_, message) => {
    expect(cleanMessage(message, quotesFix)).toBe("Stop at the limit");
  });

  test.each([
    'parse("https://a.example/#1") throws',
    "The old `size > limit` lets one more in",
    "Two faults:\n- one\n- two",
    "fix: `limit` is ignored",
    "fix: 404s",
  ])("keeps %j", (message) => {
    expect(cleanMessage(message, quotesFix)).toBe(message);
  });

  test("never keeps a line of the fix, whatever surrounds it", async () => {
    const noise = fc.string({ unit: fc.constantFrom("\n", " ", "`", "```", "+", "-", "#1", "word", "\r\n") });
    await fc.assert(
      fc.property(noise, noise, (before, after) => {
        expect(cleanMessage(`${before}if (size >= limit) {${after}`, quotesFix)).not.toContain(">=");
      }),
      { seed: 1 },
    );
  });
});

describe("a prompt", () => {
  function promptFor(
    [path, before, after]: string[],
    tests: string,
    { log = "", lasting = "", builds = false } = {},
  ) {
    const parts = {
      starter: tree({ [path]: before }),
      reference: tree({ [path]: after }),
      hidden: tree({ [`tests/a_test.${path.split(".")[1]}`]: tests }),
    };
    const failed = new Set([builds ? "a" : "a (does not build)"]);
    return writePrompt("Mend it", parts, { before: { log, failed }, after: { log: lasting } });
  }
  const signaturesIn = (prompt: string) =>
    /```signatures\n.*\n([^`]*)\n```/
      .exec(prompt)?.[1]
      .split("\n")
      .map((line) => line.trim());

  test.each([
    [
      [
        "a.go",
        "package a\ntype T struct {\n}",
        "package a\ntype T struct {\n Max int // secret\n}\nconst Top = 9\nfunc (t T) Clip(n int) int { return helper(n) }\nfunc helper(n int) int { return n }",
      ],
      "package a\nvar _ = T{Max: Top}.Clip(1)",
      ["Max int    (in type T struct)", "const Top = <number>", "func (t T) Clip(n int) int"],
    ],
    [
      [
        "a.rs",
        "pub enum E { A }",
        "pub enum E { A, B(u8) }\nimpl E {\n  /// é\n  pub fn clip(\n    &self,\n    n: u8,\n  ) -> u8 { n }\n}",
      ],
      "fn a() { E::B(1).clip(2); }",
      ["B(u8)    (in pub enum E)", "pub fn clip(&self, n: u8) -> u8    (in impl E)"],
    ],
    [
      [
        "a.py",
        "class Box:\n  def __init__(self): pass",
        "class Box:\n  def __init__(self, top=1):\n    self.top = top\n    local = 2",
      ],
      "local = Box(top=2).top",
      ["def __init__(self, top=1)    (in class Box)", "self.top    (in class Box)"],
    ],
    [
      [
        "a.ts",
        "export function f(a: A) {}",
        "export function f(a?: A) {}\ninterface Options { topMost?: number }\nexport const clip = (o: Options): number => o.topMost ?? 7;",
      ],
      "f(); clip({ topMost: 1 });",
      ["topMost?: number    (in interface Options)", "const clip = (o: Options): number"],
    ],
  ])("gives the new names of %j that the tests use, and no body", (change, tests, signatures) => {
    expect(signaturesIn(promptFor(change, tests))).toEqual(signatures);
  });

  test("gives no Go name if the tests compile without it", () => {
    const change = ["a.go", "package a", "package a\nfunc check() {}"];
    expect(signaturesIn(promptFor(change, "package a\nvar _ = x.check", { builds: true }))).toBeUndefined();
  });

  test("is not written if the tests need a name that it cannot give", () => {
    const change = ["a.js", "const f = (o) => 1;", "const f = (o) => o.roundUp ? 2 : 1;"];
    expect(promptFor(change, "f({ roundUp: true })")).toMatchObject({ detail: "roundUp" });
    expect(promptFor(change, "f({ roundUp: true })", { log: "FAILED with roundUp" })).toContain("roundUp");
  });

  test("gives a new message that the tests look for", () => {
    const change = ["a.py", "def f(n): pass", 'def f(n):\n  raise ValueError(f"size must be positive: {n}")'];
    expect(promptFor(change, 'raises(match="must be positive")')).toMatch(
      /exact texts:\n\n```\nmust be positive\n```/,
    );
  });

  test("quotes neither failures that outlast the fix, nor the fix", () => {
    const lasting = "no network\n--- FAIL: TestNet (0.20s)\n";
    const log =
      "no network\n--- FAIL: TestNet (0.31s)\nwant 4\nas in total(a + b)\n--- FAIL: TestSum (0.00s)\n";
    const prompt = promptFor(["a.go", "total(a - b)", "total(a + b)"], "", { log, lasting });
    expect(prompt).toContain("```\nwant 4\n--- FAIL: TestSum\n```");
  });
});
