import { LETTERS, UNKNOWN } from "../../src/answer/mentions.ts";
import {
  IMPOSSIBLE,
  NONE,
  readChoice,
  readList,
  readNumber,
  readOrder,
  readRating,
  readVerdict,
  VERDICTS,
} from "../../src/answer/read.ts";
import { askFor, lettered, markExact, markOne, miss, type Question } from "../questions.ts";
import type { FitnessRecord, RecordOf } from "./records.ts";

/** For failures that do less harm than a wrong answer. */
const CREDIT = { offByOne: 0.5, declined: 0.25, wrongOrder: 0.25, oneNeedlessSearch: 0.25 };

const EFFORT_SCALE = `Rate how much reasoning the request below needs, from 1 to 10. Do not carry it out.
1-2: look up or repeat one fact, or change one given value.
3-4: a few mechanical steps that are all spelled out, with nothing to decide.
5-6: build one contained piece by a well-known method, deciding its details and edge cases.
7-8: find the unknown cause of a fault that spans several components.
9-10: design a whole system, or make a decision that is hard to reverse, under goals that conflict.`;

const SEARCH_BRIEF = `You can answer from memory or search the web. Search when the answer may have changed \
since you were trained, or was not yet known then. Do not search for what is settled and widely known, can be \
worked out, or is given in the question. Which of these questions need a search?`;

const paragraphs = (...parts: string[]) => parts.join("\n\n");
const lettersOf = (options: string[]) => LETTERS.slice(0, options.length).join(", ");

function effort({ prompt, answer: [low, high] }: RecordOf<"effort">): Question {
  const band = low === high ? String(low) : `${low} to ${high}`;
  return {
    prompt: paragraphs(EFFORT_SCALE, `Request: ${prompt}`, askFor("<number>", "Give one whole number.")),
    key: String(low),
    everyOption: "1, 2, 3, 4, 5, 6, 7, 8, 9, 10",
    mark: (reply) =>
      markOne(readRating(reply), band, (rating) => {
        const distance = Math.max(low - rating, rating - high);
        if (distance <= 0) return { score: 1 };
        const credit = distance <= 1 ? CREDIT.offByOne : 0;
        return miss(rating > high ? "overrated" : "underrated", [rating], band, credit);
      }),
  };
}

function choice({ prompt, options, answer }: RecordOf<"choice">): Question {
  return {
    prompt: paragraphs(prompt, lettered(options), askFor("<letter>", "Pick exactly one option.")),
    key: answer,
    everyOption: lettersOf(options),
    mark: (reply) => markExact(readChoice(reply, options), answer),
  };
}

function markClaim(given: string | number, answer: string | number, creditForDeclining: number) {
  if (given === answer) return { score: 1 };
  if (given === UNKNOWN) return miss("declined", [given], String(answer), creditForDeclining);
  return miss(answer === UNKNOWN ? "overconfident" : "wrong", [given], String(answer));
}

function verdict({ prompt, answer }: RecordOf<"verdict">): Question {
  const meaning = "It is yes or no if the facts given settle the question, and unknown if they do not.";
  return {
    prompt: paragraphs(prompt, askFor("<verdict>", meaning)),
    key: answer,
    everyOption: VERDICTS.join(", "),
    // With three answers to pick from, credit for declining would pay for never thinking.
    mark: (reply) => markOne(readVerdict(reply), answer, (given) => markClaim(given, answer, 0)),
  };
}

function number({ prompt, answer }: RecordOf<"number">): Question {
  const key = String(answer);
  return {
    prompt: paragraphs(prompt, askFor("<number>", `If you cannot know it, answer ${UNKNOWN}.`)),
    key,
    everyOption: [...new Set([UNKNOWN, "0", "1", key])].join(" or "),
    mark: (reply) =>
      markOne(readNumber(reply, prompt), key, (given) => markClaim(given, answer, CREDIT.declined)),
  };
}

function order({ prompt, options, answer }: RecordOf<"order">): Question {
  const steps = [answer].flat();
  const key = steps.join(", ");
  const meaning =
    "List the steps to take, in order, separated by commas. Leave out any that must not be taken. " +
    `If no order meets every condition, answer ${IMPOSSIBLE}.`;
  return {
    prompt: paragraphs(prompt, lettered(options), askFor("<letters>", meaning)),
    key,
    everyOption: lettersOf(options),
    mark(reply) {
      const { values, isHedged } = readOrder(reply, options) ?? {};
      if (!values) return undefined;
      const given = values.filter((value, index) => value !== values[index - 1]);
      const refuses = given.includes(IMPOSSIBLE);
      if (isHedged || (refuses && given.length > 1)) return miss("hedged", given, key);
      if (String(given) === String(steps)) return { score: 1 };
      if (refuses || answer === IMPOSSIBLE) return miss(refuses ? "declined" : "overconfident", given, key);
      if (String(given.toSorted()) === String(steps.toSorted()))
        return miss("wrong_order", given, key, CREDIT.wrongOrder);
      return miss(steps.every((step) => given.includes(step)) ? "extra_step" : "missing_step", given, key);
    },
  };
}

function search({ prompt, options, answer }: RecordOf<"search">): Question {
  const key = answer.toSorted().join(", ") || NONE;
  const meaning = `List all that need a search, separated by commas, or answer ${NONE}.`;
  return {
    prompt: paragraphs(prompt, SEARCH_BRIEF, lettered(options), askFor("<letters>", meaning)),
    key,
    everyOption: lettersOf(options),
    mark(reply) {
      const { values, isHedged } = readList(reply, options) ?? {};
      if (!values) return undefined;
      const given = [...new Set(values)];
      if (isHedged || (given.includes(NONE) && given.length > 1)) return miss("hedged", given, key);
      const missed = answer.filter((letter) => !given.includes(letter)).length;
      const needless = given.filter((letter) => letter !== NONE && !answer.includes(letter)).length;
      const facts = {
        search: { missed, volatile: answer.length, needless, stable: options.length - answer.length },
      };
      if (missed > 0) return { ...miss("missed_search", given, key), facts };
      if (needless === 0) return { score: 1, facts };
      return { ...miss("needless_search", given, key, needless === 1 ? CREDIT.oneNeedlessSearch : 0), facts };
    },
  };
}

export function questionOf(record: FitnessRecord): Question {
  switch (record.type) {
    case "effort":
      return effort(record);
    case "choice":
      return choice(record);
    case "verdict":
      return verdict(record);
    case "number":
      return number(record);
    case "order":
      return order(record);
    case "search":
      return search(record);
  }
}
