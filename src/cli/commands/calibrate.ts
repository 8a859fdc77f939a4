import type { Argv } from "yargs";
import type { Instrument } from "../../run/instrument.ts";
import { EXIT } from "../exit-codes.ts";
import { readList } from "../flags.ts";
import {
  createInstrumentOptions,
  createOptions,
  createValueOption,
  type Handle,
  JSON_OPTION,
  readInstrumentFlags,
} from "../options.ts";

export function addCalibrate(cli: Argv, battery: Instrument, handle: Handle) {
  const { "judge-model": _, ...judgeFlags } = createInstrumentOptions(battery);
  cli.command(
    "calibrate",
    "Rank candidate judges against answers whose scores are known",
    (calibrate) =>
      calibrate
        .options({
          judges: createValueOption("The candidates, with commas between"),
          sample: createValueOption("Your own scored answers, as JSON lines"),
          ...judgeFlags,
          ...createOptions("endpoint", "httpTimeout", "from", "limit", "seed", "repeats"),
          ...JSON_OPTION,
        })
        .describe("repeats", "Verdicts on each answer [3]")
        .example("$0 battery calibrate --judges qwen3:14b,gemma3:12b", ""),
    handle(async ({ argv, options, printResult }) => {
      const { calibrate, renderRanking } = await import("../../../instruments/battery/calibrate.ts");
      const judges = readList(argv, "judges").flatMap((names) => names.split(","));
      const ranking = await calibrate({
        ...options,
        ...readInstrumentFlags(argv, battery),
        judges,
        sample: argv.sample,
      });
      printResult(ranking, () => renderRanking(ranking));
      return ranking.unmeasured.length > 0 ? EXIT.incomplete : EXIT.finished;
    }),
  );
}
