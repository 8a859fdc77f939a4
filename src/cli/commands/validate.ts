import type { Argv } from "yargs";
import type { Instrument } from "../../run/instrument.ts";
import { EXIT } from "../exit-codes.ts";
import {
  createInstrumentOptions,
  createOptions,
  type Handle,
  JSON_OPTION,
  readInstrumentFlags,
} from "../options.ts";
import { print } from "../output.ts";
import { IDS_POSITIONAL } from "./run.ts";

export function addValidate(cli: Argv, instrument: Instrument, handle: Handle) {
  cli.command(
    "validate [ids..]",
    "Prove the items sound; needs no model",
    (validate) =>
      validate
        .positional("ids", IDS_POSITIONAL)
        .options({
          ...createInstrumentOptions(instrument),
          ...createOptions("from", "sandbox", "registry", "toolchain", "toolFormat", "limit", "seed", "out"),
          ...JSON_OPTION,
        })
        .example(`$0 ${instrument.name} validate --from mine`, ""),
    handle(async ({ argv, options, progressStream, printResult }) => {
      const { validate } = await import("../../run/validate-instrument.ts");
      const { renderValidation, renderVerdict } = await import("../../report/validation.ts");
      const summary = await validate({
        ...options,
        ...readInstrumentFlags(argv, instrument),
        instrument,
        onVerdict: (verdict) => print(renderVerdict(verdict), progressStream),
      });
      printResult(summary, () => `\n${renderValidation(summary)}`);
      if (summary.valid) return EXIT.finished;
      return summary.items.some(({ valid }) => valid === false) ? EXIT.foundFault : EXIT.incomplete;
    }),
  );
}
