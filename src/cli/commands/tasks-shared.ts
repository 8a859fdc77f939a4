import type { Generator } from "../../generate/run-generator.ts";
import { EXIT } from "../exit-codes.ts";
import { type Arguments, readFlags } from "../flags.ts";
import { createOptions, createValueOption, JSON_OPTION } from "../options.ts";
import { log, PROGRAM_NAME } from "../output.ts";
import type { Session } from "../session.ts";

/** The flags of every command that generates tasks. */
export const GENERATE_FLAGS = {
  out: { ...createValueOption("The folder for the tasks"), demandOption: true },
  limit: createValueOption("Stop when this many tasks are kept"),
  ...createOptions("sandbox", "registry"),
  ...JSON_OPTION,
};

/** The flags that `readProjectFlags` reads. */
export const PROJECT_FLAGS = {
  image: createValueOption("A Docker image with the project's language, such as golang:1.26"),
  setup: createValueOption("The command that fetches the dependencies. It sees the manifests and lock files"),
  test: createValueOption("The command that runs the tests. It must end with the test runner"),
};

export const readProjectFlags = (argv: Arguments) => readFlags(argv, "image", "setup", "test");

/** Runs `generator`, prints its summary and returns the exit code. */
export async function generateTasks(
  { options, printResult }: Session,
  generator: Generator,
): Promise<number> {
  const { renderGeneration, runGenerator } = await import("../../generate/run-generator.ts");
  const { summary, status } = await runGenerator(generator, options);
  printResult(summary, () => renderGeneration(summary, PROGRAM_NAME));
  if (status !== "complete") return EXIT.incomplete;
  if (summary.kept.length > 0) return EXIT.finished;
  log(generator.emptyAdvice);
  return EXIT.foundFault;
}
