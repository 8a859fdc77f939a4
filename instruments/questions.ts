import { withoutEcho } from "../src/answer/echo.ts";
import { hasAnswerLine } from "../src/answer/label.ts";
import { LETTERS } from "../src/answer/mentions.ts";
import { plainText } from "../src/answer/plain.ts";
import { groupBy } from "../src/base/group-by.ts";
import { fingerprint } from "../src/base/hash.ts";
import { clip, plural } from "../src/base/text.ts";
import type { Control, Figures, Instrument, Item, Result } from "../src/run/instrument.ts";
import { sum } from "../src/stats/estimate.ts";
import { type Mark, type SingleTurn, singleTurnInstrument } from "./single-turn.ts";

/** Something to ask that has a key, so that it needs no judge. */
export type Question = {
  prompt: string;
  /** The right answer, as the prompt asks for it. */
  key: string;
  /** An answer that names all that could be answered. */
  everyOption: string;
  /** Undefined if no answer can be read from the reply. */
  mark(reply: string): Mark | undefined;
};
export type QuestionItem = Item & Question;

/** Each further constant costs `validate` a pass over all items, and a rare key is never the best. */
const MOST_CONSTANTS = 40;

/** `basis` is all that the marking depends on. */
export function questionItem(
  id: string,
  groups: Item["groups"],
  question: Question,
  basis: unknown,
): QuestionItem {
  const askedHash = fingerprint(question.prompt);
  return { ...question, id, groups, askedHash, hash: fingerprint([askedHash, basis]) };
}

export function lettered(options: readonly string[]): string {
  return options.map((option, index) => `${LETTERS[index]}. ${option}`).join("\n");
}

export function askFor(form: string, explanation = ""): string {
  return `End your reply with one line in the form "Answer: ${form}". ${explanation}`.trim();
}

export function miss(cause: string, given: readonly unknown[], key: string, score = 0): Mark {
  return { score, cause, detail: `answered ${clip(given.join(", "), 80)}; the key is ${key}` };
}

/** A hedge between two values earns half of their mean. A wider one earns nothing. */
export function markOne<T>(given: T[], key: string, markValue: (value: T) => Mark): Mark | undefined {
  if (given.length <= 1) return given.map(markValue)[0];
  const total = given.length === 2 ? sum(given.map((value) => markValue(value).score)) : 0;
  return miss("hedged", given, key, total / 4);
}

export function markExact(given: string[], key: string): Mark | undefined {
  return markOne(given, key, (value) => (value === key ? { score: 1 } : miss("wrong", given, key)));
}

export function countCause(results: Result[], cause: string): number {
  return results.filter(({ outcome }) => outcome.status === "scored" && outcome.cause === cause).length;
}

/** Replies that were cut off after an answer which would have had this cause. */
export function countCauseBeforeCut(results: Result[], cause: string): number {
  return results.filter(
    ({ outcome }) => outcome.status === "scored" && outcome.facts?.causeBeforeCut === cause,
  ).length;
}

/** The answer is due at the end, so an unfinished reply earns nothing. A finished answer line is still noted. */
function markCutOff(item: Question, content: string): Mark {
  const wholeLines = withoutEcho(content.slice(0, content.lastIndexOf("\n") + 1), item.prompt);
  const mark = hasAnswerLine(plainText(wholeLines)) ? item.mark(wholeLines) : undefined;
  const facts = mark && { answered: true, causeBeforeCut: mark.cause ?? null };
  return { score: 0, detail: `the reply was cut off${mark?.detail ? `, having ${mark.detail}` : ""}`, facts };
}

function controls({ key, everyOption, prompt }: Question): Control[] {
  const control = (name: string, reply: string, isSound: (score: number) => boolean): Control => ({
    name,
    steps: [reply],
    problemWith: ({ score, detail = "it is taken for the right answer" }) =>
      isSound(score) ? undefined : `The control "${name}" scores ${score}: ${detail}. Reword the item.`,
  });
  return [
    control("reference", `Answer: ${key}`, (score) => score === 1),
    control("every option", `Answer: ${everyOption}`, (score) => score < 1 || everyOption === key),
    control("echo", prompt, (score) => score === 0),
  ];
}

function floors(items: QuestionItem[], mixedAnswers: string[]) {
  const keys = groupBy(items, ({ key }) => key).sort(([, a], [, b]) => b.length - a.length);
  const always = (replyTo: (item: QuestionItem) => string) => ({
    stepsFor: (item: QuestionItem) => [replyTo(item)],
  });
  return [
    {
      name: "the best constant answer",
      variants: [...keys.slice(0, MOST_CONSTANTS).map(([key]) => key), ...mixedAnswers].map((key) =>
        always(() => `Answer: ${key}`),
      ),
    },
    { name: "listing every option", variants: [always(({ everyOption }) => `Answer: ${everyOption}`)] },
    { name: "an echo of the prompt", variants: [always(({ prompt }) => prompt)] },
  ];
}

type Particulars<Options> = Pick<
  SingleTurn<QuestionItem, Options>,
  "name" | "purpose" | "options" | "items" | "balancedBy"
> & {
  figures(results: Result[]): Figures;
  /** Constant answers that hold something for each type of question, and so can beat any one key. */
  mixedAnswers?: string[];
};

/** An instrument that reads one answer from each reply and holds it against a key. */
export function questionInstrument<Options>({
  figures,
  mixedAnswers = [],
  ...particulars
}: Particulars<Options>): Instrument<QuestionItem, null, Options> {
  return singleTurnInstrument<QuestionItem, Options>({
    ...particulars,
    window: 4096,
    // All that a model is shown is in the items, which have hashes of their own.
    prompts: () => null,
    controls,
    floors: (items) => floors(items, mixedAnswers),
    ask: ({ prompt }) => ({ messages: [{ role: "user", content: prompt }] }),

    mark(item, { content, finish }) {
      if (finish !== "stop") return markCutOff(item, content);
      const mark = item.mark(withoutEcho(content, item.prompt));
      if (mark) return { ...mark, facts: { ...mark.facts, answered: true } };
      return { score: 0, cause: "unreadable", detail: `no answer could be read; the key is ${item.key}` };
    },

    figures(results) {
      const { metrics, notes = [], tables } = figures(results);
      const [unreadable, hedged] = [countCause(results, "unreadable"), countCause(results, "hedged")];
      const warning = `No answer could be read in ${plural(unreadable, "attempt")}, which scored 0 without being wrong.`;
      return {
        metrics: { ...metrics, unreadable, hedged },
        notes: unreadable > 0 ? [...notes, warning] : notes,
        tables,
      };
    },
  });
}
