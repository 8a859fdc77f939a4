import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { readCorpus, unnamedArguments } from "./corpus.ts";
import { namesOf, readTools } from "./tools.ts";

const tools = readTools();
const bundled = readCorpus(undefined, tools).flatMap((item) => (item.rules ? [] : item));
const saved = (name: string, content: string) => join(scratchFolder({ [name]: content }), name);
const line = (fields: object) =>
  JSON.stringify({ id: "a", bucket: "b", difficulty: "d", prompt: "p", expected: { tool: null }, ...fields });
const read = (...lines: string[]) => readCorpus(saved("c.jsonl", lines.join("\n")), tools);

test("the bundled corpus has 100 different prompts, in eight buckets and four difficulties", () => {
  expect(new Set(bundled.map(({ prompt }) => prompt)).size).toBe(100);
  expect(new Set(bundled.map(({ groups }) => groups.bucket))).toEqual(
    new Set([...namesOf(tools), "no_macro", "ambiguous_multi_intent"]),
  );
  expect(new Set(bundled.map(({ groups }) => groups.difficulty)).size).toBe(4);
});

test("every owner, repository and ref that the bundled corpus expects is in its prompt", () => {
  const unstated = bundled.filter(({ prompt, expected }) =>
    Object.values(expected.args)
      .flat()
      .some((value) => typeof value === "string" && !prompt.includes(value)),
  );
  expect(unstated.map(({ id }) => id)).toEqual([]);
});

test.each([
  [
    { expected: { tool: "merge" } },
    /c\.jsonl:2: the expected tool "merge" is not offered\. The tools are triage_/,
  ],
  [{ alternative: { tool: "merge" } }, /c\.jsonl:2: the alternative tool "merge" is not offered/],
  [{ expected: undefined }, /c\.jsonl:2: expected: is missing/],
  [{ expected: {} }, /c\.jsonl:2: expected\.tool: is missing/],
  [{ expected: { tool: "triage_issue", arguments: {} } }, /c\.jsonl:2: expected: unknown key "arguments"/],
  [{ prompt: " " }, /c\.jsonl:2: prompt: must not be empty/],
  [{ rules: "other" }, /c\.jsonl:2: rules: must be "bfcl", or left out/],
  [{ rules: "bfcl" }, /c\.jsonl:2: messages: is missing/],
  [
    {
      rules: "bfcl",
      messages: [{ role: "user", content: "p" }],
      tools,
      calls: [{ tool: "merge", args: {} }],
    },
    /c\.jsonl:2: the tool "merge" is not among the item's own/,
  ],
])("%j is refused with its file and line", (fields, message) => {
  expect(() => read(line({ id: "first" }), line(fields))).toThrow(message);
});

test("a bucket is one group in any letter case", () => {
  const items = read(line({ bucket: "Billing" }), line({ id: "z", bucket: "BILLING" }));
  expect(items.map(({ groups }) => groups.bucket)).toEqual(["Billing", "Billing"]);
});

test("an expected argument that the schema does not name is reported", () => {
  const items = read(line({ expected: { tool: "triage_issue", args: { number: 1, issue: 1 } } }));
  expect(items.flatMap(unnamedArguments)).toEqual([
    expect.stringMatching(/:1: the schema of triage_issue has no issue,/),
  ]);
});

test("tools are read bare or from a request, with a BOM or without", () => {
  expect(readTools(saved("t.json", `\ufeff${JSON.stringify({ model: "m", tools })}\r\n`))).toEqual(tools);
});

test.each([
  ["[{", /t\.json is not valid JSON/],
  ["[]", /t\.json: must be a list of tools/],
  ['[{"name": "a"}]', /t\.json: 0\.function: is missing\. The file must be a list/],
  ['[{"function": {"name": "a"}}, {"function": {"name": "a"}}]', /t\.json has two tools named "a"/],
])("the tools %s are refused", (content, message) => {
  expect(() => readTools(saved("t.json", content))).toThrow(message);
});
