import { messageOf } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import type { RunContext } from "../run/context.ts";
import { executeRun } from "../run/execute.ts";
import { StoredRun } from "../run/store.ts";
import { withHost } from "./hosts.ts";
import type { SweepJob } from "./job.ts";
import { getJudgeModel } from "./plan.ts";
import { type ActiveSweep, rethrowIfFatal } from "./run-contender.ts";
import type { JudgeAssignment } from "./state.ts";

/** The judge's context has no contender's settings, endpoint or key. */
export function createJudgeContext({ suite, host }: JudgeAssignment, base: RunContext): RunContext {
  const secret = (name: string) => (name === "JUDGE_API_KEY" ? host.apiKey : undefined);
  return { ...base, settings: { ...base.settings, endpoint: host.endpoint }, options: suite.options, secret };
}

async function gradeJob(job: SweepJob, context: RunContext): Promise<void> {
  const { instrument, items, name } = job.suite;
  using run = new StoredRun((job.run as StoredRun).folder, "write");
  job.run = run;
  const toGrade = job.toGrade();
  context.log(`\n${name}: ${run.header.label}, ${plural(toGrade.length, "stored attempt")} to grade`);
  rethrowIfFatal(
    (await executeRun({ instrument, items, run, context }, { toAttempt: [], toGrade })).haltError,
    context,
  );
}

async function runJudge(
  assignment: JudgeAssignment,
  jobs: SweepJob[],
  { state, context: base }: ActiveSweep,
): Promise<void> {
  const { suite, host } = assignment;
  base.log(`\nLoading the judge ${host.model} at ${host.endpoint}.`);
  const timeout = { seconds: base.settings.httpTimeout, signal: base.signal };
  try {
    await withHost(host, state.keys, timeout, async ({ defer }) => {
      // The instrument caches its judge by the identity of `options`.
      const context = { ...createJudgeContext(assignment, base), defer };
      await suite.instrument.provision?.(suite.items, context);
      for (const job of jobs)
        await gradeJob(job, {
          ...context,
          settings: { ...context.settings, model: job.run?.header.deployment.model },
        });
    });
  } catch (error) {
    rethrowIfFatal(error, base);
    const reason = `Its answers are stored, but the judge failed. ${messageOf(error)}`;
    for (const job of jobs) job.rejectionReason ??= reason;
    base.log(`The judge failed. ${messageOf(error)}`);
  }
}

/** Grades the stored attempts that have no grade. Each judge is loaded once, after the other grading. */
export async function gradePendingAttempts(sweep: ActiveSweep): Promise<void> {
  const { state, context } = sweep;
  const jobs = state.contenderStates
    .flatMap(({ jobs, exclusionReason }) => (exclusionReason ? [] : jobs))
    .filter((job) => job.toGrade().length > 0);
  for (const job of jobs.filter(({ suite }) => !getJudgeModel(suite)))
    await gradeJob(job, { ...context, settings: job.settings, options: job.suite.options });
  for (const assignment of state.judgeAssignments) {
    const waiting = jobs.filter(({ suite }) => suite === assignment.suite);
    if (waiting.length > 0) await runJudge(assignment, waiting, sweep);
  }
}
