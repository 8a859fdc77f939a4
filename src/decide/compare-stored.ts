import { z } from "zod";
import { UsageError } from "../base/errors.ts";
import { fingerprint } from "../base/hash.ts";
import { parseInput } from "../base/user-files.ts";
import { type Bar, readBar } from "../run/bar.ts";
import type { CallOptions } from "../run/context.ts";
import { createLogger } from "../run/events.ts";
import { findRun } from "../run/folders.ts";
import type { Instrument } from "../run/instrument.ts";
import { DEFAULT_OUTPUT_DIRECTORY } from "../run/settings.ts";
import { compareRuns } from "./compare.ts";
import { type Measured, openMeasured } from "./measured.ts";
import { compareMetrics } from "./metrics.ts";
import { conditionsOf } from "./promotion.ts";

const error = "must be above 0 and below 1: write five points as 0.05";
const marginSchema = z.coerce.number({ error }).gt(0, { error }).lt(1, { error }).optional();

/** A bar counts only if it was set before anyone saw the challenger's results. */
function getRegisteredBar({ header: { bar }, summary }: Measured, file: string | undefined): Bar | undefined {
  if (file === undefined || fingerprint(readBar(file)) === fingerprint(bar)) return bar;
  const why = bar
    ? `${summary.run} registered another: ${JSON.stringify(bar)}. Leave out --bar to hold it to that one`
    : `${summary.run} registered none. Leave out --bar`;
  throw new UsageError(
    `The bar in ${file} does not count, since ${why}, or run the challenger again with --bar ${file}.`,
  );
}

export type CompareOptions = Pick<CallOptions, "out" | "onEvent"> & {
  /** The names or directories of the two runs. */
  incumbent: string;
  challenger: string;
  margin?: number | string;
  /** The path of the bar that the challenger must have registered. */
  bar?: string;
  loadInstrument(name: string): Promise<Instrument>;
};

/** Returns what `--json` prints. */
export async function compare(call: CompareOptions) {
  const { out = DEFAULT_OUTPUT_DIRECTORY, loadInstrument } = call;
  const margin = parseInput(marginSchema, call.margin, "--margin", " ");
  const loadRun = (name: string) =>
    openMeasured(findRun(out, name, undefined, createLogger(call)), loadInstrument);
  const incumbent = await loadRun(call.incumbent);
  const challenger = await loadRun(call.challenger);
  const bar = getRegisteredBar(challenger, call.bar);

  if (incumbent.instrument.isUnscored) {
    const comparison = compareMetrics(incumbent, challenger);
    if (margin)
      throw new UsageError(`${comparison.instrument} has no score to hold to a margin. Leave out --margin.`);
    const noScore = { verdict: "inconclusive", delta: null, interval: null, p: null, n: 0, groups: {} };
    return { ...noScore, promote: null, ...comparison };
  }

  const comparison = compareRuns(incumbent, challenger, margin);
  const conditions = bar && conditionsOf(bar, comparison);
  return { ...comparison, promote: conditions?.every(({ isMet }) => isMet) ?? null, bar: conditions ?? null };
}
