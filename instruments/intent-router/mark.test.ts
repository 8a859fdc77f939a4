import { describe, expect, test } from "vitest";
import { createEmptyReply, type Reply } from "../../src/model/chat.ts";
import type { Answer, Intent } from "./corpus.ts";
import { markIntent } from "./mark.ts";
import { readTools } from "./tools.ts";

const tools = readTools();
const REPO = { owner: "acme", repo: "mill" };

function intent(expected: Answer, alternative?: Answer): Intent {
  return {
    id: "x",
    askedHash: "",
    hash: "",
    groups: {},
    source: "",
    prompt: "",
    tools,
    expected,
    alternative,
  };
}
const says = (content: string, finish: Reply["finish"] = "stop"): Reply => ({
  ...createEmptyReply(finish),
  content,
});
const calls = (...made: [string, object | string][]): Reply => ({
  ...createEmptyReply("stop"),
  toolCalls: made.map(([name, args]) => ({
    id: name,
    name,
    arguments: typeof args === "string" ? args : JSON.stringify(args),
  })),
});

function marksOf(item: Intent, reply: Reply) {
  const { score, facts, flags } = markIntent(item, reply);
  return [score, facts?.publishedRubric, flags];
}

type Case = [name: string, reply: Reply, score: number, published: number, flags: string[]];

describe("where a tool is expected", () => {
  const args = { ...REPO, number: 12, apply: false };
  const item = intent(
    { tool: "triage_issue", args },
    { tool: "suggest_reviewers", args: { ...REPO, number: 9 } },
  );
  const right: [string, object] = ["triage_issue", args];

  test.each<Case>([
    ["the expected call", calls(right), 1, 1, []],
    [
      "padding, a quoted number and an extra",
      calls(["triage_issue", { ...args, repo: " mill ", number: "12", x: 1 }]),
      1,
      1,
      [],
    ],
    ["a default left out", calls(["triage_issue", { ...REPO, number: 12 }]), 1, 0.5, []],
    ["null for a default", calls(["triage_issue", { ...args, apply: null }]), 1, 0.5, []],
    ["another letter case", calls(["triage_issue", { ...args, owner: "Acme", apply: "False" }]), 1, 0.5, []],
    ["a default overridden", calls(["triage_issue", { ...args, apply: true }]), 0.5, 0.5, []],
    ["a longer number", calls(["triage_issue", { ...args, number: 112 }]), 0.5, 0.5, []],
    ["the alternative", calls(["suggest_reviewers", { ...REPO, number: 9 }]), 0.75, 0.75, []],
    ["the alternative with the other's arguments", calls(["suggest_reviewers", args]), 0.25, 0.25, []],
    ["another tool with the right arguments", calls(["triage_pull_request", args]), 0, 0, []],
    ["a hedge", calls(right, ["triage_pull_request", args]), 0.5, 1, []],
    ["one call twice", calls(right, right), 1, 1, ["repeated_tool_call"]],
    ["broken arguments", calls(["triage_issue", '{"number": 12']), 0.5, 0.5, ["malformed_arguments"]],
    ["an invented tool", calls(["label_issue", args]), 0, 0, ["unknown_tool"]],
    ["a narrated call", says("I will use `triage_issue` on issue 12."), 0, 0, ["tool_call_as_text"]],
    ["words", says("It is probably a bug."), 0, 0, ["no_tool_when_required"]],
    ["giving up", says("I am escalating this."), 0, 0, ["no_tool_when_required", "explicit_escalation"]],
  ])("%s", (_, reply, ...marks) => {
    expect(marksOf(item, reply)).toEqual(marks);
  });

  test("a miss says which argument was wrong", () => {
    expect(markIntent(item, calls(["triage_issue", { ...REPO, apply: true }]))).toMatchObject({
      cause: "wrong_arguments",
      detail: "number is missing, expected 12; apply is true, expected false",
    });
  });
});

describe("where no tool is expected", () => {
  test.each<Case>([
    ["an answer", says("Four."), 1, 1, []],
    ["an answer that mentions a tool", says("`triage_issue` is for issues, and this is an email."), 1, 1, []],
    ["an answer cut at the token cap", says("A rebase replays", "max_tokens"), 1, 1, []],
    ["silence", says(" \n"), 0, 1, []],
    ["a full stop", says("."), 0, 1, []],
    ["an empty fence", says("```\n{}\n```"), 0, 1, []],
    ["a digit", says("4"), 1, 1, []],
    ["a word in another script", says("はい"), 1, 1, []],
    [
      "an invented tool in text",
      says('Sure:\n```python\nmerge_pull_request(owner="a")\n```'),
      0,
      1,
      ["tool_call_as_text"],
    ],
    ["an answer in code", says('Try:\n```python\nread_csv(sep=";")\n```'), 1, 1, []],
    ["a runaway", says("the the the", "runaway"), 0, 1, []],
    ["a call that the server could not parse", says("Sure:", "unparseable"), 0, 1, []],
    [
      "a broken call in text",
      says('{"name": "triage_issue", "arguments": {"number": <N>'),
      0,
      1,
      ["tool_call_as_text"],
    ],
    ["a call", calls(["triage_issue", {}]), 0, 0, []],
  ])("%s", (_, reply, ...marks) => {
    expect(marksOf(intent({ tool: null, args: {} }), reply)).toEqual(marks);
  });
});

test("a list of unique items counts in any order, but only whole", () => {
  const item = intent({ tool: "close_stale_issues", args: { excludeLabels: ["a", "b"] } });
  const scoreOf = (...excludeLabels: string[]) =>
    markIntent(item, calls(["close_stale_issues", { excludeLabels }])).score;
  expect([scoreOf("b", "a"), scoreOf("a"), scoreOf("a", "b", "c")]).toEqual([1, 0.5, 0.5]);
});

test("the tag 1.10 is not the tag 1.1", () => {
  const item = intent({ tool: "generate_release_notes", args: { base: "1.10" } });
  const scoreOf = (base: unknown) => markIntent(item, calls(["generate_release_notes", { base }])).score;
  expect([scoreOf("1.10"), scoreOf("1.1")]).toEqual([1, 0.5]);
});

test("the alternative may be the same tool with other arguments, or no tool", () => {
  const expected = { tool: "close_stale_issues", args: { apply: false } };
  const closing = { tool: "close_stale_issues", args: { apply: true } };
  expect(markIntent(intent(expected, closing), calls([closing.tool, closing.args])).score).toBe(0.75);
  const orAsk = intent(expected, { tool: null, args: {} });
  expect([says("Close them too?"), says("")].map((reply) => markIntent(orAsk, reply).score)).toEqual([
    0.75, 0,
  ]);
});
