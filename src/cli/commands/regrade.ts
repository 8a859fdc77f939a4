import { loadInstrument } from "../../../instruments/registry.ts";
import { UsageError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { kebabCase } from "../../base/text.ts";
import type { Instrument } from "../../run/instrument.ts";
import type { Arguments, FlagName } from "../flags.ts";
import { type AddCommand, createOptions, JSON_OPTION, readInstrumentFlags } from "../options.ts";
import { log } from "../output.ts";
import type { Command } from "../session.ts";
import { printRunResult } from "./run.ts";

const REGRADE_FLAGS: FlagName[] = ["from", "sandbox", "registry", "out"];

function assertKnownFlags(argv: Arguments, instrument: Instrument): void {
  const { _: positionals, $0, run, json, "env-file": envFile, ...given } = argv;
  const known = [...REGRADE_FLAGS, ...Object.keys(instrument.options.shape)].map(kebabCase);
  const [, extra] = [positionals].flat();
  if (extra !== undefined)
    throw new UsageError(`regrade takes one run, and "${extra}" is a second. See --help.`);
  for (const [name, value] of Object.entries(given)) {
    if (!known.includes(name)) {
      const flags = [...known, "json"].map((flag) => `--${flag}`);
      throw new UsageError(
        `A regrade of ${instrument.name} takes no --${name}. It takes ${flags.join(", ")}.${didYouMean(`--${name}`, flags)}`,
      );
    }
    if (value === true) throw new UsageError(`--${name} needs a value. See --help.`);
  }
}

const regradeRun: Command = async (session) => {
  const { argv, options } = session;
  const { findRun, readHeader } = await import("../../run/folders.ts");
  const { regrade } = await import("../../run/regrade.ts");
  const run = findRun(options.out, String(argv.run), undefined, log);
  const instrument = await loadInstrument(readHeader(run).instrument);
  assertKnownFlags(argv, instrument);
  const result = await regrade({ ...options, ...readInstrumentFlags(argv, instrument), run, instrument });
  // --resume would keep the old grades of the attempts that were not reached.
  return printRunResult(session, result, "another regrade does the rest");
};

export const addRegrade: AddCommand = (cli, handle) =>
  cli.command(
    "regrade <run>",
    "Grade a run's stored attempts again; needs no model",
    (regrade) =>
      regrade
        .options({ ...createOptions(...REGRADE_FLAGS), ...JSON_OPTION })
        // The other flags are known only once the run is open, so the command checks them.
        .strict(false)
        .example("$0 regrade <run> --judge-model qwen3:14b", "Judge a battery's stored answers")
        .epilog("It also takes the own flags of the run's instrument: see $0 <instrument> run --help."),
    handle(regradeRun),
  );
