import { CORRECTS, conclusionOf, offersFallback } from "./conclusion.ts";
import { answerStart } from "./label.ts";
import {
  inOrder,
  LETTERS,
  type Mention,
  nameMentions,
  optionMentions,
  phrases,
  textAfter,
} from "./mentions.ts";
import { plainText } from "./plain.ts";
import { lastOfTheLongest, NONE } from "./read.ts";
import { isSubject, statementsOf } from "./statements.ts";

/** `step` is absent where a reply does not say which step it means. Several workers are a hedge. */
export type Assignment = { step?: string; workers: string[] };
type Token = Mention<Assignment>;

const STEP_THEN_WORKER = /^[^\n;]{0,200}$|^,?\n(?:• )?worker: $/i;
const WORKER_THEN_STEP = /^(?:[ :=(→—-]|does|for|takes|handles|step){1,8}$/i;
const STEP_BESIDE_WORKER = /^[ :=(→|—-]{1,4}$/;
const ALTERNATIVE = /^(?: ?\/ ?|,? \(?or (?:maybe )?)$/i;
const AS_WELL = /^(?: \(\w+\))?(?:,|,? (?:and|plus|[+&])) $/i;
const ONE_STEP_PER_ANSWER = /(?<=^answer: [a-h]\b[^,\n]{1,80},?)\n{1,2}answer: (?=[a-h]\b[^,\n]{1,80},?$)/gim;

function workerTokens(text: string, names: readonly string[]): Token[] {
  const workers: Token[] = [];
  for (const { value, start, end } of inOrder(
    nameMentions(text, names),
    phrases(text, "none(?! of)", NONE),
  )) {
    const previous = workers.at(-1);
    if (previous && ALTERNATIVE.test(text.slice(previous.end, start))) {
      previous.value.workers.push(value);
      previous.end = end;
    } else workers.push({ value: { workers: [value] }, start, end });
  }
  return workers;
}

function stepTokens(text: string, steps: readonly string[], workers: Token[]): Token[] {
  // Just before a worker, "A" is no article, and a letter that the job lacks is a step that the reply made up.
  const workerStarts = new Set(workers.map(({ start }) => start));
  const beforeWorker = LETTERS.flatMap((letter) => phrases(text, letter, letter)).filter(({ end }) =>
    workerStarts.has(end + (text[end] === ":" ? 2 : 1)),
  );
  return inOrder(optionMentions(text, steps), beforeWorker).map((mention) => ({
    ...mention,
    value: { step: mention.value, workers: [] },
  }));
}

/** Joins each step with the worker after it, and with any that are then added to that one. */
function stepsThenWorkers(text: string, tokens: Token[], allowedGap: RegExp): Token[] {
  const pairs: Token[] = [];
  for (const [index, { value, start, end }] of tokens.entries()) {
    const [previous, pair] = [tokens[index - 1], pairs.at(-1)];
    if (!previous || value.step) continue;
    const gap = text.slice(previous.end, start);
    const { step } = previous.value;
    if (step && allowedGap.test(gap))
      pairs.push({ value: { step, workers: [...value.workers] }, start: previous.start, end });
    else if (pair?.end === previous.end && !isSubject(textAfter(text, end))) {
      if (!AS_WELL.test(gap) && (gap.includes("\n") || !offersFallback(gap))) continue;
      for (const worker of value.workers) pair.value.workers.push(worker);
      pair.end = end;
    }
  }
  return pairs;
}

function workersThenSteps(text: string, tokens: Token[]): Token[] {
  return tokens.flatMap(({ value: { workers }, start, end }, index) => {
    const next = tokens[index + 1];
    if (!next?.value.step || workers.length === 0 || !WORKER_THEN_STEP.test(text.slice(end, next.start)))
      return [];
    return { value: { step: next.value.step, workers }, start, end: next.end };
  });
}

function concludedList(text: string, mentions: Token[]) {
  const lists = statementsOf(text, mentions).filter(({ values }) => values.length > 1);
  return conclusionOf(text, lists, lastOfTheLongest);
}

/** Workers in a row take their steps only from as many letters beside them: "B, A: heron, wren". */
function workersInARow(text: string, workers: Token[], letters: Token[]) {
  const row = concludedList(text, workers);
  if (!row) return undefined;
  const order = statementsOf(text, letters).findLast(
    ({ values, start, end, isList }) =>
      !isList && values.length === row.values.length && Math.max(row.start - end, start - row.end) < 30,
  );
  return { values: row.values.map((each, index) => ({ ...each, step: order?.values[index]?.step })) };
}

/** The paragraph that holds the answer, from its last correction on. */
function answerSpan(text: string): [number, number] {
  const start = answerStart(text) ?? text.lastIndexOf("\n\n") + 1;
  const [paragraph = ""] = text.slice(start).split("\n\n", 1);
  const end = start + paragraph.length;
  return [end - (paragraph.split(CORRECTS).at(-1)?.length ?? 0), end];
}

/**
 * `plan` is a list such as "C: heron, A: wren", in the order given. `placed` is all the work that the answer
 * hands out, also where no plan, or only a part of one, can be read from it.
 */
export function readAssignments(
  reply: string,
  steps: readonly string[],
  names: readonly string[],
): { plan: Assignment[] | undefined; placed: Assignment[] } {
  const text = plainText(reply)
    .replace(/\bstep: ([a-h]),\s{1,2}worker:/gi, "$1:")
    .replace(ONE_STEP_PER_ANSWER, ", ");
  const workers = workerTokens(text, names);
  const letters = stepTokens(text, steps, workers);
  const tokens = inOrder(letters, workers);

  const readings = [
    workersInARow(text, workers, letters),
    concludedList(text, workersThenSteps(text, tokens)),
    concludedList(text, stepsThenWorkers(text, tokens, STEP_THEN_WORKER)),
  ].map((reading) => reading?.values ?? []);
  const [row = [], workerFirst = [], stepFirst = []] = readings;
  const plan = longest(readings.filter((reading) => reading.length > 0 && reading.every(({ step }) => step)));
  if (plan && (plan === row || plan === workerFirst)) return { plan, placed: plan };

  const [from, to] = answerSpan(text);
  const putForward = (mentions: Token[]) =>
    statementsOf(text, mentions)
      .filter(({ start, end }) => start >= from && start < to && !isSubject(textAfter(text, end)))
      .flatMap(({ values }) => values);
  const pairs = putForward(stepsThenWorkers(text, tokens, STEP_BESIDE_WORKER));
  if (plan || pairs.length > 0) return { plan, placed: [...stepFirst, ...pairs] };
  return { plan, placed: longest([row, putForward(workers)]) ?? [] };
}

function longest(lists: Assignment[][]): Assignment[] | undefined {
  return lists.toSorted((a, b) => a.length - b.length).at(-1);
}
