export type CodeBlock = { code: string; isFenced: boolean };

const OPENING = /^[ \t]*(`{3,}|~{3,})([^`~][^`]*)?$/;
// A doc comment may hold a fence too, and that one belongs to the code.
const COMMENT = /^\s*(?:\/\/|\*\s)/;
const OPENING_AFTER_PROSE = /[ :](`{3})[a-z]+$/i;
const CLOSING_AFTER_CODE = /(?<=[});])`{3}$/;
const FILE_NAME = /^[#*\s]*(?:file(?:name)?: *)?\w[\w./-]*\.[a-z]{1,5}[*:\s]*$/i;

const STARTS_CODE =
  /^(?:(?:package|import|use|mod|pub|export|public|private|fileprivate|internal|final|async|func|fn|function|def|type|typealias|struct|enum|class|interface|trait|protocol|impl|extension|const|static|let|var)\b|\/[/*]|#!?\[|@\w|[})\]])/;

const indentOf = (line: string) => line.length - line.trimStart().length;
const outdented = (line: string, margin: number) => line.slice(Math.min(margin, indentOf(line)));

/** The runs of code in text that has no fence to say where they end. Prose is at the margin, outside any braces. */
function codeAmidProse(lines: string[]): string[][] {
  const runs: string[][] = [];
  let margin: number | undefined;
  let isInBody = false;
  for (const line of lines) {
    const text = line.trim();
    if (text && indentOf(line) <= (margin ?? Infinity)) {
      const isCode = isInBody || STARTS_CODE.test(text) || /[{;]$/.test(text);
      if (isCode && margin === undefined) runs.push([]);
      margin = isCode ? (margin ?? indentOf(line)) : undefined;
      if (isCode && !COMMENT.test(text))
        isInBody = /[{([]$/.test(text) || (isInBody && !/^[})\]]/.test(text));
    }
    if (margin !== undefined) runs.at(-1)?.push(outdented(line, margin));
  }
  return runs;
}

/** The code in a reply, in order, whether it is fenced or not. */
export function codeBlocksIn(reply: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  let lines: string[] = [];
  let fence: { mark: string; margin: number } | undefined;
  function endBlock({ isClosed }: { isClosed: boolean }) {
    const first = lines.findIndex((line) => line.trim());
    if (FILE_NAME.test(lines[first] ?? "")) lines = lines.slice(first + 1);
    for (const run of isClosed ? [lines] : codeAmidProse(lines)) {
      const code = run.join("\n").trimEnd();
      if (code) blocks.push({ code: `${code}\n`, isFenced: fence !== undefined });
    }
    [lines, fence] = [[], undefined];
  }

  for (const line of reply.replace(/^\ufeff/, "").split(/\r?\n/)) {
    const trimmed = COMMENT.test(line) ? "" : line.trimEnd();
    const [, mark, language] = OPENING.exec(trimmed) ?? [];
    const opening = fence
      ? mark?.startsWith(fence.mark) && mark
      : (mark ?? OPENING_AFTER_PROSE.exec(trimmed)?.[1]);
    if (fence && opening && !language) endBlock({ isClosed: true });
    else if (opening) {
      endBlock({ isClosed: false });
      fence = { mark: opening, margin: indentOf(line) };
    } else if (fence) {
      const isLast = CLOSING_AFTER_CODE.test(trimmed);
      lines.push(outdented(isLast ? trimmed.replace(CLOSING_AFTER_CODE, "") : line, fence.margin));
      if (isLast) endBlock({ isClosed: true });
    } else lines.push(line);
  }
  endBlock({ isClosed: false });
  return blocks;
}
