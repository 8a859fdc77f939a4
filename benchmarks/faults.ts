// Whether a run survives faults of every kind: npm run benchmark:faults -- [episodes] [seed]
import { groupBy } from "../src/base/group-by.ts";
import { print } from "../src/cli/output.ts";
import { table } from "../src/report/format.ts";
import { provideDockerEngine } from "../test/rig/docker-engine.ts";
import { faultRun, TASKS } from "./faults/run.ts";

const [episodes = 1000, seed = 1] = process.argv.slice(2).map(Number);
if (!(episodes >= 8 && episodes <= 1000 * TASKS && episodes % TASKS === 0 && Number.isInteger(seed))) {
  print(
    `Give a number of episodes from 8 to ${1000 * TASKS}, a multiple of ${TASKS}, and then a whole seed.`,
  );
  process.exit(2);
}

const tally = (heading: string, names: string[]) =>
  table(
    [heading, "times"],
    groupBy(names.toSorted(), (name) => name).map(([name, { length }]) => [name, String(length)]),
  );

const stopEngine = await provideDockerEngine();
try {
  const { problems, struck, launches, grades } = await faultRun({ episodes, seed, log: print });
  const verdicts = grades.map(({ cause }) => cause ?? "pass");
  print(`\n${tally("fault", struck)}\n\n${tally("grade", verdicts)}\n`);
  print(`${grades.length} of ${episodes} episodes graded, in ${launches} launches, with seed ${seed}.`);
  print(
    problems.join("\n") || "The grades are those of the clean run. Nothing is lost, doubled or left behind.",
  );
  process.exitCode = problems.length > 0 ? 1 : 0;
} finally {
  await stopEngine();
}
