import { clip, listSome } from "../../../src/base/text.ts";
import type { Reply, ToolCall } from "../../../src/model/chat.ts";
import type { Mark } from "../../single-turn.ts";
import { checksOf, type Facts, NO_TOOL, type Reading, readText, surveyCalls } from "../mark.ts";
import type { BfclRecord } from "./item.ts";
import { pairingProblem } from "./match.ts";

const RIGHT = { tool: 1, args: 1 };

// Each item has tools of its own, so the confusion table counts kinds of reply, not names.
function kindOf({ calls }: BfclRecord): string {
  if (calls === "any") return "(any call)";
  return [NO_TOOL, "(one call)"][calls.length] ?? "(several calls)";
}

function miss({ calls }: BfclRecord, cause: string, what: string): Reading["points"] {
  const wanted = calls === "any" ? "a call" : listSome(calls.map(({ tool }) => tool)) || "no tool";
  return { tool: 0, args: 0, cause, detail: `${what}, expected ${wanted}` };
}

function readCalls(item: BfclRecord, made: ToolCall[]): Reading {
  const { calls, tools } = item;
  const { flags } = surveyCalls(made, tools);
  const names = made.map(({ name }) => name).sort();
  const wrong = (chosen: string, cause: string): Reading => {
    const called = `called ${listSome(names.map((name) => clip(name, 60)))}`;
    return { chosen, points: miss(item, cause, called), flags };
  };
  if (calls === "any") {
    if (flags.includes("malformed_arguments")) return wrong("(malformed call)", "wrong_arguments");
    return { chosen: kindOf(item), points: RIGHT, flags };
  }
  if (calls.length === 0) return wrong("(a call)", "wrong_tool");
  if (made.length < calls.length) return wrong("(too few calls)", "wrong_count");
  if (made.length > calls.length) return wrong("(too many calls)", "wrong_count");
  const wanted = calls.map(({ tool }) => tool).sort();
  if (wanted.some((tool, at) => tool !== names[at])) return wrong("(another tool)", "wrong_tool");
  const detail = pairingProblem(made, calls, tools);
  return {
    chosen: kindOf(item),
    points: detail ? { tool: 1, args: 0, cause: "wrong_arguments", detail } : RIGHT,
    // An item may ask for the same call twice.
    flags: flags.filter((flag) => detail || flag !== "repeated_tool_call"),
  };
}

/** All or nothing, as in BFCL. */
export function markBfcl(item: BfclRecord, reply: Reply): Mark {
  const expected = kindOf(item);
  const inWords = expected === NO_TOOL ? RIGHT : miss(item, "no_call", "answered in words");
  const { chosen, points, flags } =
    reply.toolCalls.length > 0 ? readCalls(item, reply.toolCalls) : readText(reply, item.tools, inWords);
  const { tool, args, cause, detail } = points;
  const facts: Facts = { expected, chosen, tool, args, halfCredit: false };
  return { score: tool * args, cause, detail, checks: checksOf(points), flags, facts };
}
