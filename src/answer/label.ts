const ANY_LABEL = /\banswer ?[:=]/gi;
/** "Reason for this answer:" announces no answer, so a label that opens a line or a sentence comes first. */
const CLEAR_LABEL =
  /(?<=^|^• |[.!?] )(?:(?:so|the|my|correct|corrected|revised),? ){0,3}answer ?[:=]|\bfinal answer(?: ?[:=]| is\b:?)|^(?:final )?answer$/gim;

/** Where the words after a plain reply's last "Answer:" begin. */
export function answerStart(text: string): number | undefined {
  const label = [...text.matchAll(CLEAR_LABEL)].at(-1) ?? [...text.matchAll(ANY_LABEL)].at(-1);
  if (!label) return undefined;
  const end = label.index + label[0].length;
  return end + Math.max(0, text.slice(end).search(/\S/));
}

export function hasAnswerLine(text: string): boolean {
  return text.search(CLEAR_LABEL) >= 0;
}
