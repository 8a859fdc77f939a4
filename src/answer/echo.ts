/** A shorter passage of a prompt could be an answer in its own right. */
const SHORTEST_ECHO = 20;

const WORD = /\S+/g;
const bare = (word: string) => word.toLowerCase().replace(/[^\p{L}\d]/gu, "");
const wordsOf = (text: string) => (text.match(WORD) ?? []).map(bare).filter(Boolean);

function passagesOf(prompt: string): string[] {
  // To copy one option is to answer with it.
  const sentences = prompt.replace(/^(?:[A-H]\.|-) .*/gm, "").split(/(?<=[.?!]"?) |\n/);
  return [prompt, ...prompt.split("\n\n"), ...sentences].filter(({ length }) => length >= SHORTEST_ECHO);
}

/** The reply without the paragraphs and sentences of the prompt, whatever their case, spacing or punctuation. */
export function withoutEcho(reply: string, prompt: string): string {
  const words = wordsOf(reply);
  const isCopied = words.map(() => false);
  for (const passage of passagesOf(prompt).map(wordsOf))
    for (const start of words.keys())
      if (passage.every((word, offset) => word === words[start + offset]))
        isCopied.fill(true, start, start + passage.length);
  let index = 0;
  return reply.replace(WORD, (word) => (bare(word) && isCopied[index++] ? "\n" : word));
}
