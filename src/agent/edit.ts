import { listSome } from "../base/text.ts";
import { ToolInputError } from "./tool.ts";

// One character for each byte, so that bytes outside the match survive whatever the file's encoding.
const asBytes = (text: string) => Buffer.from(text).toString("latin1");

/** The line of each place where `part` starts, overlapping ones too. */
function findAll(text: string, part: string): { index: number; line: number }[] {
  const found = [];
  let [line, counted] = [1, 0];
  for (
    let index = text.indexOf(part);
    index >= 0 && found.length < 100;
    index = text.indexOf(part, index + 1)
  ) {
    for (; counted < index; counted++) if (text[counted] === "\n") line++;
    found.push({ index, line });
  }
  return found;
}

/** Says where the text nearly is. The model decides: an edit never lands on a guess. */
function describeNearMatch(file: string, oldText: string): string {
  const squeeze = (text: string) => text.replace(/[ \t\r]+/g, "");
  const [loose] = squeeze(oldText).trim() ? findAll(squeeze(file), squeeze(oldText).trim()) : [];
  if (!loose) return "Call read_file on it, and copy the text exactly.";
  const length = oldText.trim().split("\n").length;
  const actual = file.split("\n").slice(loose.line - 1, loose.line - 1 + length);
  const shown = Buffer.from(actual.join("\n").slice(0, 2000), "latin1").toString();
  return `Line ${loose.line} differs from it only in spaces or tabs. The file has:\n${shown}`;
}

/** Replaces the one occurrence of `oldText`. A CRLF file stays CRLF, though the model writes LF. */
export function replaceOnce(
  bytes: Buffer,
  oldText: string,
  newText: string,
): { bytes: Buffer; line: number } {
  if (oldText === "")
    throw new ToolInputError("old_text is empty. Provide the text to replace, or use write_file.");
  if (oldText === newText)
    throw new ToolInputError("old_text and new_text are the same, so nothing changed.");
  const file = bytes.toString("latin1");
  const toCrlf = (text: string) => text.replace(/\r?\n/g, "\r\n");
  let [before, after] = [asBytes(oldText), asBytes(newText)];
  if (file.includes("\r\n") && (!/(?<!\r)\n/.test(file) || !file.includes(before))) {
    [before, after] = [toCrlf(before), toCrlf(after)];
  }

  const matches = findAll(file, before);
  const [match] = matches;
  if (!match)
    throw new ToolInputError(
      `old_text is not in the file, so nothing changed. ${describeNearMatch(file, before)}`,
    );
  if (matches.length > 1) {
    const lines = listSome(matches.map(({ line }) => String(line)));
    throw new ToolInputError(
      `old_text occurs more than once (lines ${lines}), so nothing changed. Include adjacent lines to make it unique.`,
    );
  }
  const edited = file.slice(0, match.index) + after + file.slice(match.index + before.length);
  return { bytes: Buffer.from(edited, "latin1"), line: match.line };
}
