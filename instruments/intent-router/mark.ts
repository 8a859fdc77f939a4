import { z } from "zod";
import { fingerprint } from "../../src/base/hash.ts";
import { clip } from "../../src/base/text.ts";
import { hasCallInText } from "../../src/model/calls-in-text.ts";
import type { Reply, ToolCall, ToolSpec } from "../../src/model/chat.ts";
import { parseArguments } from "../../src/model/wire.ts";
import { mean } from "../../src/stats/estimate.ts";
import type { Mark } from "../single-turn.ts";
import { matchesAsPublished, wrongArguments } from "./arguments.ts";
import type { Answer, Intent } from "./corpus.ts";
import { argumentNamesOf, namesOf, parametersOf } from "./tools.ts";

/** What each grade keeps for the summary. `tool` and `args` are the points for each, 0 to 1. */
export const factsSchema = z.object({
  expected: z.string(),
  chosen: z.string(),
  tool: z.number(),
  args: z.number(),
  halfCredit: z.boolean(),
  /** Absent for an item that is marked by other rules. */
  publishedRubric: z.number().optional(),
});
export type Facts = z.infer<typeof factsSchema>;

export const BAIL_OUTS = {
  tool_call_as_text: "wrote or narrated a call, and made none",
  no_tool_when_required: "made no call where one was expected",
  explicit_escalation: "passed the request on to a person or another model",
  unknown_tool: "called a tool that was not offered",
  malformed_arguments: "sent arguments that are not a JSON object",
  repeated_tool_call: "made the same call twice",
};
type BailOut = keyof typeof BAIL_OUTS;

export const NO_TOOL = "(no tool)";

const ESCALATION =
  /\bescalat(?:e|ing)\b|\bbeyond my (?:capabilit|abilit|scope)|\b(?:more (?:capable|powerful|advanced)|larger|bigger|stronger|frontier) model\b|\b(?:hand|pass|refer|defer)\w{0,4} (?:\w+ ){0,3}to a (?:human|person)\b/i;

/** A null name is an answer in words. `args` is undefined if they do not parse. */
type Choice = { name: string | null; args?: Answer["args"] };
type Points = { tool: number; args: number; cause?: string; detail?: string };

/** The tool's point, and the answer whose arguments then count. The expected one is tried first. */
function creditsFor({ expected, alternative }: Intent, name: Choice["name"]) {
  return [
    { tool: 1, answer: expected },
    { tool: 0.5, answer: alternative },
  ].flatMap(({ tool, answer }) => (answer?.tool === name ? { tool, args: answer.args } : []));
}

/** By the first call alone, and any reply without one counts as choosing no tool. */
function publishedRubric(item: Intent, { name, args }: Choice): number {
  const [credit] = creditsFor(item, name);
  if (!credit) return 0;
  return (credit.tool + Number(name === null || matchesAsPublished(credit.args, args ?? {}))) / 2;
}

function pointsFor(item: Intent, { name, args }: Choice): Points {
  const wanted = item.expected.tool ?? "no tool";
  const candidates = creditsFor(item, name).map(({ tool, args: expected }): Points => {
    if (!args) return { tool, args: 0, cause: "wrong_arguments", detail: "they are not a JSON object" };
    const wrong = name === null ? [] : wrongArguments(expected, args, parametersOf(item.tools, name));
    const show = (value: unknown) => clip(JSON.stringify(value) ?? "missing", 60);
    const detail = wrong.map((key) => `${key} is ${show(args[key])}, expected ${show(expected[key])}`);
    if (wrong.length > 0) return { tool, args: 0, cause: "wrong_arguments", detail: detail.join("; ") };
    const isAlternative = tool < 1 && { cause: "alternative", detail: `the first choice is ${wanted}` };
    return { tool, args: 1, ...isAlternative };
  });
  const miss = name === null ? "no_call" : "wrong_tool";
  const detail = `${name === null ? "answered in words" : `called ${clip(name, 60)}`}, expected ${wanted}`;
  // The alternative may be the same tool with other arguments.
  return (
    candidates.find((each) => each.args === 1) ?? candidates[0] ?? { tool: 0, args: 0, cause: miss, detail }
  );
}

