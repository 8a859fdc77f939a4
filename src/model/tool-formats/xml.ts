import type { ToolSpec } from "../chat.ts";
import { describeToken, matchFrom, type ParseError } from "../parse-error.ts";
import { type CallMatch, findTool, type Syntax } from "./syntax.ts";
import { convertValueToJson } from "./xml-value.ts";

const NAME = String.raw`= ?["']?([^\s<>"']{1,200})["']? ?>`;
const FUNCTION = new RegExp(`<function${NAME}`, "y");
const PARAMETER = new RegExp(String.raw`\s*<parameter${NAME}`, "y");
const FUNCTION_END = /\s*(?:<\/function>|(?=<\/tool_call>)|$)/y;

// A value may contain these tags, so a tag ends it only if valid call syntax follows.
const VALUE_END = new RegExp(
  [
    String.raw`<\/parameter>(?=\s*(?:<parameter=|<\/function>|<\/tool_call>|$))`,
    // Qwen sometimes omits </parameter>, and its own parser accepts that.
    String.raw`(?<=\n)(?=<\/function>\s*(?:<\/tool_call>|<function=|$))`,
    String.raw`(?<=\n)(?=<parameter${NAME})`,
  ].join("|"),
  "g",
);

function findValueEnd(text: string, start: number, isExpected: (name: string) => boolean) {
  let end = matchFrom(VALUE_END, text, start);
  while (end?.[1] !== undefined && !isExpected(end[1])) end = matchFrom(VALUE_END, text, end.index + 1);
  return end;
}

const CALL_START = String.raw`<function${NAME}\s*(?:<parameter=|$)`;
const CALL = new RegExp(CALL_START);
const CALL_ON_ITS_LINE = new RegExp(String.raw`(?:^|\n)[ \t]*(?:<tool_call>[ \t]*)?${CALL_START}`);
/** A tag in quotes or backticks is a quotation, not markup. */
const CLOSING_TAG = /<\/(?:parameter|function|tool_call)>(?!["'`])/;
const LAST_CLOSING_TAG = /<\/([\w-]+)(?:=[\w-]*)?>?\s*$/;

/** A last tag that `value` itself opened, such as </html>, is content and no stray tag. */
function findStrayTag(value: string): { name: string; index: number } | undefined {
  const match = LAST_CLOSING_TAG.exec(value);
  return match?.[1] && !value.includes(`<${match[1]}`) ? { name: match[1], index: match.index } : undefined;
}

/** The offset of markup in `value` that was meant to end it, or -1. `isClosed` says that </parameter> follows. */
function findOverrun(value: string, key: string, isClosed: boolean): number {
  const closing = value.search(CLOSING_TAG);
  if (closing >= 0 && (!isClosed || CALL.test(value.slice(closing))))
    return findStrayTag(value.slice(0, closing))?.index ?? closing;
  const nextCall = value.search(CALL_ON_ITS_LINE);
  if (nextCall >= 0) return value.indexOf("<", nextCall);
  const ownName = value.search(new RegExp(String.raw`</${RegExp.escape(key)}>\s*<parameter=`));
  if (ownName >= 0) return ownName;
  const stray = findStrayTag(value);
  return stray && (!isClosed || [key, "parameter", "function"].includes(stray.name)) ? stray.index : -1;
}

function createMismatchError(text: string, start: number, expected: string): ParseError {
  const index = start + (matchFrom(/\s*/y, text, start)?.[0].length ?? 0);
  return { index, message: `expected ${expected}, but found ${describeToken(text, index)}` };
}

/** `index` is where the value of `key` should have ended. */
function createUnclosedError(text: string, index: number, key: string): ParseError {
  const closer = "</parameter>";
  const subject = `parameter "${key}" does not end correctly`;
  const error = text.startsWith(closer, index)
    ? createMismatchError(text, index + closer.length, "<parameter=NAME> or </function> after </parameter>")
    : createMismatchError(text, index, closer);
  return { ...error, message: `${subject}: ${error.message}` };
}

const diagnose = (text: string, start: number) => createMismatchError(text, start, "<function=TOOL_NAME>");

/** One line break on each side belongs to the tags, as in vLLM's parser. All else is the value. */
function stripFramingNewlines(text: string): string {
  const lineBreak = text.startsWith("\r\n") && text.endsWith("\r\n") ? "\r\n" : "\n";
  const rest = text.startsWith(lineBreak) ? text.slice(lineBreak.length) : text;
  return rest.endsWith(lineBreak) ? rest.slice(0, -lineBreak.length) : rest;
}

function read(text: string, start: number, tools: readonly ToolSpec[]): CallMatch {
  const [opening, name] = matchFrom(FUNCTION, text, start) ?? [];
  if (!opening || !name) return { end: start + 1, error: diagnose(text, start) };
  const schemas = new Map(Object.entries(findTool(tools, name)?.parameters?.properties ?? {}));
  const values = new Map<string, string>();

  for (let position = start + opening.length; ;) {
    const [tag, key] = matchFrom(PARAMETER, text, position) ?? [];
    if (!tag || !key) {
      const closing = matchFrom(FUNCTION_END, text, position);
      if (!closing)
        return {
          end: position,
          error: createMismatchError(text, position, "<parameter=NAME> or </function>"),
        };
      const members = [...values].map(([memberKey, value]) => `${JSON.stringify(memberKey)}:${value}`);
      return { end: position + closing[0].length, call: { name, arguments: `{${members.join(",")}}` } };
    }
    if (values.has(key))
      return {
        end: position,
        error: { index: position + tag.indexOf("<"), message: `parameter "${key}" occurs twice` },
      };
    position += tag.length;
    const end = findValueEnd(
      text,
      position,
      (next) => schemas.has(next) && next !== key && !values.has(next),
    );
    const value = text.slice(position, end?.index);
    const overrun = findOverrun(value, key, Boolean(end?.[0]));
    if (!end || overrun >= 0) {
      const error = createUnclosedError(text, overrun >= 0 ? position + overrun : text.length, key);
      return { end: position + value.length, error };
    }
    values.set(key, convertValueToJson(stripFramingNewlines(value), schemas.get(key)));
    position = end.index + end[0].length;
  }
}

function write(name: string, parameters: Record<string, unknown>): string {
  const blocks = Object.entries(parameters).map(
    ([key, value]) =>
      `<parameter=${key}>\n${typeof value === "string" ? value : JSON.stringify(value)}\n</parameter>\n`,
  );
  return `<function=${name}>\n${blocks.join("")}</function>`;
}

/** The form of Qwen3-Coder. It is not real XML: nothing in it is escaped. */
export const xml: Syntax = {
  howTo: `To call a tool, write this, with one parameter block for each argument:

<tool_call>
<function=TOOL_NAME>
<parameter=PARAMETER_NAME>
value
</parameter>
</function>
</tool_call>

Write a string as it is, on as many lines as it has, with no quotes around it and nothing escaped. \
Write a number, boolean, array or object as JSON.`,
  diagnose,
  // Unmatched closing tags mean that tags inside a value ended the previous call early.
  opening: /(?<!`)(?:<function(?: name)? ?=|<\/parameter>\s*<\/function>)/,
  read,
  write,
};
