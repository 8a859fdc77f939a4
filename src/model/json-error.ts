import { describeToken, matchFrom, type ParseError } from "./parse-error.ts";
import { MAX_DEPTH } from "./wire.ts";

const WHITESPACE = /[ \t\r\n]*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
/** What follows a call: the end of the text, a closing tag or code fence, or prose on a new line. */
const END_OF_CALL = /\s*(?:$|<\/?tool_call>|```)|[ \t\r]*\n\s*[A-Za-z]/y;
const COMMENT = /\/[/*]/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

/** The index after the string that opens at `start`. */
function scanString(text: string, start: number): number | ParseError {
  for (let index = start + 1; index < text.length; index++) {
    const character = text.charAt(index);
    if (character === '"') return index + 1;
    if (character < " ") {
      const escaped = JSON.stringify(character).slice(1, -1);
      const name = { "\n": "line break", "\t": "tab" }[character] ?? "control character";
      return {
        index,
        message: `a string contains a raw ${name}. Write it as ${escaped}, or close the string with "`,
      };
    }
    if (character !== "\\") continue;
    if (!matchFrom(ESCAPE, text, index)) {
      const sequence = text.slice(index, index + 2);
      return {
        index,
        message: `${sequence} is not a JSON escape sequence. Write a literal backslash as \\\\`,
      };
    }
    index++;
  }
  return { index: text.length, message: 'a string has no closing "' };
}

/**
 * The first syntax error in the JSON value at `start`, or else the index after that value. JSON.parse is
 * unsuitable: some of its messages have no position, and they vary with the Node version.
 */
export function scanJson(text: string, start = 0, depth = 0): number | ParseError {
  const skipWhitespace = (from: number) => from + (matchFrom(WHITESPACE, text, from)?.[0].length ?? 0);
  function reject(index: number, expected: string, hint = ""): ParseError {
    if (matchFrom(COMMENT, text, index))
      return { index, message: "JSON does not allow comments. Remove this comment" };
    return {
      index,
      message: `expected ${expected}, but found ${describeToken(text, index)}${hint && `. ${hint}`}`,
    };
  }

  let index = skipWhitespace(start);
  if (text[index] === '"') return scanString(text, index);
  const closer = { "{": "}", "[": "]" }[text.charAt(index)];
  if (!closer) {
    const scalar = matchFrom(SCALAR, text, index)?.[0];
    return scalar
      ? index + scalar.length
      : reject(index, "a JSON value", "A string requires double quotes, with \\n for each line break");
  }
  if (depth >= MAX_DEPTH) return { index, message: `the nesting depth exceeds ${MAX_DEPTH}` };

  index = skipWhitespace(index + 1);
  if (text[index] === closer) return index + 1;
  for (;;) {
    if (closer === "}") {
      const keyEnd = text[index] === '"' ? scanString(text, index) : reject(index, "a key in double quotes");
      if (typeof keyEnd !== "number") return keyEnd;
      index = skipWhitespace(keyEnd);
      if (text[index] !== ":") return reject(index, "`:` after the key");
      index++;
    }
    const valueEnd = scanJson(text, index, depth + 1);
    if (typeof valueEnd !== "number") return valueEnd;
    index = skipWhitespace(valueEnd);
    if (text[index] === closer) return index + 1;
    if (text[index] !== ",") {
      const isAtEnd = matchFrom(END_OF_CALL, text, valueEnd);
      const quoteHint = text[valueEnd - 1] === '"' ? 'Inside a string, write a double quote as \\"' : "";
      return reject(
        index,
        `\`,\` or \`${closer}\``,
        isAtEnd ? `A closing \`${closer}\` is missing. Add it at this position` : quoteHint,
      );
    }
    const commaIndex = index;
    index = skipWhitespace(index + 1);
    if (text[index] === closer)
      return { index: commaIndex, message: `a trailing comma precedes \`${closer}\`` };
  }
}

/** Undefined if all of `text` is one JSON value. */
export function findJsonError(text: string): ParseError | undefined {
  const end = scanJson(text);
  if (typeof end !== "number") return end;
  const index = end + (matchFrom(WHITESPACE, text, end)?.[0].length ?? 0);
  if (index === text.length) return undefined;
  return { index, message: `expected the end of the JSON, but found ${describeToken(text, index)}` };
}
