import { sum } from "../stats/estimate.ts";

/** A periodic suffix of a text. */
export type Loop = {
  /** The index of its first character. */
  start: number;
  /** The text of one repetition. */
  round: string;
};

/** Words, numbers and marks, each with the space before it. Long ones count as several, as tokens do. */
const UNIT = /\s{0,4}(?:(\d{1,12})|[\p{L}\p{M}]{1,16}|[^\s\d\p{L}\p{M}])|\n|\s{1,4}/gu;
const WINDOW_CHARACTERS = 32_000;

/** The minimum length of a loop, by kind. Valid data, such as a zero matrix, can repeat for much longer than words. */
const MIN_LOOP_TOKENS = { words: 1200, counted: 1500, data: 6000 };
const MIN_REPETITIONS = 3;

type Unit = { text: string; index: number; number?: number };

/** An approximate count, for when the server reports none. */
export function estimateTokens(text: string): number {
  return Math.round(sum(splitUnits(text).map(estimateUnitTokens)));
}

const estimateUnitTokens = ({ text, number }: Unit) =>
  number === undefined ? Math.max(1, text.length / 4) : text.trim().length;

function splitUnits(text: string): Unit[] {
  return Array.from(text.matchAll(UNIT), (match) => ({
    text: match[0],
    index: match.index,
    number: match[1] === undefined ? undefined : Number(match[1]),
  }));
}

/** For each period, how far from the start `keys` keeps repeating with it: the Z algorithm, in linear time. */
function computeSpansByPeriod(keys: string[]): number[] {
  const matched = new Array<number>(keys.length).fill(0);
  for (let period = 1, left = 0, right = 0; period < keys.length; period++) {
    let length = period < right ? Math.min(right - period, matched[period - left] ?? 0) : 0;
    while (period + length < keys.length && keys[length] === keys[period + length]) length++;
    matched[period] = length;
    if (period + length > right) [left, right] = [period, period + length];
  }
  return matched.map((length, period) => length + period);
}

/** The suffix with the shortest period that reaches MIN_REPETITIONS and MIN_LOOP_TOKENS.words. */
function findPeriodicSuffix(reversedUnits: Unit[], getKey: (unit: Unit) => string) {
  let total = 0;
  const cumulativeTokens = reversedUnits.map((unit) => {
    total += estimateUnitTokens(unit);
    return total;
  });
  const spans = computeSpansByPeriod(reversedUnits.map(getKey));
  const period = spans.findIndex(
    (span, candidate) =>
      candidate > 0 &&
      span >= MIN_REPETITIONS * candidate &&
      (cumulativeTokens[span - 1] ?? 0) >= MIN_LOOP_TOKENS.words,
  );
  if (period < 0) return undefined;
  const units = reversedUnits.slice(0, spans[period]).reverse();
  const round = units
    .slice(0, period)
    .map(({ text }) => text)
    .join("");
  return { units, period, round, tokens: cumulativeTokens[units.length - 1] ?? 0 };
}

/** Whether `round` has only punctuation and literals, as in a grid, a zero matrix or empty table rows. */
function isData(round: string): boolean {
  // A repetition may start inside a tag or an escape sequence, so rotate it first.
  const index = Math.max(0, round.search(/[<\\]/));
  const bare = (round.slice(index) + round.slice(0, index)).replace(
    /<[^<>]*>|\\[nt]|\b(true|false|null|nil|none|nan)\b/gi,
    "",
  );
  const isArranged = new Set(round.replace(/\s/g, "")).size > 1 || /\d\s*\n/.test(round);
  return isArranged && !/[\p{L}=]/u.test(bare);
}

/**
 * The number of values per repetition that increase by a constant step. 0 if any other value changes
 * aperiodically.
 */
