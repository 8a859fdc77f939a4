import { loadInstrument } from "../../../instruments/registry.ts";
import { EXIT } from "../exit-codes.ts";
import { readFlags, readList } from "../flags.ts";
import { type AddCommand, createOptions, createValueOption, JSON_OPTION } from "../options.ts";
import type { Session } from "../session.ts";

export async function printReport({ argv, options, printResult }: Session, instrumentName?: string) {
  const { createReport } = await import("../../report/report.ts");
  const { findSweepRuns } = await import("../../sweep/record.ts");
  const names = readList(argv, "run");
  const expandSweep = (name: string) => (name && !instrumentName && findSweepRuns(options.out, name)) || name;
  const report = await createReport({
    ...options,
    runs: names.length > 0 ? names.flatMap(expandSweep) : undefined,
    instrumentName,
    paths: readFlags(argv, "html", "markdown", "csv"),
    includeTranscripts: argv["include-transcripts"] === true,
    loadInstrument,
  });
  printResult(report.summary, report.render);
  await report.writeFiles();
  return EXIT.finished;
}

export const addReport: AddCommand = (cli, handle) =>
  cli.command(
    "report [run..]",
    "Print these runs, or the ledger of all; write a page to share",
    (report) =>
      report
        .options({
          html: createValueOption("Write one offline page to this file"),
          "include-transcripts": {
            type: "boolean",
            describe: "Put the source, prompts, patches and transcripts of your own tasks in the page",
          },
          markdown: createValueOption("Write the verdict and the scores to this file"),
          csv: createValueOption("Write a row for each run, item and repeat to this file"),
          ...createOptions("out"),
          ...JSON_OPTION,
        })
        .example("$0 report --html report.html", "Everything in results/")
        .example("$0 report <run> <run> --markdown pair.md", "The second run against the first"),
    handle((session) => printReport(session)),
  );
