import type { ToolSpec } from "../chat.ts";
import { formatParseError, matchFrom, type ParseError } from "../parse-error.ts";
import { parseArguments } from "../wire.ts";
import { json } from "./json.ts";
import type { TextCall } from "./syntax.ts";
import { xml } from "./xml.ts";

export const SYNTAXES = { xml, json };
export type TextFormat = keyof typeof SYNTAXES;
export type ToolFormat = "native" | TextFormat;

/** `problem` describes the first malformed call. `calls` is then empty, so that none runs out of order. */
export type ParsedCalls = { prose: string; calls: TextCall[]; problem?: string };

/** A tag in backticks is a quotation, not markup. */
const TAGS = "(?<tag>(?<!`)<tool_call>|</tool_call>(?!`(?!`))|<tool_response>)";
const TAG = new RegExp(TAGS, "g");

/** Omits the code fences and list punctuation around the calls. */
function joinProse(pieces: string[]): string {
  const isProse = (line: string) => !/^(?:(?:```|~~~)\w*|[[\],;]*)$/.test(line.trim());
  return pieces
    .map((piece) => piece.split("\n"))
    .flatMap((lines) => lines.slice(Math.max(0, lines.findIndex(isProse)), lines.findLastIndex(isProse) + 1))
    .join("\n")
    .trim();
}

/** Drops a call in a code fence if the reply repeats it outside one. */
function removeFencedDuplicates(calls: TextCall[], fenced: Set<TextCall>): TextCall[] {
  const getKey = (call: TextCall) => `${call.name} ${call.arguments}`;
  const unfencedKeys = new Set(calls.filter((call) => !fenced.has(call)).map(getKey));
  return calls.filter((call) => !fenced.has(call) || !unfencedKeys.has(getKey(call)));
}

/** The tool calls in a model's answer. It takes linear time, and never throws. */
export function readCalls(format: TextFormat, text: string, tools: readonly ToolSpec[]): ParsedCalls {
  const syntax = SYNTAXES[format];
  const tagOrCall = new RegExp(`${TAGS}|${syntax.opening.source}`, "g");
  const [beforeResults = ""] = text.split("<tool_response>", 1);
  const outsideTags = syntax.taggedCall?.test(beforeResults) ? TAG : tagOrCall;
  // Some models leave out the first opening tag.
  let delimiters = matchFrom(TAG, text, 0)?.[0] === "</tool_call>" ? tagOrCall : outsideTags;
  const calls: TextCall[] = [];
  const reject = (error: ParseError): ParsedCalls => ({
    prose: text,
    calls: [],
    problem: `Call ${calls.length + 1} of the reply, ${formatParseError(text, error)}`,
  });
  const pieces: string[] = [];
  let proseStart = 0;
  let proseEnd = text.length;
  let expectsCall = false;
  let fenceCount = 0;
  const fenced = new Set<TextCall>();

  for (
    let index = 0, match = matchFrom(delimiters, text, 0);
    match;
    match = matchFrom(delimiters, text, index)
  ) {
    const tag = match.groups?.tag;
    if (tag === "<tool_response>" && calls.length > 0) {
      // The remaining text is based on tool results that the model fabricated.
      proseEnd = match.index;
      break;
    }
    if (tag === "</tool_call>" && expectsCall) return reject(syntax.diagnose(text, proseStart));
    const { end, call, error } = tag
      ? { end: match.index + tag.length }
      : syntax.read(text, match.index, tools, expectsCall);
    if (error) return reject(error);
    index = end;
    if (!tag && !call) continue;
    const piece = text.slice(proseStart, match.index);
    fenceCount += piece.split("```").length - 1;
    if (call) calls.push(call);
    if (call && fenceCount % 2 === 1) fenced.add(call);
    expectsCall = tag === "<tool_call>";
    if (tag) delimiters = expectsCall ? tagOrCall : outsideTags;
    pieces.push(piece);
    proseStart = end;
  }

  const rest = text.slice(proseStart, proseEnd);
  if (expectsCall && (calls.length === 0 || rest.trim())) return reject(syntax.diagnose(text, proseStart));
  return {
    prose: calls.length > 0 ? joinProse([...pieces, rest]) : text,
    calls: removeFencedDuplicates(calls, fenced),
  };
}

/** Serializes `calls` in `format`. Arguments that are not a JSON object are omitted. */
export function writeCalls(format: TextFormat, calls: readonly TextCall[]): string {
  return calls
    .map((call) => SYNTAXES[format].write(call.name, parseArguments(call.arguments) ?? {}))
    .map((text) => `<tool_call>\n${text}\n</tool_call>`)
    .join("\n");
}
