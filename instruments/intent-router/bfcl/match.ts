import { z } from "zod";
import { clip } from "../../../src/base/text.ts";
import type { ToolCall, ToolSpec } from "../../../src/model/chat.ts";
import { parseArguments } from "../../../src/model/wire.ts";
import { parametersOf } from "../tools.ts";
import type { AcceptedCall } from "./item.ts";
import { isAccepted, isWellTyped, OMITTED, parameterSchema } from "./values.ts";

type Call = Pick<ToolCall, "name" | "arguments">;

const signatureSchema = z.object({
  properties: z.record(z.string(), parameterSchema).catch({}),
  required: z.array(z.string()).catch([]),
});

export function signatureOf(tools: readonly ToolSpec[], name: string) {
  const { properties, required } = signatureSchema.parse(parametersOf(tools, name));
  return { parameters: new Map(Object.entries(properties)), required };
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|\d[\d.eE+-]*/g;

/** 5.0 is no integer, which parsing would hide. So types are read from a copy in which every such number is 0.5. */
function withFractionsKept(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) => (/^\d+[.eE]/.test(token) ? "0.5" : token));
}

/** The first thing that is wrong with the arguments of a call to the right tool. */
export function argumentProblem(text: string, wanted: AcceptedCall, tools: readonly ToolSpec[]) {
  const given = parseArguments(text);
  const typed = given && parseArguments(withFractionsKept(text));
  if (!given || !typed) return "the arguments are not a JSON object";
  const { parameters, required } = signatureOf(tools, wanted.tool);
  const answers = new Map(Object.entries(wanted.args));
  const needed = [...answers].flatMap(([name, accepted]) => (accepted.includes(OMITTED) ? [] : name));
  const missing = [...required, ...needed].find((name) => !Object.hasOwn(given, name));
  if (missing !== undefined) return `${missing} is missing`;

  const show = (value: unknown) => clip(JSON.stringify(value), 60);
  for (const [name, value] of Object.entries(given)) {
    const [parameter, accepted] = [parameters.get(name), answers.get(name)];
    if (!parameter || !accepted) return `${clip(name, 60)} is not expected`;
    if (!isWellTyped(typed[name], parameter, accepted))
      return `${name} is not written as ${[parameter.type, parameter.items?.type ?? []].flat().join(" of ")}`;
    if (!isAccepted(value, parameter, accepted))
      return `${name} is ${show(value)}, expected one of ${show(accepted)}`;
  }
  return undefined;
}

/** Each expected call takes the first unused call that matches it. This names the first that finds none. */
export function pairingProblem(calls: Call[], expected: AcceptedCall[], tools: readonly ToolSpec[]) {
  const unused = new Set(calls);
  for (const wanted of expected) {
    const tried = [...unused]
      .filter(({ name }) => name === wanted.tool)
      .map((call) => ({ call, problem: argumentProblem(call.arguments, wanted, tools) }));
    const match = tried.find(({ problem }) => !problem);
    if (!match) return `${wanted.tool}: ${tried[0]?.problem ?? "no call"}`;
    unused.delete(match.call);
  }
  return undefined;
}
