import { basename } from "node:path";
import { UsageError } from "../../../base/errors.ts";
import { hashTree, overlay, type Tree, textFile } from "../../../base/tree.ts";
import { type Candidate, type Dropped, slug, taskFiles } from "../../candidate.ts";
import type { Generation } from "../../generate.ts";
import type { OutFolder } from "../../out-folder.ts";
import { type Exercise, readExercise } from "./exercises.ts";
import { type Environment, LANGUAGES, type Language } from "./languages.ts";

/** As long as Aider gives the tests. */
const GATE_SECONDS = 180;

const GATES = `// The tests alone judge, since a solution may call a helper that a test file defines.
export default { test: ({ test }) => test() };
`;

// The system prompt of agentic-fix speaks of a bug, so this comes first.
function promptOf({ solutions, instructions }: Exercise, { testCommand }: Language): string {
  const stubs = solutions.map(({ stub }) => `\`${stub}\``).join(" and ");
  return `This is not a bug report but an exercise. Implement the stub in ${stubs} so that it does what the \
instructions below ask, and all the tests pass. Keep the names that the tests use. Every test is switched on \
already: run them with \`${testCommand}\`. You cannot add dependencies.

${instructions}`;
}

function withTestsOn(files: Tree, { switchedOff }: Language): Tree {
  return new Map(
    [...files].map(([path, entry]) => {
      if (!switchedOff?.files.test(path)) return [path, entry];
      return [path, { ...entry, bytes: Buffer.from(entry.bytes.toString().replace(switchedOff.marker, "")) }];
    }),
  );
}

function taskOf(
  exercise: Exercise,
  language: Language,
  environment: Environment,
  out: OutFolder,
): Tree | Dropped {
  const reference: Tree = new Map(
    exercise.solutions.flatMap(({ stub, example }) => {
      const entry = exercise.files.get(example);
      return entry ? [[stub, entry] as const] : [];
    }),
  );
  if ([...reference.values()].some(({ bytes }) => language.testSuite?.test(bytes.toString())))
    return { dropped: "it asks for tests, not for code that tests can judge" };
  const { toolchain, env, starter = new Map(), hidden } = environment;
  const files = taskFiles({
    manifest: {
      toolchain:
        typeof toolchain === "string" ? toolchain : out.share(`exercism-${language.name}`, toolchain),
      tags: ["polyglot"],
      starter_builds: false,
      env,
      limits: { gate_seconds: GATE_SECONDS },
    },
    prompt: promptOf(exercise, language),
    starter: overlay(starter, withTestsOn(exercise.visible, language)),
    reference,
    hidden,
  });
  return new Map([...files, ["gates.ts", textFile(GATES)]]);
}

const refusal = (id: string, why: Dropped): Candidate => ({ id, make: async () => why });

/** A candidate for each exercise. Those that cannot become tasks come last, with the reason. */
export function polyglotTasks(folders: string[], out: OutFolder): Generation {
  const [exercises, candidates, refused]: [Exercise[], Candidate[], Candidate[]] = [[], [], []];
  const faults: string[] = [];
  for (const folder of folders) {
    try {
      exercises.push(readExercise(folder));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      faults.push(error.message);
      const id = `unreadable-${faults.length}-${slug(basename(folder))}`;
      refused.push(refusal(id, { dropped: "it cannot be read", detail: error.message }));
    }
  }
  for (const [extension, all] of Map.groupBy(exercises, (exercise) => exercise.extension)) {
    const language = LANGUAGES.get(extension);
    const idOf = ({ name }: Exercise) => slug(`${language?.name ?? extension} ${name}`, 80);
    if (!language) {
      refused.push(
        ...all.map((each) =>
          refusal(idOf(each), { dropped: `there is no toolchain for ${extension} files` }),
        ),
      );
      continue;
    }
    const environmentOf = language.environments(all);
    candidates.push(
      ...all.map((each) => ({
        id: idOf(each),
        make: async () => taskOf(each, language, environmentOf(each), out),
      })),
    );
  }
  return {
    candidates: [...candidates, ...refused],
    inputs: [faults, exercises.map(({ files }) => hashTree(files))],
  };
}
