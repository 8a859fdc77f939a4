import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createEmptyReply, type Reply } from "../../../src/model/chat.ts";
import { rightCall, whyUnanswerable } from "./answer.ts";
import type { BfclRecord } from "./item.ts";
import { markBfcl } from "./mark.ts";

const tool = (name: string, properties: object, required: string[] = []) => ({
  type: "function" as const,
  function: { name, parameters: { type: "object", properties, required } },
});
const item = (tools: BfclRecord["tools"], calls: BfclRecord["calls"]): BfclRecord => ({
  id: "x",
  rules: "bfcl",
  bucket: "b",
  messages: [],
  tools,
  calls,
});
const says = (content: string, finish: Reply["finish"] = "stop") => ({
  ...createEmptyReply(finish),
  content,
});
const calls = (...made: [string, string][]): Reply => ({
  ...createEmptyReply("stop"),
  toolCalls: made.map(([name, text]) => ({ id: name, name, arguments: text })),
});

const [STRING, INTEGER, NUMBER, OBJECT] = ["string", "integer", "number", "object"].map((type) => ({ type }));
const listOf = (items: unknown) => ({ type: "array", items });
const POT = { lid: ["On", ""], size: [2] };

test.each<[unknown, unknown[], right: string[], wrong: string[]]>([
  [STRING, ["Earl Grey", "it's"], ['"earl_grey."', '"IT\\"S"'], ['"Earl Grey!"', '"Earl\\nGrey"', "null"]],
  [STRING, ["1.5"], ['"15"'], ["1.5"]],
  [INTEGER, [5], ["5"], ["5.0", "5e0", '"5"', "6", "true"]],
  [INTEGER, ["", 5], ["5"], ['""']],
  [NUMBER, [80], ["80", "80.0", "8e1"], ["80.0001", '"80"']],
  [{ type: "boolean" }, [true], ["true"], ["1", '"true"', "false"]],
  [listOf(STRING), [["Mint", "Sage"]], ['["mint","s-a-g-e"]'], ['["Sage","Mint"]', '["Mint"]', "[]"]],
  [listOf(STRING), ["", ["Mint"]], ["[]"], ['["Sage"]']],
  [listOf(INTEGER), [[1, 2]], ["[1,2]"], ["[1,2.0]", '[1,"2"]']],
  [listOf(NUMBER), [[1, 2.5]], ["[1.0,2.5]", "[1,2.5]"], ["[1,2]"]],
  [listOf(listOf(STRING)), [[["Mint"]]], ['[["Mint"]]'], ['[["mint"]]']],
  [OBJECT, [POT], ['{"size":2}', '{"size":2,"lid":"on"}'], ['{"lid":"On"}', '{"size":2,"constructor":1}']],
  [listOf(OBJECT), [[POT, { size: [3] }]], ['[{"size":2},{"size":3}]'], ['[{"size":3},{"size":2}]', "[1,2]"]],
  [listOf(NUMBER), ["pot_sizes"], ['"pot_sizes"'], ['"Pot sizes"', "[1]"]],
  [STRING, ["", null], ["null"], ['"null"']],
])("for %j that accepts %j, %j are right and %j wrong", (schema, accepted, right, wrong) => {
  const brew = item([tool("brew", { x: schema })], [{ tool: "brew", args: { x: accepted } }]);
  const scoreOf = (value: string) => markBfcl(brew, calls(["brew", `{"x": ${value}}`])).score;
  expect([right.map(scoreOf), wrong.map(scoreOf)]).toEqual([right.map(() => 1), wrong.map(() => 0)]);
});

const tools = [tool("brew", { tea: STRING, cups: INTEGER, milk: STRING }, ["tea"]), tool("pour_out", {})];
const brew = (...teas: string[]) => ({ tool: "brew", args: { tea: teas, cups: ["", 1] } });
const [GREEN, BLACK] = ["green", "black"].map((tea): [string, string] => [
  "brew",
  JSON.stringify({ tea }),
]) as [[string, string], [string, string]];

test.each([
  ['{"tea": "green", "cups": 1}', undefined],
  ["{}", "brew: tea is missing"],
  ['{"tea": "green", "milk": "oat"}', "brew: milk is not expected"],
  ['{"tea": "green", "cups": 1.0}', "brew: cups is not written as integer"],
  ['{"tea": "red"}', 'brew: tea is "red", expected one of ["green"]'],
  ['{"tea": ', "brew: the arguments are not a JSON object"],
])("the arguments %s give the detail %s", (text, detail) => {
  const mark = markBfcl(item(tools, [brew("green")]), calls(["brew", text]));
  expect([mark.score, mark.detail]).toEqual([detail ? 0 : 1, detail]);
});

test("parallel calls count in any order, each once, and with none extra", () => {
  const causeOf = (...made: [string, string][]) =>
    markBfcl(item(tools, [brew("green"), brew("black")]), calls(...made)).cause;
  expect(causeOf(BLACK, GREEN)).toBeUndefined();
  expect(causeOf(GREEN, GREEN)).toBe("wrong_arguments");
  expect(causeOf(GREEN, ["pour_out", "{}"])).toBe("wrong_tool");
  expect([causeOf(GREEN), causeOf(GREEN, BLACK, BLACK)]).toEqual(["wrong_count", "wrong_count"]);
  expect(markBfcl(item(tools, [brew("green"), brew("green")]), calls(GREEN, GREEN))).toMatchObject({
    score: 1,
    flags: [],
  });
});

test("only an answer in words passes irrelevance, and only a well-formed call passes relevance", () => {
  const replies = [
    says("I only make tea."),
    calls(GREEN),
    calls(["brew", "{"]),
    says(""),
    says("I will call `pour_out` now."),
    says("", "unparseable"),
  ];
  const scoresOn = (expected: BfclRecord["calls"]) =>
    replies.map((reply) => markBfcl(item(tools, expected), reply).score);
  expect(scoresOn([])).toEqual([1, 0, 0, 0, 0, 0]);
  expect(scoresOn("any")).toEqual([0, 1, 0, 0, 0, 0]);
});

test.each([
  [{ cups: [1] }, "brew requires tea, which the answer does not accept"],
  [{ tea: ["green"], cups: [] }, "the answer accepts no value for cups"],
  [{ tea: ["green"], sugar: [1] }, "the answer needs sugar, which brew does not take"],
  [{ tea: ["green"], sugar: ["", 1] }, undefined],
])("the answer %j is unanswerable because %s", (args, reason) => {
  expect(whyUnanswerable({ tool: "brew", args }, tools)).toBe(reason);
});

test("the right call scores 1 and a changed number 0, whatever digits and quotes its strings hold", async () => {
  const text = fc.string({ unit: fc.constantFrom('"', "\\", "1", ".", "e", "0", " ", "x"), minLength: 1 });
  await fc.assert(
    fc.property(text, fc.integer(), (tea, cups) => {
      const wanted = { tool: "brew", args: { tea: [tea], cups: [cups] } };
      const scoreOf = (json: string) => markBfcl(item(tools, [wanted]), calls(["brew", json])).score;
      const right = JSON.stringify(rightCall(wanted, tools).arguments);
      const wrong = [JSON.stringify({ tea, cups: cups + 1 }), right.replace(/}$/, ".0}")];
      expect([right, ...wrong].map(scoreOf)).toEqual([1, 0, 0]);
    }),
    { seed: 7 },
  );
});
