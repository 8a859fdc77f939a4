import { clip, listSome, plural } from "../../src/base/text.ts";
import { hasCallInText } from "../../src/model/calls-in-text.ts";
import type { Reply, ToolCall } from "../../src/model/chat.ts";
import type { Step } from "../../src/model/scripted.ts";
import { readCalls, writeCalls } from "../../src/model/tool-formats/calls.ts";
import { withParsedCalls } from "../../src/model/tool-formats/model.ts";
import { findTool } from "../../src/model/tool-formats/syntax.ts";
import { parseArguments } from "../../src/model/wire.ts";
import type { Control } from "../../src/run/instrument.ts";
import type { Mark } from "../single-turn.ts";
import { argumentDifferences } from "./arguments.ts";
import type { CallTask, ExpectedCall } from "./call-task.ts";

const miss = (cause: string, detail: string, ...flags: string[]): Mark => ({
  score: 0,
  cause,
  detail,
  flags,
});
const malformed = (detail: string) => miss("malformed_call", detail, "malformed_arguments");
const namesOf = (calls: { name: string }[]) => calls.map(({ name }) => name).sort();

function markMade({ tools, expected }: CallTask, calls: ToolCall[]): Mark {
  const unknown = calls.find(({ name }) => !findTool(tools, name));
  if (unknown) return miss("wrong_calls", `there is no tool ${clip(unknown.name, 80)}`, "unknown_tool");
  const broken = calls.find((call) => !parseArguments(call.arguments));
  if (broken) return malformed(`the arguments of ${broken.name} are not a JSON object`);
  const [made, wanted] = [namesOf(calls), namesOf(expected)];
  if (made.join() !== wanted.join()) {
    return miss(
      "wrong_calls",
      `made ${plural(made.length, "call")} (${listSome(made)}), not ${listSome(wanted)}`,
    );
  }

  const differences = (want: ExpectedCall, call: ToolCall) =>
    argumentDifferences(
      want.arguments,
      parseArguments(call.arguments) ?? {},
      findTool(tools, want.name)?.parameters,
    );
  const left = new Set(calls);
  const candidatesFor = (want: ExpectedCall) => [...left].filter(({ name }) => name === want.name);
  const [unmet] = expected.filter((want) => {
    const match = candidatesFor(want).find((call) => differences(want, call).length === 0);
    return !match || !left.delete(match);
  });
  if (!unmet) return { score: 1 };
  const [nearest = []] = candidatesFor(unmet)
    .map((call) => differences(unmet, call))
    .sort((a, b) => a.length - b.length);
  return miss("wrong_arguments", `${unmet.name}: ${nearest.slice(0, 3).join("; ")}`);
}

/** 1 for exactly the expected calls, in any order. Text is parsed here, so that `regrade` uses today's parsers. */
export function markCalls(task: CallTask, reply: Reply): Mark {
  const { format, tools } = task;
  const problem = format === "native" ? undefined : readCalls(format, reply.content, tools).problem;
  if (problem) return malformed(problem);
  const { toolCalls } = format === "native" ? reply : withParsedCalls(format, reply, tools);
  if (toolCalls.length > 0) return markMade(task, toolCalls);
  return hasCallInText(reply.content, namesOf(tools.map((tool) => tool.function)))
    ? miss("no_call", `the call is not in ${format} form`, "tool_call_as_text")
    : miss("no_call", "the reply has no call", "no_tool_when_required");
}

export function controlsOfCalls({ format, expected }: CallTask): Control[] {
  const written = expected.map((call) => ({ name: call.name, arguments: JSON.stringify(call.arguments) }));
  const step: Step = format === "native" ? expected : writeCalls(format, written);
  return [
    {
      name: "reference",
      steps: [step],
      problemWith: ({ score, detail }) =>
        score < 1 ? `The expected calls cannot be written in ${format} form (${detail}).` : undefined,
    },
  ];
}
