import { type Random, seededRandom } from "../src/base/random.ts";
import { bestFirst, HEAT, isBehind } from "../src/stats/race.ts";

export type SweepSimulation = {
  trials: number;
  /** The share of trials in which the last of `skills` was dropped. */
  bestDropped: number;
  /** The requests made, as a share of every model on every item. */
  requests: number;
};

type Options = {
  /** Each model's true score, with the best last. */
  skills?: number[];
  items?: number;
  trials?: number;
  /** The share of items that are as hard for one model as for all. On the rest, each has its own luck. */
  sharedDifficulty?: number;
  seed?: string;
};

const TWELVE_MODELS = Array.from({ length: 12 }, (_, index) => 0.2 + (0.6 * index) / 11);

function sweepOnce({ skills, items, sharedDifficulty }: Required<Options>, random: Random) {
  const difficulties = Array.from({ length: items }, () =>
    random() < sharedDifficulty ? random() : undefined,
  );
  const models = skills.map((skill) => ({ skill, marks: [] as number[], isDropped: false }));
  const ask = ({ skill, marks }: (typeof models)[number]) =>
    marks.push(Number((difficulties[marks.length] ?? random()) < skill));

  for (const model of models) while (model.marks.length < Math.min(HEAT, items)) ask(model);
  for (const model of bestFirst(models, ({ marks }) => [marks])) {
    const rivals = models.filter((other) => other !== model && !other.isDropped).map(({ marks }) => marks);
    while (model.marks.length < items && !model.isDropped) {
      model.isDropped = isBehind(model.marks, rivals, { contenders: models.length, races: 1 });
      if (!model.isDropped) ask(model);
    }
  }
  return models;
}

/** Races made-up models by the rules of `bench sweep`. */
export function simulateSweep(given: Options = {}): SweepSimulation {
  const options = {
    skills: TWELVE_MODELS,
    items: 200,
    trials: 1000,
    sharedDifficulty: 0,
    seed: "sweep",
    ...given,
  };
  const { skills, items, trials, seed } = options;
  const random = seededRandom(seed);
  let [drops, requests] = [0, 0];
  for (let trial = 0; trial < trials; trial++) {
    const models = sweepOnce(options, random);
    if (models.at(-1)?.isDropped) drops++;
    for (const { marks } of models) requests += marks.length;
  }
  return { trials, bestDropped: drops / trials, requests: requests / (trials * skills.length * items) };
}
