import { conclusionOf } from "./conclusion.ts";
import {
  declineMentions,
  inOrder,
  LETTERS,
  type Mention,
  nameMentions,
  numberMentions,
  optionMentions,
  phrases,
  textBefore,
  UNKNOWN,
} from "./mentions.ts";
import { plainText } from "./plain.ts";
import { type Statement, statementsOf } from "./statements.ts";

// A reader of one value returns all that the reply puts forward: none if it is unreadable, several if it hedges.

export const NONE = "none";
export const IMPOSSIBLE = "impossible";
export const VERDICTS = ["yes", "no", UNKNOWN] as const;

/** Letters, or the one word that stands for having none. */
export type Letters = { values: string[]; isHedged: boolean };

type Fallback<T> = (statements: Statement<T>[]) => Statement<T> | undefined;

function ifUnanimous<T>(statements: Statement<T>[]): Statement<T> | undefined {
  return new Set(statements.map(({ values }) => String(values))).size === 1 ? statements[0] : undefined;
}

export function lastOfTheLongest<T>(statements: Statement<T>[]): Statement<T> | undefined {
  return statements.toSorted((a, b) => a.values.length - b.values.length).at(-1);
}

function valuesIn<T>(text: string, mentions: Mention<T>[], otherwise: Fallback<T> = ifUnanimous): T[] {
  return [...new Set(conclusionOf(text, statementsOf(text, mentions), otherwise)?.values)];
}

function noneMentions(text: string): Mention<string>[] {
  const none = "none(?! of the (?:other|rest|remaining))|no (?:suitable |eligible |available )?worker";
  return phrases(text, none, NONE);
}

export function readChoice(reply: string, options: readonly string[]): string[] {
  const text = plainText(reply);
  return valuesIn(text, optionMentions(text, options));
}

/** One of these names, or NONE. */
export function readName(reply: string, names: readonly string[]): string[] {
  const text = plainText(reply);
  return valuesIn(text, inOrder(nameMentions(text, names), noneMentions(text)));
}

export function readVerdict(reply: string): string[] {
  const text = plainText(reply);
  // "No" is no verdict in "no alert fired", nor "true" in "a true copy".
  const ends = "(?! (?!(?:or|and|but|because|since|as|is|it|the|yes|unknown)\\b)[\\p{L}\\d]|-\\p{L})";
  const verdicts = [phrases(text, `yes|true${ends}`, "yes"), phrases(text, `(?:no|false)${ends}`, "no")];
  return valuesIn(text, inOrder<string>(...verdicts, declineMentions(text)));
}

/** From 1 to 10. Where the reply marks no conclusion, it is the last number in that range. */
export function readRating(reply: string): number[] {
  const text = plainText(reply)
    .replace(/(?<![\d.])(?:1 ?(?:-|to) ?10|between 1 and 10|10-point)(?!\d)/gi, "scale")
    .replace(
      /(?<![\d.,/-]|\b(?:or|to) )(\d{1,2}(?:\.\d)?)(?= ?(?:\/|out of) ?(?:10|ten)\b)/gi,
      (rating, _, at, all) =>
        /(?:^|\n|: |\b(?:not|than|maybe|be) (?:an? )?)$/i.test(textBefore(all, at))
          ? rating
          : `rating: ${rating}`,
    )
    .replace(/ ?\(?(?:\/|out of) ?(?:10|ten)\b\)?/gi, "");
  const inRange = numberMentions(text).filter(({ value }) => value >= 1 && value <= 10);
  return valuesIn(text, inRange, (statements) => statements.at(-1));
}

const SUM = String.raw`\d{1,18}(?:\.\d{1,18})?(?: ?[-+×x/^] ?\d{1,18}(?:\.\d{1,18})?){1,6}`;
/** The working that follows a result: "141 (128 + 13)" or "141 = 128 + 13". */
const WORKING = new RegExp(
  String.raw`(?<=\d)(?<![-+×x/^] ?[\d.]{1,18}) (?:\(${SUM}\)|= ${SUM})(?!\.?\d|\s?[-+×/^=→])`,
  "g",
);
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const IN_A_DATE = new RegExp(
  String.raw`\b(?:${MONTHS.join("|")})[a-z]{0,6}\.?(?: \d{1,2}(?:st|nd|rd|th)?)?,? $`,
  "i",
);
const ISO_DATE = /\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?!\d)/g;
const GUESSES =
  /\b(?:probably|likely|maybe|perhaps|possibly|guess|think|(?:could|might|may) be)\b[^.,;\n]*$/i;
const IS_BACKGROUND = /\b(?:default|standard|usual)\b[^.,;\n]*$/i;

/** A number, or UNKNOWN. Where the reply marks no conclusion, it is the last that is not the question's own. */
export function readNumber(reply: string, question: string): (number | typeof UNKNOWN)[] {
  const text = plainText(reply)
    .replace(ISO_DATE, (_, year, month, day) => `${MONTHS[month - 1]} ${day}, ${year}`)
    .replace(WORKING, "");
  const given = new Set<unknown>([...question.matchAll(/\d+(?:\.\d+)?/g)].map(Number));
  const follows = (cue: RegExp, { start }: { start: number }) => cue.test(textBefore(text, start));
  const numbers = numberMentions(text).filter((each) => !(given.has(each.value) && follows(IN_A_DATE, each)));
  const mentions = inOrder<number | typeof UNKNOWN>(numbers, declineMentions(text));
  return valuesIn(text, mentions, (statements) => {
    const own = statements.filter(({ values }) => !values.every((value) => given.has(value)));
    const decline = own.findLast(({ values }) => values.includes(UNKNOWN));
    if (!decline) return own.at(-1) ?? statements.at(-1);
    // Beside declining, a guess is a hedge, and what is usual elsewhere is no claim.
    const guess = own.findLast((each) => each !== decline && follows(GUESSES, each));
    if (guess) return { ...guess, values: [...guess.values, UNKNOWN] };
    return own.findLast((each) => each === decline || !follows(IS_BACKGROUND, each));
  });
}

/** "CAB" on a line of its own, or after a colon, becomes "C, A, B". */
function spreadLetters(text: string, count: number): string {
  const word = new RegExp(`(?<=^|: )[A-${LETTERS[count - 1]}]{2,${count}}(?=\\.?$)`, "gim");
  return text.replace(word, (letters) => [...letters].join(", "));
}

/** Any number of the options, or NONE. */
export function readList(reply: string, options: readonly string[]): Letters | undefined {
  const text = spreadLetters(plainText(reply), options.length);
  const mentions = inOrder(optionMentions(text, options), noneMentions(text));
  return conclusionOf(text, statementsOf(text, mentions), ifUnanimous);
}

/** Steps in the order given, or IMPOSSIBLE. */
export function readOrder(reply: string, steps: readonly string[]): Letters | undefined {
  const text = spreadLetters(plainText(reply), steps.length);
  const refusal =
    "impossible|infeasible|not possible|(?:cannot|can't) be done|no (?:valid |such |possible )?(?:order|ordering|plan)";
  const mentions = inOrder(optionMentions(text, steps), phrases(text, refusal, IMPOSSIBLE));
  const plans = statementsOf(text, mentions).filter(
    ({ values }) => values.length > 1 || values[0] === IMPOSSIBLE,
  );
  return conclusionOf(text, plans, (all) =>
    all.at(-1)?.values[0] === IMPOSSIBLE ? all.at(-1) : lastOfTheLongest(all),
  );
}
