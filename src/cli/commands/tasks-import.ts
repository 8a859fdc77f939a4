import { EXIT } from "../exit-codes.ts";
import { type AddCommand, createValueOption, JSON_OPTION } from "../options.ts";
import { PROGRAM_NAME } from "../output.ts";
import type { Command } from "../session.ts";
import { GENERATE_FLAGS, generateTasks } from "./tasks-shared.ts";

const importPolyglot: Command = async (session) => {
  const { createPolyglotGenerator } = await import("../../generate/import/polyglot/generator.ts");
  return generateTasks(session, createPolyglotGenerator(String(session.argv.path)));
};

const importCorpus: Command = async ({ argv, options, printResult }) => {
  const { importBfcl } = await import("../../generate/import/bfcl/index.ts");
  const { renderCorpus } = await import("../../generate/import/bfcl/render.ts");
  const corpus = importBfcl(String(argv.path), options.out);
  printResult(corpus, () => renderCorpus(corpus, PROGRAM_NAME));
  return Object.keys(corpus.kept).length > 0 ? EXIT.finished : EXIT.foundFault;
};

export const addImport: AddCommand = (cli, handle) =>
  cli.command("import", "Import a public benchmark: polyglot or bfcl", (formats) =>
    formats
      .command(
        "polyglot <path>",
        "Aider's Go, Rust, JavaScript and Python exercises, as tasks for agentic-fix",
        (polyglot) =>
          polyglot
            .positional("path", {
              type: "string",
              describe: "A checkout of Aider-AI/polyglot-benchmark, or a folder in one",
            })
            .options(GENERATE_FLAGS)
            .example(
              "$0 tasks import polyglot polyglot-benchmark/go --out polyglot",
              "Only the Go exercises",
            ),
        handle(importPolyglot),
      )
      .command(
        "bfcl <path>",
        "BFCL's single-turn categories, as a corpus for intent-router",
        (bfcl) =>
          bfcl
            .positional("path", {
              type: "string",
              describe: "A checkout of ShishirPatil/gorilla, a folder in one, or one file of questions",
            })
            .options({
              out: { ...createValueOption("The folder for the corpus"), demandOption: true },
              ...JSON_OPTION,
            })
            .example(
              "$0 tasks import bfcl gorilla --out bfcl",
              "Then: $0 intent-router run --from bfcl --context 16384",
            ),
        handle(importCorpus),
      )
      .example("$0 tasks import bfcl gorilla --out bfcl", "See docs/import.md")
      .demandCommand(1, "Name the format: polyglot or bfcl."),
  );
