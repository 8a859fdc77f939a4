import { UsageError } from "../../src/base/errors.ts";
import type { Located } from "../../src/base/json-lines.ts";

export type Entry = Located<{ id: string; axis: string; prompt: string; expected: string }>;

const FORM = 'An item is a line "### id | axis", its prompt, and a line "> expected: …".';

const HEADER = /^ {0,3}###(?!#)([^|]*)\|(.*?)(?: #+)?$/;
const NOTE = /^\s*>\s*[*_]{0,2}expected(?: answer)?[*_]{0,2}\s*:(?:[*_]{1,2}(?=\s|$))?\s*(.*)$/is;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const SECTION_BREAK = /^ {0,3}(?:#{1,2}\s|([-*_])(?: *\1){2,}$)/;
const NEAR_HEADER = /^\s*#[# ][^|]*\|/;
const NEAR_NOTE =
  /^\s*>[\s>*_]*expected(?![a-z])|^[\s#*_-]*expected(?: answer| note)?[\s*_]*(?:[:=–—]|-\s|$)/i;
const CODE_SPAN_OR_COMMENT = /(`{1,16}).*?\1|<!--.*?(-->|$)/gs;

type Line = { text: string; source: string; isCode: boolean };

/** What is left of a line, and whether a comment runs on past it. Only one that starts a line may. */
function withoutComments(line: string, source: string): { text: string; runsOn: boolean } {
  let runsOn = false;
  const text = line.replace(CODE_SPAN_OR_COMMENT, (match, span, end) => {
    runsOn = end === "";
    return span ? match : "";
  });
  if (runsOn && text.trim())
    throw new UsageError(
      `${source}: this comment does not close on its line. Start it on a line of its own, or put it in backticks if it is part of the item.`,
    );
  return { text: text.trimEnd(), runsOn };
}

/** Comments are left out. Inside a code fence nothing is markup, so that a prompt can quote Markdown. */
function linesOf(content: string, file: string): Line[] {
  let fence: { marker: string; source: string } | undefined;
  let commentAt: string | undefined;
  const lines = content.split("\n").flatMap((raw, index) => {
    const source = `${file}:${index + 1}`;
    if (fence) {
      const marker = FENCE.exec(raw)?.[1];
      if (marker?.startsWith(fence.marker) && raw.trim() === marker) fence = undefined;
      return { text: raw.trimEnd(), source, isCode: true };
    }
    const { text, runsOn } = withoutComments(commentAt ? `<!--${raw}` : raw, source);
    const isAllComment = !text && Boolean(commentAt || raw.trim());
    commentAt = runsOn ? (commentAt ?? source) : undefined;
    const marker = FENCE.exec(text)?.[1];
    if (marker) fence = { marker, source };
    return isAllComment ? [] : { text, source, isCode: false };
  });
  if (fence)
    throw new UsageError(`${fence.source}: this code fence never closes. Close it with ${fence.marker}.`);
  if (commentAt) throw new UsageError(`${commentAt}: this comment never closes. Close it with -->.`);
  return lines;
}

const is = (pattern: RegExp) => (line: Line) => !line.isCode && pattern.test(line.text);

function joined(texts: string[]): string {
  return texts.join("\n").replace(/^\n+/, "").trimEnd();
}

const isBareHeader = is(/^ {0,3}###(?!#)/);

function lacksAxis({ source }: Line): UsageError {
  return new UsageError(`${source}: this header has no axis. ${FORM}`);
}

/** A mistyped note would go to the model, and a mistyped header would lose an item. */
function refuseMistyped(line: Line | undefined, kind: "note" | "header"): void {
  if (!line) return;
  throw new UsageError(
    `${line.source}: this looks like a mistyped ${kind}. ${FORM} If the line is part of the prompt, put it in a code fence.`,
  );
}

/** A note outside an item means that a header was mistyped, and its item would go missing. */
function refuseStrayNote(lines: Line[]): void {
  const stray = lines.find(is(NOTE));
  if (!stray) return;
  const header = lines.slice(0, lines.indexOf(stray)).findLast(isBareHeader);
  if (header) throw lacksAxis(header);
  throw new UsageError(`${stray.source}: this note has no header of its own above it. ${FORM}`);
}

/** All that follows the note's first line is note, up to a rule or a section's heading. None of it is prompt. */
function noteOf(first: Line, rest: Line[]): string {
  refuseStrayNote(rest);
  const end = rest.findIndex(is(SECTION_BREAK));
  const more = rest.slice(0, end < 0 ? undefined : end);
  const header = more.find(isBareHeader);
  if (header) throw lacksAxis(header);
  const texts = more.map(({ text, isCode }) => (isCode ? text : text.replace(/^\s*> ?/, "")));
  return joined([NOTE.exec(first.text)?.[1] ?? "", ...texts]);
}

function entryOf({ text, source }: Line, body: Line[]): Entry {
  const [id = "", axis = ""] = (HEADER.exec(text) ?? []).slice(1).map((part) => part.trim());
  const noteAt = body.findIndex(is(NOTE));
  const note = body[noteAt];
  const asked = body.slice(0, note && noteAt);
  refuseMistyped(asked.find(is(NEAR_NOTE)), "note");
  refuseMistyped(body.find(is(NEAR_HEADER)), "header");
  const prompt = joined(asked.map((line) => line.text));
  const expected = note ? noteOf(note, body.slice(noteAt + 1)) : "";
  const [missing] =
    Object.entries({ id, axis, prompt, "expected note": expected }).find(([, part]) => !part) ?? [];
  if (missing) throw new UsageError(`${source}: ${id ? `"${id}"` : "this item"} has no ${missing}. ${FORM}`);
  return { id, axis, prompt, expected, source };
}

/** Whatever comes before the first header is a title or an introduction. `file` is for messages. */
export function parseBattery(text: string, file: string): Entry[] {
  const introduction: Line[] = [];
  const sections: { header: Line; body: Line[] }[] = [];
  for (const line of linesOf(text, file)) {
    if (is(HEADER)(line)) sections.push({ header: line, body: [] });
    else (sections.at(-1)?.body ?? introduction).push(line);
  }
  refuseStrayNote(introduction);
  // Alone, such a header is a title.
  if (introduction.some(is(NEAR_NOTE))) refuseMistyped(introduction.findLast(is(NEAR_HEADER)), "header");
  return sections.map(({ header, body }) => entryOf(header, body));
}

export function noItemsIn(path: string): UsageError {
  return new UsageError(`${path} holds no items. ${FORM}`);
}
