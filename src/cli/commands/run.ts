import type { Argv } from "yargs";
import { loadInstrument } from "../../../instruments/registry.ts";
import { messageOf } from "../../base/errors.ts";
import type { RunResult } from "../../run/execute.ts";
import type { Instrument } from "../../run/instrument.ts";
import { EXIT } from "../exit-codes.ts";
import { ALL_FLAGS, readFlags } from "../flags.ts";
import {
  createInstrumentOptions,
  createOptions,
  createValueOption,
  JSON_OPTION,
  readInstrumentFlags,
  readResumeFlag,
} from "../options.ts";
import { log, PROGRAM_NAME } from "../output.ts";
import type { Session } from "../session.ts";

export const IDS_POSITIONAL = { type: "string", describe: "Only these items" } as const;

export function addRunOptions(cli: Argv, instrument: Instrument) {
  return cli.positional("ids", IDS_POSITIONAL).options({
    ...createInstrumentOptions(instrument),
    ...createOptions(...ALL_FLAGS),
    bar: createValueOption("A promotion bar to register, for compare to hold this run to"),
    resume: { type: "string", describe: "Continue that run, or the latest with these settings" },
    ...JSON_OPTION,
  });
}

/** Returns the exit code. `nextStep` says how to finish a run that stopped early. */
export async function printRunResult({ printResult }: Session, result: RunResult, nextStep: string) {
  const { renderSummary } = await import("../../report/terminal.ts");
  const { status, summary, manifest, haltError } = result;
  log("");
  printResult(summary, () => renderSummary(summary, manifest, PROGRAM_NAME));
  if (status === "interrupted") log(`\nInterrupted. All finished work is stored, and ${nextStep}.`);
  else if (haltError) log(`\nThe run stopped early, and ${nextStep}. ${messageOf(haltError)}`);
  return status === "complete" ? EXIT.finished : EXIT.incomplete;
}

export async function runInstrument(session: Session, instrumentName: string): Promise<number> {
  const { argv, options } = session;
  const { run } = await import("../../run/run.ts");
  const instrument = await loadInstrument(instrumentName);
  const flags = { ...readInstrumentFlags(argv, instrument), ...readFlags(argv, "bar") };
  const result = await run({ ...options, ...flags, instrument, resume: readResumeFlag(argv) });
  return printRunResult(session, result, "--resume goes on from there");
}
