import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { ToolSpec } from "../chat.ts";
import { readCalls, type TextFormat, writeCalls } from "./calls.ts";

const properties = {
  path: { type: "string" },
  content: { type: "string" },
  line: { type: "integer" },
  force: { type: "boolean" },
  options: { type: "object" },
  owner: { anyOf: [{ type: "string" }, { type: "null" }] },
  level: { enum: [1, 2] },
};
const TOOLS: ToolSpec[] = [
  { type: "function", function: { name: "save", parameters: { type: "object", properties } } },
  { type: "function", function: { name: "finish" } },
];
const FORMATS: TextFormat[] = ["xml", "json"];
const SEEDED = { seed: 7, numRuns: 500 };

const parseCalls = (format: TextFormat, text: string) =>
  readCalls(format, text, TOOLS).calls.map((call) => [call.name, JSON.parse(call.arguments)]);

const PIECES = [
  ...["<tool_call>", "</tool_call>", "<tool_response>", "<function=save>", "<function=", "</function>"],
  ...["<parameter=path>", "<parameter=other>", "<parameter=", "</parameter>", '{"name":', '"save"'],
  ...[
    '"arguments":',
    "{",
    "}",
    "[",
    "]",
    '"',
    "\\",
    "\n",
    "\r\n",
    " ",
    "```",
    ",",
    "42",
    "null",
    "&amp;",
    "é",
  ],
];
const createTextArbitrary = (pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((all) => all.join(""));

describe("json", () => {
  const CALL = '{"name": "save", "arguments": {"path": "a}.go"}}';

  test.each([
    ["bare", CALL],
    ["fenced", `\`\`\`json\n${CALL}\n\`\`\``],
    ["in tags", `<tool_call>\n${CALL}\n</tool_call>`],
    ["in a tag that never closes", `<tool_call>${CALL}`],
    ["fenced inside tags", `<tool_call>\n\`\`\`\n${CALL}\n\`\`\`\n</tool_call>`],
    [
      "in tags, with a description",
      `<tool_call>${CALL.replace(", ", ', "description": "Save it", ')}</tool_call>`,
    ],
    [
      "in tags, with a description first",
      `<tool_call>${CALL.replace("{", '{"description": "Save it", ')}</tool_call>`,
    ],
    ["in a list", `[\n${CALL}\n]`],
    ["with its arguments first", '{"arguments": {"path": "a}.go"}, "name": "save"}'],
    ["with Llama's key", '{"type": "function", "name": "save", "parameters": {"path": "a}.go"}}'],
    [
      "as OpenAI sends it",
      '{"id": "1", "function": {"name": "save", "arguments": "{\\"path\\": \\"a}.go\\"}"}}',
    ],
  ])("a call is read %s, and the prose is separated", (_, text) => {
    expect(readCalls("json", `I will save {it}.\n${text}`, TOOLS).prose).toBe("I will save {it}.");
    expect(parseCalls("json", text)).toEqual([["save", { path: "a}.go" }]]);
  });

  test.each([
    '{"name": "Ada", "age": 36}',
    '{"name": "save", "description": "Saves", "parameters": {"type": "object"}}',
    "I would use `<tool_call>` tags to call save.",
  ])("%s is an answer and no call", (text) => {
    expect(readCalls("json", text, TOOLS)).toEqual({ prose: text, calls: [] });
  });

  const TAGGED = `<tool_call>\n${CALL}\n</tool_call>`;

  test.each([
    'The format is {"name": "TOOL_NAME", "arguments": {...}}. So:',
    'The reply starts with `{"id": 1,` so I will check.',
    `I will call:\n\`\`\`json\n${CALL}\n\`\`\``,
    `The form is \`<tool_call>${CALL}</tool_call>\`.`,
  ])("beside a call in tags, %j is prose", (prose) => {
    for (const text of [`${prose}\n${TAGGED}`, `${TAGGED}\n${prose}`])
      expect(parseCalls("json", text)).toEqual([["save", { path: "a}.go" }]]);
  });

  test("a bare call may write a file that has a call in tags", () => {
    const parameters = { content: `${TAGGED} <tool_call>${CALL} <tool_call>{'name': 1}` };
    expect(parseCalls("json", JSON.stringify({ name: "save", arguments: parameters }))).toEqual([
      ["save", parameters],
    ]);
  });

  test("a first call counts with only its closing tag, or before a fabricated result", () => {
    expect(parseCalls("json", `{"name": "finish"}\n</tool_call>\n${TAGGED}`)).toHaveLength(2);
    expect(parseCalls("json", `{"name": "finish"}\n<tool_response>\n${TAGGED}`)).toEqual([["finish", {}]]);
  });

  test("a tool that does not exist is still called, for the caller to refuse", () => {
    expect(parseCalls("json", '{"name": "nope", "arguments": {}} {"name": "finish"}')).toEqual([
      ["nope", {}],
      ["finish", {}],
    ]);
  });

  test.each([
    ['{"name": "save", "arguments": {"content": "a\nb"}}', "not valid JSON"],
    ["{'name': 'save', 'arguments': {}}", "not valid JSON"],
    ['{"name": "save", "arguments": {"path": "a"}', "A closing `}` is missing"],
    [
      `${CALL}\n<tool_call>save(path="a")</tool_call>`,
      "Call 2 of the reply, line 2, column 12: expected a JSON object",
    ],
    [
      '<tool_call>{"name": "finish",}</tool_call>',
      'trailing comma precedes `}`.\n<tool_call>{"name": "finish"<<ERROR>>,}',
    ],
    ['<tool_call>\n{name: "finish"}', "line 2, column 2: not valid JSON: expected a key in double quotes"],
    ['<tool_call>{"tool": "save", "args": {}}</tool_call>', 'the keys are ["tool","args"]'],
    ['<tool_call>{"name": 1, "arguments": {}}</tool_call>', '"name" must be a string'],
    [
      '<tool_call>{"name": "save", "arguments": {}\n</tool_call>',
      "found `</tool_call>`. A closing `}` is missing",
    ],
    ["<tool_call><function=finish></function></tool_call>", "found `<function=finish>`"],
    [`{"name": "save", "arguments": ${"[".repeat(9000)}${"]".repeat(9000)}}`, "nesting depth exceeds 200"],
  ])("malformed call %# runs nothing", (text, problem) => {
    expect(readCalls("json", text, TOOLS)).toMatchObject({
      calls: [],
      problem: expect.stringContaining(problem),
    });
  });
});

describe("xml", () => {
  const save = (key: string, text: string) =>
    `<function=save><parameter=${key}>${text}</parameter></function>`;

  test.each([
    ["content", "\n\n\tif a < b && c {\r\n\n\n", "\n\tif a < b && c {\r\n\n"],
    ["content", "\r\none\r\ntwo\r\n", "one\r\ntwo"],
    ["content", " &lt; \\n ", " &lt; \\n "],
    ["content", "\nuse </parameter> or\n<parameter=x> here\n", "use </parameter> or\n<parameter=x> here"],
    ["content", '\n{"a": 1}\n', '{"a": 1}'],
    ...[
      'const start = "<tool_call><function=save><parameter=path>";',
      "End with `</parameter>`, as in <function=save><parameter=path> above.",
      "It opens with <function=save> and ends with </function> and\n</tool_call>\nas a rule.",
      '<parameter name="a">1</parameter>',
      "<content>a</content>",
      "  </div>",
    ].map((text) => ["content", `\n${text}\n`, text]),
    ["content", "null", "null"],
    ["path", "007", "007"],
    ["line", "\n 42 \n", 42],
    ["line", "forty", "forty"],
    ["force", "True", true],
    ["options", '\n{"a": [1]}\n', { a: [1] }],
    ["owner", "null", null],
    ["owner", "12", "12"],
    ["level", "2", 2],
    ["unknown", "2", "2"],
  ])("%s written as %j is %j", (key, text, value) => {
    expect(parseCalls("xml", save(key, text))).toEqual([["save", { [key]: value }]]);
  });

  test.each([
    "<function=save>\n<parameter=path>\na\n<parameter=line>\n1\n</function>",
    "<tool_call>\n<function=save>\n<parameter=path>\na\n</parameter>\n<parameter=line>\n1\n</parameter>\n</tool_call>",
    `It prints <function total at 0x7f>.\n${save("path", "a</parameter><parameter=line>1")}`,
    '```xml\n<function="save"> <parameter="path">a</parameter> <parameter=line>1</parameter> </function>\n```',
  ])("loose call %# is read", (text) => {
    expect(parseCalls("xml", text)).toEqual([["save", { path: "a", line: 1 }]]);
  });

  const START = "<tool_call>\n<function=save>\n<parameter=content>\npackage a";

  describe.each([
    "\n</parameter>\n",
    "\n</parameter>\nNow: ",
    "\n</tool_call>\n<tool_call>\n",
    "\n</tool_call>\nNext one.\n<tool_call>",
    "</function>\n</tool_call>\n<tool_call>\n",
    "\n<tool_call>\n",
    "\n",
  ])("a value that ends in %j", (suffix) => {
    test.each([
      "<function=save>\n<parameter=content>\nb\n</parameter>\n</function>",
      "<function=save>\n<parameter=path>\nb\n</parameter>\n</function>",
      "<function=finish>\n</function>",
      save("path", "b"),
    ])("does not consume %j", (next) => {
      expect(readCalls("xml", START + suffix + next, TOOLS)).toMatchObject({
        calls: [],
        problem: expect.stringContaining("does not end"),
      });
    });
  });

  test.each([
    "\n</parameter>\n</parameter>",
    "\n</parameter>\nThat is all.",
    "\n</content>",
    "\n</content>\n</parameter>",
    "\n</param>",
    "\n</parameter",
    "</content>\n<parameter=path>a.go</parameter>",
    "</content><parameter=path>a.go</parameter>",
    "\n</parameter></function>\nmore of the file\n</parameter>",
  ])("a value that ends in %j is not written damaged", (suffix) => {
    expect(readCalls("xml", `${START}${suffix}\n</function>\n</tool_call>`, TOOLS)).toMatchObject({
      calls: [],
      problem: expect.any(String),
    });
  });

  test("markup that ends in a tag of its own needs no </parameter>", () => {
    expect(parseCalls("xml", "<function=save>\n<parameter=content>\n<p>a</p>\n</function>")).toEqual([
      ["save", { content: "<p>a</p>" }],
    ]);
  });

  test.each([
    [
      "<function=save>\n<parameter=content>\nhalf a fi",
      'line 3, column 10: parameter "content" does not end',
    ],
    [
      "<function=save><parameter=path>a</path></function>",
      'column 33: parameter "path" does not end correctly: expected </parameter>, but found `</path>`',
    ],
    ["<function=save><parameter=path>a</parameter> done</function>", "after </parameter>, but found `done`"],
    [
      '<function=save>{"path": "a"}</function>',
      "column 16: expected <parameter=NAME> or </function>, but found `{`",
    ],
    [
      '<function name="save"></function>',
      'expected <function=TOOL_NAME>, but found `<function name="save">`',
    ],
    [
      "<function=save><parameter=path>a</parameter><parameter=path>b</parameter></function>",
      'column 45: parameter "path" occurs twice',
    ],
    [
      '<tool_call>{"name": "finish", "arguments": {}}</tool_call>',
      "expected <function=TOOL_NAME>, but found `{`",
    ],
  ])("malformed call %# runs nothing", (text, problem) => {
    expect(readCalls("xml", text, TOOLS)).toMatchObject({
      calls: [],
      problem: expect.stringContaining(problem),
    });
  });
});

describe.each(FORMATS)("%s, for any input", (format) => {
  test("calls that follow a fabricated result are dropped", () => {
    const finish = writeCalls(format, [{ name: "finish", arguments: "{}" }]);
    const text = `${finish}\n<tool_response>\nok\n</tool_response>\n${finish}`;
    expect(readCalls(format, text, TOOLS)).toEqual({
      prose: "",
      calls: [{ name: "finish", arguments: "{}" }],
    });
  });

  test("a call that is shown in a code fence and then made counts once, and any other still counts", () => {
    const [a, b] = ["a", "b"].map((path) =>
      writeCalls(format, [{ name: "save", arguments: JSON.stringify({ path }) }]),
    );
    const shown = (call: string) => `I will call:\n\`\`\`${format}\n${call}\n\`\`\`\n`;
    const pathsIn = (text: string) => parseCalls(format, text).map(([, { path }]) => path);
    const untagged = a.replace(/<\/?tool_call>/g, "");
    expect([shown(a) + a, shown(untagged) + a, shown(a) + b, `${a}\n${a}`, shown(a)].map(pathsIn)).toEqual([
      ["a"],
      ["a"],
      ["a", "b"],
      ["a", "a"],
      ["a"],
    ]);
  });

  test("what is written is read back the same", async () => {
    // XML escapes nothing, so no value can hold the very tags that would end it or start a call.
    const pieces = PIECES.filter(
      (piece) => format === "json" || !/^<\/(param|func)|=(path|save)/.test(piece),
    );
    const text = fc.oneof(fc.string({ unit: "binary" }), createTextArbitrary(pieces));
    const parameters = fc.record(
      {
        path: text,
        content: text,
        line: fc.integer(),
        force: fc.boolean(),
        options: fc.dictionary(fc.string(), fc.jsonValue()),
      },
      { requiredKeys: [] },
    );
    const property = fc.property(fc.array(parameters, { maxLength: 3 }), (all) => {
      const calls = all.map((each) => ({ name: "save", arguments: JSON.stringify(each) }));
      expect(readCalls(format, writeCalls(format, calls), TOOLS)).toEqual({ prose: "", calls });
    });
    await fc.assert(property, SEEDED);
  });

  test("reading never throws, and leaves text without a call as it is", async () => {
    const property = fc.property(createTextArbitrary(PIECES), (text) => {
      const { prose, calls, problem } = readCalls(format, text, TOOLS);
      if (problem)
        expect([calls, problem]).toEqual([[], expect.stringMatching(/line \d+, column \d+: .*<<ERROR>>/s)]);
      if (calls.length === 0) expect(prose).toBe(text);
    });
    await fc.assert(property, { ...SEEDED, numRuns: 3000 });
  });
});
