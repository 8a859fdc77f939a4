const MARKERS = [
  ["<think>", "</think>"],
  ["<thinking>", "</thinking>"],
  ["<seed:think>", "</seed:think>"],
  ["[THINK]", "[/THINK]"],
  ["<|channel>thought", "<channel|>"],
  ["<|channel|>analysis<|message|>", "<|channel|>final<|message|>"],
] as const;

export type ReasoningSplit = {
  answer: string;
  reasoning: string;
  form: "none" | "tagged" | "closing_tag_only";
};

/**
 * Separates inline reasoning from the answer. Only leading blocks count, so an answer may mention the tags. An
 * unclosed block is all reasoning.
 */
export function splitReasoning(content: string): ReasoningSplit {
  const blocks: string[] = [];
  let rest = content;
  for (;;) {
    const start = rest.trimStart();
    const markers = MARKERS.find(([open]) => start.startsWith(open));
    if (!markers) break;
    const [open, close] = markers;
    const end = start.indexOf(close, open.length);
    blocks.push(start.slice(open.length, end < 0 ? undefined : end).trim());
    rest = end < 0 ? "" : start.slice(end + close.length).trimStart();
  }
  if (blocks.length > 0) return { answer: rest, reasoning: blocks.join("\n").trim(), form: "tagged" };

  // Some templates write the opening tag into the prompt. A quoted closing tag is part of an answer.
  const closing = /(?<![`"'])<\/think>|<\/think>(?=\n)/.exec(content);
  const before = content.slice(0, closing?.index);
  if (!closing || before.includes("<think>")) return { answer: content, reasoning: "", form: "none" };
  const answer = content.slice(closing.index + closing[0].length).trimStart();
  return { answer, reasoning: before.trim(), form: "closing_tag_only" };
}
