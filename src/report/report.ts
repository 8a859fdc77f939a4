import { resolve } from "node:path";
import { UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { boardsOf } from "../decide/board.ts";
import { ledgerOf } from "../decide/ledger.ts";
import { openAllIn, openMeasured } from "../decide/measured.ts";
import type { CallOptions } from "../run/context.ts";
import { createLogger } from "../run/events.ts";
import { findRun } from "../run/folders.ts";
import type { Instrument } from "../run/instrument.ts";
import { DEFAULT_OUTPUT_DIRECTORY } from "../run/settings.ts";
import { resolveReportFiles, writeReportFiles } from "./files.ts";
import { renderLedger } from "./ledger.ts";
import { renderShortlist } from "./shortlist.ts";
import { renderSummary } from "./terminal.ts";

export type ReportOptions = CallOptions & {
  /** Names or directories. If absent: the latest run of `instrumentName`, or without that the ledger of all runs. */
  runs?: string[];
  instrumentName?: string;
  /** The files to write, by format. */
  paths?: { html?: string; markdown?: string; csv?: string };
  includeTranscripts?: boolean;
  loadInstrument(name: string): Promise<Instrument>;
};

/** Opens stored runs for a report. `summary` is what `--json` prints. */
export async function createReport(call: ReportOptions) {
  const { runs: names, instrumentName, includeTranscripts = false, loadInstrument } = call;
  const { out = DEFAULT_OUTPUT_DIRECTORY, programName = "bench" } = call;
  const log = createLogger(call);
  const files = resolveReportFiles(call.paths ?? {});
  if (includeTranscripts && !files.some(({ format }) => format === "html"))
    throw new UsageError(
      "--include-transcripts applies only to the HTML page. Add --html FILE, or leave it out.",
    );
  const isLedger = !names && !instrumentName;
  function openNamedRuns() {
    const directories = new Set(
      (names ?? [undefined]).map((name) => findRun(out, name, instrumentName, log)),
    );
    return Promise.all([...directories].map((directory) => openMeasured(directory, loadInstrument)));
  }
  const runs = await (isLedger ? openAllIn(out, loadInstrument, log) : openNamedRuns());
  if (runs.length === 0) {
    throw new UsageError(
      `There is no run in ${displayPath(resolve(out))}. Start one with: ${programName} agentic-fix run`,
    );
  }

  const summaries = runs.map(({ summary }) => summary);
  return {
    summary: isLedger || runs.length > 1 ? summaries : summaries[0],
    render() {
      if (isLedger) return renderLedger(ledgerOf(runs), programName);
      const sections = runs.map(({ summary, header }) => renderSummary(summary, header, programName));
      return [...sections, ...(runs.length > 1 ? [renderShortlist(boardsOf(runs))] : [])].join("\n\n\n");
    },
    async writeFiles() {
      if (files.length > 0) await writeReportFiles(files, runs, { isLedger, includeTranscripts }, log);
    },
  };
}
