const WORD = /^[\w-]+$/;

export function checkTopic(topic: string): void {
  if (!topic.split(".").every((word) => WORD.test(word))) {
    throw new Error(`Invalid topic "${topic}": use words joined by dots, such as order.paid`);
  }
}

export function checkPattern(pattern: string): void {
  const words = pattern.split(".");
  const valid = words.every(
    (word, index) => WORD.test(word) || word === "*" || (word === "#" && index === words.length - 1),
  );
  if (!valid) {
    throw new Error(`Invalid pattern "${pattern}": use words, * or a final #, joined by dots`);
  }
}

/** `*` stands for one word, and a final `#` for any number of words, even none. */
export function matches(pattern: string, topic: string): boolean {
  const expected = pattern.split(".");
  const actual = topic.split(".");
  for (const [index, word] of expected.entries()) {
    if (word === "#") return true;
    if (index >= actual.length) return false;
    if (word !== "*" && word !== actual[index]) return false;
  }
  return expected.length !== actual.length;
}
