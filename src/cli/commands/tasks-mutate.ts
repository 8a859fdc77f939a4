import { DEFAULT_MUTANTS, LANGUAGES } from "../../generate/mutate/defaults.ts";
import { readFlags } from "../flags.ts";
import { type AddCommand, createOptions, createValueOption } from "../options.ts";
import { GENERATE_FLAGS, generateTasks, PROJECT_FLAGS, readProjectFlags } from "./tasks-shared.ts";

export const addMutate: AddCommand = (cli, handle) =>
  cli.command(
    "mutate <folder>",
    "Put bugs in a project whose tests pass",
    (mutate) =>
      mutate
        .positional("folder", { type: "string", describe: "The project" })
        .options({
          ...GENERATE_FLAGS,
          ...createOptions("seed"),
          language: createValueOption(`For a folder that holds several: ${LANGUAGES.join(", ")}`),
          ...PROJECT_FLAGS,
        })
        .describe({
          limit: `Stop when this many tasks are kept [${DEFAULT_MUTANTS}]`,
          seed: "Chooses the bugs [42]",
        })
        .example("$0 tasks mutate . --out mine", ""),
    handle(async (session) => {
      const { createMutantGenerator } = await import("../../generate/mutate/generator.ts");
      const { argv } = session;
      const flags = { ...readProjectFlags(argv), ...readFlags(argv, "language") };
      return generateTasks(session, createMutantGenerator({ ...flags, directory: String(argv.folder) }));
    }),
  );
