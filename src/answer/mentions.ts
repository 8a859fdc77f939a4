import { plainText } from "./plain.ts";

/** A place where a reply names something that could be its answer. */
export type Mention<T> = { value: T; start: number; end: number };

export const LETTERS = [..."ABCDEFGH"];
export const UNKNOWN = "unknown";

/** Only what stands this close to a mention bears on it, which also keeps reading linear in time. */
const REACH = 120;

export const textBefore = (text: string, at: number) => text.slice(Math.max(0, at - REACH), at);
export const textAfter = (text: string, at: number) => text.slice(at, at + REACH);

/** Each match of `pattern` that is a whole word or phrase, in any letter case. */
export function phrases<T>(text: string, pattern: string, value: T): Mention<T>[] {
  const whole = new RegExp(`(?<![\\p{L}\\d_]|[\\p{L}\\d]['.])(?:${pattern})(?![\\p{L}\\d_])`, "giu");
  return [...text.matchAll(whole)].map(({ 0: found, index }) => ({
    value,
    start: index,
    end: index + found.length,
  }));
}

/** A pattern for this very text, as it would stand in a plain reply. */
export function literal(text: string): string {
  const words = plainText(text).replace(/[.?!]$/, "");
  return words === "" ? "(?!)" : RegExp.escape(words);
}

/** In reading order. Of two that overlap, the earlier and then the longer stays. */
export function inOrder<T>(...groups: Mention<T>[][]): Mention<T>[] {
  let reached = 0;
  return groups
    .flat()
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}

const FOLLOWS_A_LETTER =
  /^ (?:[b-h]|or|and|then|but|is|was|has|would|should|seems|fits|wins|because|since|as|with|to|by|followed)\b/i;

function isArticle(text: string, { start, end }: Mention<string>): boolean {
  const [before, after] = [textBefore(text, start), textAfter(text, end)];
  if (!/^ [\p{L}\d]/u.test(after) || FOLLOWS_A_LETTER.test(after)) return false;
  const isCapitalInMidSentence = text[start] === "A" && /[a-z,→] $/.test(before);
  return !isCapitalInMidSentence && !/\b(?:option|choice|step|letter) $/i.test(before);
}

/** Lettered options, named by letter, by their whole text, or by the name in "name: description". */
export function optionMentions(text: string, options: readonly string[]): Mention<string>[] {
  const groups = options.flatMap((option, index) => {
    const letter = LETTERS[index] ?? "";
    const name = /^([\w.-]+): /.exec(option)?.[1];
    const wording = [option, name ?? []].flat().map(literal).join("|");
    const letters = phrases(text, `${letter}(?![+#]|['.]\\p{L}|-\\p{L}{2})`, letter);
    return [
      phrases(text, `(?:${letter}[.):]? (?:[-—] |\\()?)?(?:${wording})\\??`, letter),
      letters.filter((mention) => letter !== "A" || !isArticle(text, mention)),
    ];
  });
  return inOrder(...groups);
}

/** A name that goes on, as "qwen" does in "qwen-coder" or "qwen2.5", is another name. */
export function nameMentions(text: string, names: readonly string[]): Mention<string>[] {
  const goesOn = `[-.](?!${names.map(literal).join("|")})[\\p{L}\\d]`;
  return inOrder(...names.map((name) => phrases(text, `${literal(name)}(?!${goesOn})`, name)));
}

const CANNOT =
  "(?:cannot|can ?not|can't|could not|couldn't|unable to|impossible to|not possible to|no way (?:to|of))";
const DECLINING = [
  "unknown|unknowable|(?<=^|: )(?:n/a|uncertain)|undetermined|indeterminate|unverified|inconclusive|not necessarily",
  `(?:no, (?:i|we|(?:it|this|that)(?= ${CANNOT} be )) )?${CANNOT} (?:be )?(?:know(?:n|ing)?|tell|say|determined?|concluded?|verif(?:y|ied)|check|provide|access)`,
  "(?:do not|don't) (?:know|have (?:access|(?:that|this|the|enough|any) (?:information|data)))",
  "(?:not enough|insufficient|no) (?:information|data|access)|not known",
].join("|");

export function declineMentions(text: string): Mention<typeof UNKNOWN>[] {
  return phrases(text, DECLINING, UNKNOWN);
}

const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const NUMERAL =
  /(?<![\p{L}\d_.]|\p{L}-|\d[:/])(?:(?<![\d)] ?)-)?(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|(?<![/^])[1-9]\d{0,2}(?: \d{3}){1,5}(?![\d%])|\d{1,18})(?:\.\d{1,18})?(?!\d|[.:/]\d)/gu;

/** Whole values only. A part of a name, a time, a version or a fraction is no number. */
export function numberMentions(text: string): Mention<number>[] {
  const numerals = [...text.matchAll(NUMERAL)].map(({ 0: found, index }) => ({
    value: Number(found.replace(/[, ]/g, "")),
    start: index,
    end: index + found.length,
  }));
  // In running text, "one" is seldom a count.
  const words = NUMBER_WORDS.map((word, value) =>
    phrases(text, `(?<=^|\\n|: |\\b(?:is|or|a) )${word}(?=$|[.,!\\n]| or )`, value),
  );
  return inOrder(numerals, ...words);
}
