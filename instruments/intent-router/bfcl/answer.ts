import { isObject } from "../../../src/base/is-object.ts";
import type { ToolSpec } from "../../../src/model/chat.ts";
import type { AcceptedCall } from "./item.ts";
import { argumentProblem, signatureOf } from "./match.ts";
import { hasType, OMITTED } from "./values.ts";

/** In an accepted object, each key has a list of accepted values again. */
function plain(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plain);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, accepted]) => {
    const first = [accepted].flat().find((each) => each !== OMITTED);
    return first === undefined ? [] : [[key, first]];
  });
  return Object.fromEntries(entries);
}

/** A right call, if there is one. It gives only the arguments that it must, in the schema's type where it can. */
export function rightCall({ tool, args }: AcceptedCall, tools: readonly ToolSpec[]) {
  const { parameters, required } = signatureOf(tools, tool);
  const entries = Object.entries(args).flatMap(([name, accepted]) => {
    if (accepted.includes(OMITTED) && !required.includes(name)) return [];
    const type = parameters.get(name)?.type ?? "";
    const value = accepted.find((each) => each !== OMITTED && hasType(each, type)) ?? accepted[0];
    return [[name, plain(value)]];
  });
  return { name: tool, arguments: Object.fromEntries(entries) as Record<string, unknown> };
}

/** Why no reply can give this call, as when the answer and the schema disagree. */
export function whyUnanswerable(call: AcceptedCall, tools: readonly ToolSpec[]): string | undefined {
  const { parameters, required } = signatureOf(tools, call.tool);
  const unanswered = required.find((name) => !Object.hasOwn(call.args, name));
  if (unanswered) return `${call.tool} requires ${unanswered}, which the answer does not accept`;
  for (const [name, accepted] of Object.entries(call.args)) {
    if (accepted.length === 0) return `the answer accepts no value for ${name}`;
    if (!parameters.has(name) && !accepted.includes(OMITTED))
      return `the answer needs ${name}, which ${call.tool} does not take`;
  }
  return argumentProblem(JSON.stringify(rightCall(call, tools).arguments), call, tools);
}
