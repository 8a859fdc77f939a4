import { INSTRUMENT_NAMES, loadInstrument } from "../../../instruments/registry.ts";
import { UsageError } from "../../base/errors.ts";
import { hasSecret } from "../../base/secrets.ts";
import { shellQuote } from "../../base/text.ts";
import { listSettings } from "../../run/settings.ts";
import { EXIT } from "../exit-codes.ts";
import { ALL_FLAGS, readFlags } from "../flags.ts";
import {
  type AddCommand,
  createInstrumentOptions,
  createOptions,
  createValueOption,
  JSON_OPTION,
  readInstrumentFlags,
  readResumeFlag,
} from "../options.ts";
import { log, PROGRAM_NAME, printJson } from "../output.ts";
import type { Command, Session } from "../session.ts";

const SWEEP_FLAGS = {
  models: createValueOption("The models on --endpoint, with commas between"),
  contenders: createValueOption("A YAML file of contenders, each with its own server and settings"),
  instruments: createValueOption("What to measure, with commas between [agentic-fix,coding-suite,speed]"),
  budget: createValueOption("Fit the work to this time, such as 8h or 90m"),
  vram: createValueOption("Leave out models that are known to need more than this many GB"),
  "keep-all": { type: "boolean", describe: "Finish even those that are clearly behind" },
  backfill: { type: "boolean", describe: "Run what the ledger shows each contender to lack" },
  resume: { type: "string", describe: "Continue that sweep, or the latest" },
} as const;

/** --extra-body and --judge-endpoint are allowed only to supply the keys that the stored runs lack. */
function assertBackfillFlags({ argv, options: { extraBody } }: Session): void {
  const allowed = [
    ...Object.keys(SWEEP_FLAGS),
    ...listSettings(({ scope }) => scope === "execution").map(([name]) => name),
    ...["_", "$0", "json", "out", "endpoint", "env-file"],
    hasSecret({ extraBody }) && "extra-body",
    hasSecret({ judgeEndpoint: argv["judge-endpoint"] }) && "judge-endpoint",
  ];
  const other = Object.keys(argv).find((name) => !allowed.includes(name));
  if (other)
    throw new UsageError(
      `--backfill runs each contender and instrument as it was run before. Leave out --${other}.`,
    );
}

const runSweep: Command = async (session) => {
  const { argv, options, printResult } = session;
  if (argv.backfill) assertBackfillFlags(session);
  const { sweep } = await import("../../sweep/sweep.ts");
  const { renderSweep } = await import("../../sweep/result.ts");
  const instruments = await Promise.all(INSTRUMENT_NAMES.map(loadInstrument));
  const result = await sweep({
    ...options,
    ...readFlags(argv, "models", "contenders", "instruments", "budget", "vram"),
    ...Object.assign({}, ...instruments.map((instrument) => readInstrumentFlags(argv, instrument))),
    keepAll: argv["keep-all"],
    backfill: argv.backfill,
    resume: readResumeFlag(argv),
  });
  const { status, summary, boards, hasRemainingWork } = result;
  if (summary.sweep === null) {
    if (argv.json) printJson(summary);
    return EXIT.finished;
  }

  log("");
  printResult(summary, () => renderSweep(result));
  const name = shellQuote(summary.sweep);
  const prefix = status === "interrupted" ? "Interrupted. " : "";
  if (hasRemainingWork)
    log(`\n${prefix}All finished work is stored. To go on: ${PROGRAM_NAME} sweep --resume ${name}`);
  if (boards.length > 0) log(`\nFor the full report: ${PROGRAM_NAME} report ${name} --html report.html`);
  return status === "complete" ? EXIT.finished : EXIT.incomplete;
};

export const addSweep: AddCommand = (cli, handle) =>
  cli.command(
    "sweep",
    "Measure many models, one at a time, and shortlist them",
    async (sweep) => {
      sweep
        .options({
          ...SWEEP_FLAGS,
          ...createOptions(...ALL_FLAGS.filter((name) => name !== "model" && name !== "label")),
          ...JSON_OPTION,
        })
        .describe("endpoint", "The server of the contenders that name none (ENDPOINT)")
        .describe("from", "Your own items for the first instrument");
      // Groups are listed first, in the order in which they are made.
      sweep.group(Object.keys(SWEEP_FLAGS), "Of the sweep:");
      for (const name of INSTRUMENT_NAMES) {
        const own = createInstrumentOptions(await loadInstrument(name));
        if (Object.keys(own).length > 0) sweep.options(own).group(Object.keys(own), `Of ${name}:`);
      }
      return sweep
        .example("$0 sweep --models qwen3:8b,gemma3:12b --budget 8h", "")
        .example("$0 sweep --contenders contenders.yaml", "")
        .example("$0 sweep --resume", "");
    },
    handle(runSweep),
  );
