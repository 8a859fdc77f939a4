// How the statistics behave on made-up models whose true scores are known. Seeded, so the figures repeat.

import { print } from "../src/cli/output.ts";
import { decimal, table } from "../src/report/format.ts";
import { DESIGNS, differenceCoverage, falseAlarms, power, scoreCoverage } from "./simulate-comparisons.ts";
import { simulateSweep } from "./simulate-sweep.ts";

const TRIALS = 5000;
const GAINS = [0.05, 0.1, 0.2, 0.3];
const share = (value: number) => `${decimal(100 * value)}%`;

const calibration = DESIGNS.map((design) => [
  ...Object.values(design).map(String),
  ...[scoreCoverage, differenceCoverage, falseAlarms].map((simulate) => share(simulate(design, TRIALS))),
]);
print(
  table(
    ["items", "repeats", "codebases", "score covered", "difference covered", "equals called different"],
    calibration,
  ),
);

const found = [30, 120, 500].map((items) => [
  String(items),
  ...GAINS.map((gain) => share(power(gain, { items, repeats: 1, codebases: 1 }, TRIALS))),
]);
print(`\n${table(["items", ...GAINS.map((gain) => `finds ${100 * gain} points`)], found)}`);

const sweeps = [0, 0.6].map((sharedDifficulty) => {
  const { trials, bestDropped, requests } = simulateSweep({ sharedDifficulty });
  return [share(sharedDifficulty), String(trials), share(bestDropped), share(requests)];
});
print(
  `\n${table(["items as hard for all", "sweeps", "best dropped", "of the full grid's requests"], sweeps)}`,
);
