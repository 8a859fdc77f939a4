import type { RunContext } from "./context.ts";
import type { AttemptEvent } from "./events.ts";
import { type Pipeline, runPipeline } from "./pipeline.ts";
import type { Header } from "./records.ts";
import { type Summary, summarize } from "./summary.ts";

export type RunStatus = "complete" | "incomplete" | "interrupted";

export type RunResult = {
  directory: string;
  status: RunStatus;
  /** What `--json` prints. */
  summary: Summary;
  manifest: Header;
  /** The error that stopped the run early, if any. */
  haltError?: unknown;
};

function isSummaryComplete({ counts, items, notRun }: Summary): boolean {
  // A run without a judge is complete once its answers are stored.
  const awaitsJudge = items.every(({ cause }) => cause === "no_judge");
  return counts.error === 0 && notRun === 0 && (counts.scored > 0 || awaitsJudge);
}

/** Runs one batch of `work` through the pipeline and stores the summary. Used by `run`, `regrade` and `sweep`. */
export async function executeRun(
  pipeline: Omit<Pipeline, "onEvent"> & { context: RunContext },
  work: Parameters<typeof runPipeline>[1],
): Promise<RunResult> {
  const { instrument, run, context } = pipeline;
  let haltError: unknown;
  let hasErrors = false;
  function onEvent(event: AttemptEvent) {
    // A failed regrade keeps the earlier score, so the summary does not show the error.
    if (event.type === "graded" && event.standing.outcome?.status === "error") hasErrors = true;
    context.onEvent?.(event);
  }

  const total = work.toAttempt.length + work.toGrade.length;
  context.onEvent?.({ type: "batchStarted", total, concurrency: context.settings.concurrency });
  try {
    haltError = await runPipeline({ ...pipeline, onEvent }, work);
  } finally {
    context.onEvent?.({ type: "batchEnded" });
  }

  const summary = summarize(run, instrument);
  try {
    run.writeSummary(summary);
  } catch (error) {
    haltError ??= error;
  }
  const status = getStatus(context.signal, !haltError && !hasErrors && isSummaryComplete(summary));
  return { directory: run.folder, status, summary, manifest: run.header, haltError };
}

export function getStatus(signal: AbortSignal, isComplete: boolean): RunStatus {
  if (signal.aborted) return "interrupted";
  return isComplete ? "complete" : "incomplete";
}
