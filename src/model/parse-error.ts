/** A syntax error at `index` of a model's text. `message` is a clause with no final period. */
export type ParseError = { index: number; message: string };

const EXCERPT_LENGTH = 60;

/** The first match at or after `index` for a global pattern, and exactly there for a sticky one. */
export function matchFrom(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Quotes the tag, word or character at `index`. */
export function describeToken(text: string, index: number): string {
  const token = /^(?:<[^<>\n]*>|\w+|.)/su.exec(text.slice(index, index + EXCERPT_LENGTH))?.[0];
  if (token === undefined) return "the end of the text";
  // In backticks, a backtick would look like a code fence.
  if (token === "`") return text.startsWith("```", index) ? "a code fence" : "a backtick";
  return `\`${token.toWellFormed()}\``;
}

/** A model cannot count columns, so the position is also marked in an excerpt. */
export function formatParseError(text: string, { index, message }: ParseError): string {
  const lines = text.slice(0, index).split("\n");
  const column = (lines.at(-1)?.length ?? 0) + 1;
  const before = text.slice(Math.max(0, index - EXCERPT_LENGTH), index);
  const after = text.slice(index, index + EXCERPT_LENGTH / 2);
  return `line ${lines.length}, column ${column}: ${message}.\n${before}<<ERROR>>${after}`.toWellFormed();
}
