import { basename } from "node:path";
import { loadInstrument } from "../../instruments/registry.ts";
import { groupBy } from "../base/group-by.ts";
import { displayPath } from "../base/paths.ts";
import { plural, printable } from "../base/text.ts";
import { type Board, boardsOf } from "../decide/board.ts";
import { openMeasured } from "../decide/measured.ts";
import { shortlistOf } from "../decide/shortlist.ts";
import { duration } from "../report/format.ts";
import { renderShortlist } from "../report/shortlist.ts";
import { getStatus, type RunStatus } from "../run/execute.ts";
import { HEAT } from "../stats/race.ts";
import { TIMING_ATTEMPTS } from "./budget.ts";
import type { SweepJob } from "./job.ts";
import type { ActiveSweep } from "./run-contender.ts";
import type { Schedule } from "./schedule.ts";

/** Logs the contenders, instruments and budget before the first model is loaded. */
export function logPlan(
  { directory, state, rules, context: { log } }: ActiveSweep,
  schedule: Schedule,
): void {
  const contenderStates = state.contenderStates.filter(
    ({ jobs, exclusionReason }) => !exclusionReason && jobs.some(({ rejectionReason }) => !rejectionReason),
  );
  const jobs = contenderStates.flatMap((contenderState) => contenderState.jobs);
  log(`Sweep ${basename(directory)}: ${contenderStates.map(({ contender }) => contender.name).join(", ")}`);
  for (const [name, own] of Map.groupBy(jobs, ({ suite }) => suite.name)) {
    const { suite, settings } = own[0] as SweepJob;
    const parts = [
      plural(suite.items.length, "item"),
      settings.from && ` from ${displayPath(settings.from)}`,
      settings.repeats > 1 && `, ${settings.repeats} times each`,
      own.length < contenderStates.length && `, for ${own.map(({ contender }) => contender.name).join(", ")}`,
      own.some(({ run }) => run) &&
        `; ${plural(own.flatMap((job) => (job.isDropped ? [] : job.toAttempt())).length, "attempt")} to go`,
    ];
    log(`  ${name}: ${parts.filter(Boolean).join("")}`);
  }
  if (jobs.some((job) => schedule.isRaced(job)))
    log(`After ${HEAT} items of an instrument, a contender that is clearly behind is spared the rest.`);
  for (const { host } of state.judgeAssignments) log(`The judge ${host.model} is loaded last.`);
  if (rules.budgetSeconds) {
    log(
      `Budget: ${duration(rules.budgetSeconds)}. Each contender is timed on up to ${TIMING_ATTEMPTS} attempts of each instrument. ` +
        "Then the number that all have time for is fixed, and shown.",
    );
  }
}

/** Why `job` is incomplete. Undefined if it finished, was eliminated or ran out of budget. */
function getIncompleteReason(job: SweepJob): string | undefined {
  const { run, rejectionReason, halt, slots } = job;
  if (!run || job.unattempted().length === slots.length)
    return rejectionReason ?? halt ?? "It was not reached.";
  // The elimination test already counted its errors as passes.
  if (job.isDropped) return undefined;
  const outcomes = slots.flatMap((slot) => run.standing(slot)?.outcome ?? []);
  const errors = outcomes.filter(({ status }) => status === "error");
  const left = (run.header.stoppedFor ? 0 : job.unattempted().length) + job.toGrade().length;
  if (errors.length > 0)
    return rejectionReason ?? halt ?? `${plural(errors.length, "error")}, such as: ${errors[0]?.detail}`;
  if (left > 0) return rejectionReason ?? halt ?? `${plural(left, "attempt")} to go.`;
  const hasUsableOutcome = outcomes.some(({ status, cause }) => status === "scored" || cause === "no_judge");
  return hasUsableOutcome ? undefined : `Nothing could be scored. ${outcomes[0]?.detail ?? ""}`;
}

function toJson(boards: Board[]) {
  const shortlist = shortlistOf(boards).map(({ role, board, leaders, fastest }) => ({
    role,
    instrument: board.instrument,
    leaders: leaders.map(({ name }) => name),
    fastest: fastest?.name ?? null,
  }));
  const runs = boards.flatMap(({ rows }) =>
    rows.map(({ name, place, partial = null, solvedPerHour = null, spill = null, measured: { summary } }) => {
      const { run, instrument, model, score, interval, n, counts, notRun, metrics } = summary;
      return {
        run,
        instrument,
        label: name,
        model,
        place,
        score,
        interval,
        n,
        counts,
        notRun,
        partial,
        solvedPerHour,
        spill,
        metrics,
      };
    }),
  );
  return { shortlist, runs };
}

export type SweepResult = {
  /** Absent if there was nothing to backfill. */
  directory?: string;
  status: RunStatus;
  /** What `--json` prints. */
  summary: ReturnType<typeof toJson> & {
    sweep: string | null;
    leftOut: { contender: string; reason: string }[];
    problems: { contender: string; instrument: string; reason: string }[];
  };
  boards: Board[];
  /** Whether `--resume` has anything to do. */
  hasRemainingWork: boolean;
};

export async function collectResult(
  { directory, state, context }: ActiveSweep,
  isHalted: boolean,
): Promise<SweepResult> {
  const jobs = state.contenderStates.flatMap(({ jobs, exclusionReason }) => (exclusionReason ? [] : jobs));
  const boards = boardsOf(
    await Promise.all(jobs.flatMap(({ run }) => (run ? openMeasured(run.folder, loadInstrument) : []))),
  );
  const leftOut = state.contenderStates.flatMap(({ contender, exclusionReason }) =>
    exclusionReason ? { contender: contender.name, reason: exclusionReason } : [],
  );
  const problems = jobs.flatMap((job) => {
    const reason = getIncompleteReason(job);
    return reason ? { contender: job.contender.name, instrument: job.suite.name, reason } : [];
  });

  return {
    directory: directory,
    status: getStatus(context.signal, !isHalted && problems.length === 0 && boards.length > 0),
    summary: { sweep: displayPath(directory), ...toJson(boards), leftOut, problems },
    boards,
    hasRemainingWork: problems.length > 0 || jobs.some(({ run }) => run?.header.stoppedFor === "budget"),
  };
}

/** The shortlist, followed by the contenders and jobs that are missing from it. */
export function renderSweep({ boards, summary: { leftOut, problems } }: SweepResult): string {
  const notes = [
    ...leftOut.map(({ contender, reason }) => `Left out: ${contender}. ${reason}`),
    ...groupBy(problems, ({ contender, reason }) => `${contender} ${reason}`).map(
      ([, group]) =>
        `Incomplete: ${group[0]?.contender} on ${group.map(({ instrument }) => instrument).join(", ")}. ${group[0]?.reason}`,
    ),
  ];
  return [renderShortlist(boards), printable(notes.join("\n"))].filter(Boolean).join("\n\n");
}
