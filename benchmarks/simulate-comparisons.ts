import { type Random, seededRandom } from "../src/base/random.ts";
import { differenceOf, type Pair, SIGNIFICANT } from "../src/decide/difference.ts";
import { estimate, mean } from "../src/stats/estimate.ts";

export type Design = { items: number; repeats: number; codebases: number };

/** How often an item is equally hard for both models, and how often a repeat goes as the model's first try did. */
const [SHARED, REPEATED] = [0.6, 0.7];

/** Two models of these true scores, on items spread evenly over codebases that run from hard to easy. */
function drawPairs(scores: [number, number], { items, repeats, codebases }: Design, random: Random): Pair[] {
  return Array.from({ length: items }, (_, index) => {
    const ease = (2 * (index % codebases) + 1) / codebases - 1;
    const hardness = random();
    const isShared = random() < SHARED;
    const [incumbent = 0, challenger = 0] = scores.map((score) => {
      const chance = score + ease * Math.min(score, 1 - score);
      const own = isShared ? hardness : random();
      const tries = Array.from({ length: repeats }, () =>
        repeats === 1 || random() < REPEATED ? own : random(),
      );
      return mean(tries.map((each) => Number(each < chance)));
    });
    return { id: String(index), groups: {}, incumbent, challenger };
  });
}

function shareOf(trials: number, seed: unknown[], holds: (random: Random) => boolean): number {
  const random = seededRandom(JSON.stringify(seed));
  return mean(Array.from({ length: trials }, () => Number(holds(random))));
}

const covers = ([low, high]: [number, number], truth: number) => low <= truth && truth <= high;

/** How often a score's interval holds the truth, over true scores from 0 to 1. */
export function scoreCoverage(design: Design, trials: number): number {
  return shareOf(trials, ["score", design], (random) => {
    const truth = random();
    const scores = drawPairs([truth, truth], design, random).map(({ incumbent }) => incumbent);
    return covers(estimate(scores).interval, truth);
  });
}

/** The same of a difference's interval, over both true scores. */
export function differenceCoverage(design: Design, trials: number): number {
  return shareOf(trials, ["difference", design], (random) => {
    const truths: [number, number] = [random(), random()];
    return covers(differenceOf(drawPairs(truths, design, random)).interval, truths[1] - truths[0]);
  });
}

/** How often two models of one true score, from 0.2 to 0.8, are called different. */
export function falseAlarms(design: Design, trials: number): number {
  return shareOf(trials, ["equal", design], (random) => {
    const truth = 0.2 + 0.6 * random();
    return differenceOf(drawPairs([truth, truth], design, random)).p < SIGNIFICANT;
  });
}

/** How often a true gain around a score of 0.5 is called better. */
export function power(gain: number, design: Design, trials: number): number {
  return shareOf(trials, [gain, design], (random) => {
    const { p, delta } = differenceOf(drawPairs([0.5 - gain / 2, 0.5 + gain / 2], design, random));
    return p < SIGNIFICANT && delta > 0;
  });
}

/** Their item counts divide evenly among the codebases. */
export const DESIGNS: Design[] = [12, 36, 120].flatMap((items) =>
  [1, 3].flatMap((repeats) => [1, 4, 12].map((codebases) => ({ items, repeats, codebases }))),
);
