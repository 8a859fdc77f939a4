import { loadInstrument } from "../../../instruments/registry.ts";
import { EXIT } from "../exit-codes.ts";
import { type AddCommand, createOptions, JSON_OPTION } from "../options.ts";

export const addShow: AddCommand = (cli, handle) =>
  cli.command(
    "show <run> [item]",
    "An item's transcript, patch and gate output",
    (show) =>
      show
        .options({ ...createOptions("out"), ...JSON_OPTION })
        .example("$0 show ledger-rounding", "From the latest run"),
    handle(async ({ argv, options, printResult }) => {
      const { readItemAttempts } = await import("../../report/show.ts");
      // With one argument, it is an item of the latest run.
      const run = argv.item === undefined ? undefined : String(argv.run);
      const id = String(argv.item ?? argv.run);
      const { records, render } = await readItemAttempts({ ...options, run, id, loadInstrument });
      printResult(records, render);
      return EXIT.finished;
    }),
  );
