import { resolve } from "node:path";
import { printable, shellQuote } from "../../base/text.ts";
import type { Arguments } from "../flags.ts";
import { type AddCommand, JSON_OPTION } from "../options.ts";
import { PROGRAM_NAME, print, printJson } from "../output.ts";

/** Reads no configuration, so it runs without a session. */
async function createTask(argv: Arguments): Promise<void> {
  const { displayPath } = await import("../../base/paths.ts");
  const { writeNewTask } = await import("../../generate/new-task.ts");
  const directory = resolve(String(argv.folder));
  const files = writeNewTask(directory);
  const lines = [
    `Wrote a task in ${displayPath(directory)}:`,
    ...files.map((path) => `  ${path}`),
    `Make it your own, and check it with: ${PROGRAM_NAME} agentic-fix validate --from ${shellQuote(displayPath(directory))}`,
  ];
  if (argv.json) printJson({ folder: directory, files });
  else print(printable(lines.join("\n")));
}

export const addNew: AddCommand = (cli) =>
  cli.command(
    "new <folder>",
    "Write a small task to start from",
    (command) =>
      command
        .positional("folder", {
          type: "string",
          describe: "A new or empty folder. Its name is the task's id",
        })
        .options(JSON_OPTION)
        .example("$0 tasks new mine/paging", ""),
    createTask,
  );