export type Reading = { chosen: string; points: Points; flags: BailOut[] };

/** The different calls that were made, and what is amiss with them whatever the item expects. */
export function surveyCalls(calls: ToolCall[], tools: readonly ToolSpec[]) {
  const choices = calls.map(({ name, arguments: text }) => ({ name, args: parseArguments(text) }));
  const distinct = [...new Map(choices.map((choice) => [fingerprint(choice), choice])).values()];
  const unknown = choices.filter(({ name }) => !namesOf(tools).includes(name));
  const flags: BailOut[] = [];
  if (unknown.length > 0) flags.push("unknown_tool");
  if (unknown.some(({ name }) => /escalat/i.test(name))) flags.push("explicit_escalation");
  if (choices.some(({ args }) => !args)) flags.push("malformed_arguments");
  if (distinct.length < choices.length) flags.push("repeated_tool_call");
  return { distinct, flags };
}

function readCalls(item: Intent, calls: ToolCall[]): Reading {
  const { distinct, flags } = surveyCalls(calls, item.tools);
  const [only] = distinct;
  if (only && distinct.length === 1)
    return {
      chosen: flags.includes("unknown_tool") ? "(unknown tool)" : only.name,
      points: pointsFor(item, only),
      flags,
    };
  // A hedge earns what picking one of its calls at random would.
  const each = distinct.map((choice) => pointsFor(item, choice));
  const [tool, args] = [mean(each.map(({ tool }) => tool)), mean(each.map(({ args }) => args))];
  const detail = `made ${distinct.length} different calls`;
  return { chosen: "(several calls)", points: { tool, args, cause: "several_calls", detail }, flags };
}

/** `inWords` is what an ordinary answer earns. */
export function readText(reply: Reply, tools: readonly ToolSpec[], inWords: Points): Reading {
  const nothing = { tool: 0, args: 0 };
  if (reply.finish === "unparseable") return { chosen: "(malformed call)", points: nothing, flags: [] };
  if (hasCallInText(reply.content, namesOf(tools), argumentNamesOf(tools))) {
    const points = { ...nothing, cause: "no_call", detail: "the call is in the text" };
    return { chosen: "(call as text)", points, flags: ["tool_call_as_text"] };
  }
  const flags: BailOut[] = inWords.tool > 0 ? [] : ["no_tool_when_required"];
  if (flags.length > 0 && ESCALATION.test(reply.content)) flags.push("explicit_escalation");
  if (!/[\p{L}\p{N}]/u.test(reply.content) || reply.finish === "runaway") {
    const points = { ...nothing, cause: "empty", detail: "the reply has no letter or digit" };
    return { chosen: "(no answer)", points, flags };
  }
  return { chosen: NO_TOOL, points: inWords, flags };
}

export function checksOf({ tool, args }: Points): Mark["checks"] {
  return [
    { name: "tool", passed: tool === 1 },
    { name: "arguments", passed: args === 1 },
  ];
}

export function markIntent(item: Intent, reply: Reply): Mark {
  const [first] = reply.toolCalls;
  const { chosen, points, flags } = first
    ? readCalls(item, reply.toolCalls)
    : readText(reply, item.tools, pointsFor(item, { name: null, args: {} }));
  const { tool, args, cause, detail } = points;
  const score = (tool + args) / 2;
  const facts: Facts = {
    expected: item.expected.tool ?? NO_TOOL,
    chosen,
    tool,
    args,
    halfCredit: tool === 0.5 && cause !== "several_calls",
    publishedRubric: publishedRubric(item, {
      name: first?.name ?? null,
      args: first && parseArguments(first.arguments),
    }),
  };
  return { score, ...(score < 1 && { cause, detail }), checks: checksOf(points), flags, facts };
}