function countCounters(units: Unit[], period: number): number {
  const columns = units.slice(0, period).flatMap(({ number }, first) => {
    if (number === undefined) return [];
    const rounds = Math.ceil((units.length - first) / period);
    return [Array.from({ length: rounds }, (_, round) => units[first + round * period]?.number ?? 0)];
  });
  const isPeriodic = (values: number[], cycleLength: number) =>
    values.every((value, index) => index < cycleLength || value === values[index - cycleLength]);
  const changing = columns.filter(
    (values) =>
      ![1, 2, 3, 4, 5, 6].some(
        (cycleLength) => values.length > 2 * cycleLength && isPeriodic(values, cycleLength),
      ),
  );
  const steps = new Set(
    changing.flatMap((values) => values.slice(1).map((value, index) => value - (values[index] ?? 0))),
  );
  return steps.size === 1 && Math.min(...steps) > 0 ? changing.length : 0;
}

const CODE = /[|{}[\]_\t]|<\/?[a-z]|==|\w\(|,\p{L}|;\s*\n/u;
const DELIBERATION =
  /\b(let me|let's|wait|hmm+|again|once more|maybe|but|so I|I (need|will|should|must|am|have))\b/i;

/**
 * Tables, test cases and boilerplate also differ only in their numbers. So a loop requires a DELIBERATION phrase,
 * or a plain sentence with one counter outside any code fence.
 */
function isCountedLoop(round: string, counters: number, text: string): boolean {
  const words = round.match(/\p{L}{2,}|\p{Script=Han}/gu)?.length ?? 0;
  if (counters === 0 || words < 2 || CODE.test(round)) return false;
  if (DELIBERATION.test(round + round)) return true;
  const isFenced = (text.match(/^ {0,3}(```|~~~)/gm)?.length ?? 0) % 2 === 1;
  return counters === 1 && words >= 3 && /[.!?…]\s|[。！？]/.test(round + round) && !isFenced;
}

/** The loop at the end of `text`, if any. With `isCode`, only exact repetition counts. */
export function findLoop(text: string, { isCode = false } = {}): Loop | undefined {
  const offset = Math.max(0, text.length - WINDOW_CHARACTERS);
  // The last unit may be incomplete.
  const reversedUnits = splitUnits(text.slice(offset)).slice(0, -1).reverse();
  const toLoop = ({ units, round }: { units: Unit[]; round: string }) => ({
    start: offset + (units[0]?.index ?? 0),
    round: round.trim(),
  });

  const exact = findPeriodicSuffix(reversedUnits, (unit) => unit.text);
  if (exact) return isData(exact.round) && exact.tokens < MIN_LOOP_TOKENS.data ? undefined : toLoop(exact);
  const counted = isCode
    ? undefined
    : findPeriodicSuffix(reversedUnits, (unit) => (unit.number === undefined ? unit.text : "0"));
  if (!counted || counted.tokens < MIN_LOOP_TOKENS.counted) return undefined;
  return isCountedLoop(counted.round, countCounters(counted.units, counted.period), text)
    ? toLoop(counted)
    : undefined;
}

/**
 * Checks start at the minimum loop length, and their interval grows with the text to keep the total cost near
 * linear.
 */
const getNextCheckLength = (length: number) =>
  Math.max(MIN_LOOP_TOKENS.words, length + Math.max(200, Math.ceil(length / 100)));

/** Returns a function that takes a growing text and periodically checks it for a loop. */
export function createLoopDetector(options?: { isCode?: boolean }): (text: string) => Loop | undefined {
  let checkLength = getNextCheckLength(0);
  return (text) => {
    if (text.length < checkLength) return undefined;
    checkLength = getNextCheckLength(text.length);
    return findLoop(text, options);
  };
}

/** The first loop anywhere in a finished text, as it would have been found while streaming. */
export function scanForLoop(text: string, options?: { isCode?: boolean }): Loop | undefined {
  for (let length = getNextCheckLength(0); length < text.length; length = getNextCheckLength(length)) {
    const loop = findLoop(text.slice(0, length), options);
    if (loop) return loop;
  }
  return findLoop(text, options);
}
