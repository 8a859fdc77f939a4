import type { Argv } from "yargs";
import { INSTRUMENT_NAMES, loadInstrument } from "../../../instruments/registry.ts";
import type { Instrument } from "../../run/instrument.ts";
import { ALL_FLAGS } from "../flags.ts";
import { type AddCommand, createOptions, type Handle, JSON_OPTION } from "../options.ts";
import { addCalibrate } from "./calibrate.ts";
import { runSample } from "./first-run.ts";
import { printReport } from "./report.ts";
import { addRunOptions, runInstrument } from "./run.ts";
import { addValidate } from "./validate.ts";

/** `cohort` is another name for this instrument's `run`. */
const COHORT_INSTRUMENT = "agentic-multitask";

const OVERVIEW = `Which local models can really do your work, and how fast?
With no command, $0 runs a few tasks on the local model.

$0 <instrument> run | validate | report, where an instrument is one of:
${INSTRUMENT_NAMES.join(", ")}`;

function addCohort(cli: Argv, instrument: Instrument | undefined, handle: Handle) {
  cli.command(
    "cohort [ids..]",
    `Run these ${COHORT_INSTRUMENT} tasks, or all, back to back`,
    (cohort) =>
      instrument && addRunOptions(cohort, instrument).example("$0 cohort go_htmx rust_cli ts_next", ""),
    handle((session) => runInstrument(session, COHORT_INSTRUMENT)),
  );
}

function addSubcommands(cli: Argv, instrument: Instrument, handle: Handle) {
  const { name } = instrument;
  if (name === COHORT_INSTRUMENT) addCohort(cli, instrument, handle);
  if (name === "battery") addCalibrate(cli, instrument, handle);
  cli
    .usage(`${instrument.purpose}.`)
    .example(`$0 ${name} run --endpoint 127.0.0.1:8080`, "")
    .command(
      "run [ids..]",
      "Measure a model",
      (command) =>
        addRunOptions(command, instrument)
          .example(`$0 ${name} run --endpoint 127.0.0.1:8080`, "")
          .example(`$0 ${name} run --resume`, ""),
      handle((session) => runInstrument(session, name)),
    );
  addValidate(cli, instrument, handle);
  return cli
    .command(
      "report [run]",
      "Print a stored run, the latest by default",
      (report) =>
        report.options({ ...createOptions("out"), ...JSON_OPTION }).example(`$0 ${name} report --json`, ""),
      handle((session) => printReport(session, name)),
    )
    .demandCommand(1, `Say what ${name} is to do: run, validate or report.`);
}

/** Loads only the instruments that the arguments name, and does so first, since yargs' completion waits for nothing. */
export async function loadInstrumentCommands(args: string[]): Promise<AddCommand> {
  const words = args.map((word) => (word === "cohort" ? COHORT_INSTRUMENT : word));
  const named = await Promise.all(
    INSTRUMENT_NAMES.filter((name) => words.includes(name)).map(loadInstrument),
  );
  const find = (name: string) => named.find((instrument) => instrument.name === name);
  return (cli, handle) => {
    cli.command(
      "$0",
      false,
      (first) =>
        first
          .usage(OVERVIEW)
          .options({ ...createOptions(...ALL_FLAGS), ...JSON_OPTION })
          .example("$0 agentic-fix run", "Measure the local model")
          .example("$0 sweep --models qwen3:8b,gemma3:12b --budget 8h", "Choose among several"),
      handle(runSample),
    );
    for (const name of INSTRUMENT_NAMES) {
      const instrument = find(name);
      const build = (each: Argv) => instrument && addSubcommands(each, instrument, handle);
      // The help names them all in one line.
      if (args.includes("--help")) cli.command(name, false, build);
      else cli.command(name, "An instrument", build);
    }
    addCohort(cli, find(COHORT_INSTRUMENT), handle);
  };
}
