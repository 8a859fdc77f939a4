import { loadInstrument } from "../../../instruments/registry.ts";
import { EXIT } from "../exit-codes.ts";
import { readFlags } from "../flags.ts";
import { type AddCommand, createOptions, createValueOption, JSON_OPTION } from "../options.ts";
import type { Command } from "../session.ts";

const compareRuns: Command = async ({ argv, options, printResult }) => {
  const { compare } = await import("../../decide/compare-stored.ts");
  const { renderComparison, renderMetricsComparison } = await import("../../report/comparison.ts");
  const runs = { incumbent: String(argv.incumbent), challenger: String(argv.challenger) };
  const result = await compare({ ...options, ...runs, ...readFlags(argv, "margin", "bar"), loadInstrument });
  printResult(result, () =>
    "metrics" in result ? renderMetricsComparison(result) : renderComparison(result, result.bar ?? undefined),
  );
  return result.promote === false ? EXIT.foundFault : EXIT.finished;
};

export const addCompare: AddCommand = (cli, handle) =>
  cli.command(
    "compare <incumbent> <challenger>",
    "Is the challenger's run better than the incumbent's, and how much faster?",
    (compare) =>
      compare
        .options({
          margin: createValueOption("Ask whether it is no worse than this, such as 0.05"),
          bar: createValueOption("The promotion bar, which the challenger's run must have registered"),
          ...createOptions("out"),
          ...JSON_OPTION,
        })
        .example("$0 compare <run of Q8> <run of Q4> --margin 0.05", ""),
    handle(compareRuns),
  );
