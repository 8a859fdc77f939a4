import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { BUNDLED, readQuestions } from "./items.ts";
import { parseBattery } from "./markdown.ts";
import { options } from "./options.ts";

const defaults = options.parse({});
const read = (files: Record<string, string>) => readQuestions(scratchFolder(files), defaults);
const parse = (...lines: string[]) =>
  parseBattery(lines.join("\n"), "b.md").map(({ id, axis, prompt, expected }) => [
    id,
    axis,
    prompt,
    expected,
  ]);

test("the starter battery is frozen, and its rubric has anchors for each axis", () => {
  const questions = readQuestions(undefined, defaults);
  expect(questions).toHaveLength(14);
  // Users' runs hold this hash. A change belongs in starter-v2.md.
  expect(questions[0]?.battery.hash).toBe("bc5eec87803e3b2a");
  for (const { axis, rubric } of questions) expect(rubric.text).toContain(`\n## ${axis}\n`);
});

test.each<[string, (text: string) => string]>([
  ["CRLF and a BOM", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["no title, and a BOM before the first header", (text) => `\ufeff${text.slice(text.indexOf("###"))}`],
  ["another title", (text) => `My prompts\n### About\n\n${text}`],
  ["blank lines", (text) => text.replace(/^(###|> expected).*$/gm, "\n\n$&\n\n")],
  ["trailing spaces", (text) => text.replaceAll("\n", "  \n")],
  ["> Expected:", (text) => text.replaceAll("> expected:", "> Expected:")],
  ["a bold note", (text) => text.replaceAll("> expected:", ">**EXPECTED:**")],
  ["tight headers", (text) => text.replace(/^### (\S+) \| /gm, "###$1|")],
  ["a title with a bar", (text) => `# Mine | 2027\n${text}`],
  ["comments", (text) => text.replace(/^(###|> expected).*$/gm, "<!-- a\n\n```\n-->\n$& <!-- b -->")],
  ["rules and sections", (text) => text.replace(/^###/gm, "---\n## Part\nAbout this part.\n\n###")],
])("a battery saved with %s is the same battery", (_, resave) => {
  const text = readFileSync(join(BUNDLED, "starter-v1.md"), "utf8");
  const [clean, saved] = [text, resave(text)].map((content) =>
    read({ "b.md": content }).map(({ source, battery, folder, ...question }) => [
      question,
      battery.hash,
      folder?.hash,
    ]),
  );
  expect(saved).toEqual(clean);
});

test("a prompt keeps its headings, quotes, indentation and fenced Markdown", () => {
  const prompt = [
    "  indented",
    "### Steps",
    "> a quote",
    "````md",
    "### x | y",
    "```",
    "> expected: z",
    "````",
  ];
  expect(parse("### a | b", ...prompt, "> expected: note")).toEqual([["a", "b", prompt.join("\n"), "note"]]);
});

test.each([
  "Expected: SECRET",
  "**Expected answer:** SECRET",
  "- expected = SECRET",
  "#### Expected",
  "> expected - SECRET",
  "> _Expected_ SECRET",
  "#### b | x",
  "# b | x",
  "    ### b | x",
])("%j is refused in a prompt, unless it is fenced", (line) => {
  const battery = (...lines: string[]) => parse("### a | x", "Q1", ...lines, "### b", "Q2", "> expected: n");
  expect(() => battery(line)).toThrow(/^b\.md:3: this looks like a mistyped .* put it in a code fence\.$/);
  expect(battery("```", line, "```")[0]?.[2]).toContain(line);
});

test("a prompt may speak of what is expected", () => {
  const prompt = "Expected value of a die?\nExpected-case cost is what is expected: say it.";
  expect(parse("### a | x", prompt, "> expected: n")).toEqual([["a", "x", prompt, "n"]]);
});

test("comments are skipped, with any item in them, unless they are quoted as code", () => {
  const quoted = "Explain `<!-- x -->` and `<!--`.\n```html\n<!-- y\n```";
  const hidden = ["<!--", "### b | x", "Q2", "> expected: k2", "-->"];
  expect(parse("### a | x", "<!-- SECRET -->", quoted, "> expected: k", ...hidden)).toEqual([
    ["a", "x", quoted, "k"],
  ]);
});

test("no line of a note reaches a prompt, quoted or not", async () => {
  const noteLines = fc.array(
    fc.constantFrom("> SECRET", "SECRET", "", ">", "```\n### SECRET | x\n```", "  SECRET"),
  );
  await fc.assert(
    fc.property(noteLines, (lines) => {
      const [first, second] = parse(
        "### a | x",
        "one",
        "> expected: SECRET",
        ...lines,
        "### b | x",
        "two",
        "> expected: n",
      );
      expect([first?.[2], second?.[2]]).toEqual(["one", "two"]);
      expect(first?.[3]?.match(/SECRET/g)).toHaveLength(
        1 + lines.filter((line) => line.includes("SECRET")).length,
      );
    }),
    { seed: 1 },
  );
});

test.each([
  ["### a | x\np\n### b | x\np\n> expected: n", /b\.md:1: "a" has no expected note/],
  ["### a | x\np\nexpected: n", /b\.md:3: this looks like a mistyped note/],
  ["\n### a | x\n> expected: n\np", /b\.md:2: "a" has no prompt/],
  ["### a |\np\n> expected: n", /b\.md:1: "a" has no axis/],
  ["### | x\np\n> expected: n", /b\.md:1: this item has no id/],
  ["### a\np\n> expected: n", /b\.md:1: this header has no axis/],
  ["### a | x\np\n> expected: n\n### b\np\n> expected: n", /b\.md:4: this header has no axis/],
  ["### a | x\np\n> expected: n\n## b | x\np\n> expected: n", /b\.md:4: this looks like a mistyped header/],
  ["### a | x\np\n> expected: n\np\n> expected: n", /b\.md:5: this note has no header/],
  ["## a | x\np\nExpected: n\n### b | x\np\n> expected: n", /b\.md:1: this looks like a mistyped header/],
  ["### a | x\np\n> expected: n\n<!--\n### b | x\np\n> expected: n", /b\.md:4: this comment never closes/],
  ["### a | x\nIs <!-- a tag?\n> expected: n\n<!-- c -->", /b\.md:2: this comment does not close/],
  ["### a | x\n```\np\n> expected: n", /b\.md:2: this code fence never closes/],
  [
    "### a | x\np\n> expected: n\n### a | y\np\n> expected: n",
    /b\.md:4: the id "a" is used already, at .*b\.md:1/,
  ],
  ["# Only a title", /holds no items/],
])("%j is refused with its place", (text, message) => {
  expect(() => read({ "b.md": text })).toThrow(message);
});

test("a folder is read by file name, past its README, with one group for an axis in any case", () => {
  const questions = read({
    "2.md": "### b | MATHS\np\n> expected: n",
    "1.md": "### a | Maths\np\n> expected: n",
    "README.md": "Write `### id | axis`.",
  });
  expect(questions.map(({ id, groups }) => [id, groups.axis])).toEqual([
    ["a", "Maths"],
    ["b", "Maths"],
  ]);
});

test("a rubric that looks the same has the same hash", () => {
  function hashOf(text: string) {
    const rubric = join(scratchFolder({ "r.md": text }), "r.md");
    return readQuestions(undefined, { ...defaults, rubric })[0]?.rubric.hash;
  }
  expect(hashOf("\ufeff10:\u00a0no cliche\u0301 \r\n")).toBe(hashOf("10: no clich\u00e9"));
  expect(hashOf("9: no clich\u00e9")).not.toBe(hashOf("10: no clich\u00e9"));
});
