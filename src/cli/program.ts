import yargs, { type Argv } from "yargs";
import { UsageError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { addClean } from "./commands/clean.ts";
import { addCompare } from "./commands/compare.ts";
import { addDoctor } from "./commands/doctor.ts";
import { loadInstrumentCommands } from "./commands/instrument.ts";
import { addList } from "./commands/list.ts";
import { addRegrade } from "./commands/regrade.ts";
import { addReport } from "./commands/report.ts";
import { addSetup } from "./commands/setup.ts";
import { addShow } from "./commands/show.ts";
import { addSweep } from "./commands/sweep.ts";
import { addFromGit } from "./commands/tasks-from-git.ts";
import { addImport } from "./commands/tasks-import.ts";
import { addMutate } from "./commands/tasks-mutate.ts";
import { addNew } from "./commands/tasks-new.ts";
import { type AddCommand, createValueOption, type Handle } from "./options.ts";

const addTasks: AddCommand = (cli, handle) =>
  cli.command("tasks", "Make tasks of your own: from-git, mutate, import or new", (tasks) => {
    for (const add of [addFromGit, addMutate, addImport, addNew]) add(tasks, handle);
    return tasks
      .example("$0 tasks from-git . --out mine", "")
      .demandCommand(1, "Say how to make them: from-git, mutate, import or new.");
  });

const addCompletion: AddCommand = (cli) =>
  cli.command(
    "completion",
    "Print the script that completes commands and flags in your shell",
    (completion) => completion.example("$0 completion >> ~/.bashrc", ""),
    () => void cli.showCompletionScript(),
  );

/** yargs suggests no flag, and no command once there is a default one. Its typings leave these methods out. */
type Introspection = {
  getOptions(): { key: object };
  getInternalMethods(): { getCommandInstance(): { getCommands(): string[] } };
};

function listNames(cli: Argv): string[] {
  const parser = cli as unknown as Introspection;
  // Every message ends with --help, and it is no answer to --html.
  const flags = Object.keys(parser.getOptions().key)
    .filter((name) => name !== "help")
    .map((name) => `--${name}`);
  return [...parser.getInternalMethods().getCommandInstance().getCommands(), ...flags];
}

function createUsageError(message: string, args: string[], names: string[]): UsageError {
  const unknown = /^Unknown arguments?: ([^,]+)/.exec(message)?.[1];
  if (unknown === args[0] && (unknown === "run" || unknown === "validate"))
    return new UsageError(`Name an instrument first, as in: bench agentic-fix ${unknown}. See --help.`);
  const typed = args.some((word) => word.split("=")[0] === `--${unknown}`) ? `--${unknown}` : unknown;
  return new UsageError(`${message.replace(/\.$/, "")}.${typed ? didYouMean(typed, names) : ""} See --help.`);
}

/** Parses the arguments and runs the command. */
export async function runCli(args: string[]): Promise<number> {
  let code = 0;
  const handle: Handle = (command) => async (argv) => {
    code = await (await import("./session.ts")).runCommand(argv, command);
  };

  const cli = yargs(args).scriptName("bench").parserConfiguration({
    "boolean-negation": false,
    "camel-case-expansion": false,
    "dot-notation": false,
    "parse-numbers": false,
    "parse-positional-numbers": false,
  });
  cli.option(
    "env-file",
    createValueOption("Read variables from this file [.env, if all its names are bench's]"),
  );
  const commands = [
    addSweep,
    addCompare,
    addReport,
    addShow,
    addRegrade,
    addTasks,
    addList,
    addDoctor,
    addSetup,
    addClean,
  ];
  for (const add of [await loadInstrumentCommands(args), ...commands, addCompletion]) add(cli, handle);
  const topLevel = listNames(cli);
  await cli
    .strict()
    .detectLocale(false)
    .wrap(Math.min(120, process.stdout.columns || 120))
    .exitProcess(false)
    .fail((message, error) => {
      if (error && error.name !== "YError") throw error;
      throw createUsageError(message, args, [
        ...listNames(cli),
        ...(topLevel.includes(args[0] ?? "") ? [] : topLevel),
      ]);
    })
    .parseAsync();
  return code;
}
