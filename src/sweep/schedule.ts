import { plural } from "../base/text.ts";
import { duration } from "../report/format.ts";
import { isControl } from "../run/controls.ts";
import type { Context } from "../run/instrument.ts";
import type { Slot } from "../run/records.ts";
import { bestFirst, HEAT, isBehind } from "../stats/race.ts";
import { largestSample, PLANNED_SHARE, secondsFor, TIMING_ATTEMPTS, TIMING_SHARE } from "./budget.ts";
import type { SweepJob } from "./job.ts";
import type { Contender, Host, SweepLimits } from "./plan.ts";

export type ContenderState = {
  contender: Contender;
  host: Host;
  jobs: SweepJob[];
  /** The duration of its last round, excluding its batches. */
  loadSeconds: number;
  /** Why `--vram` leaves it out. */
  exclusionReason?: string;
};

/** Some of a job's attempts. `hasEnough` is asked before each. */
export type AttemptBatch = { job: SweepJob; slots: Slot[]; hasEnough(): boolean };

/** Loads the model, runs the batches in turn, and unloads it. */
export type ContenderRunner = (contenderState: ContenderState, batches: AttemptBatch[]) => Promise<void>;

const now = () => performance.now() / 1000;

function listOpenJobs({ jobs, exclusionReason }: ContenderState): SweepJob[] {
  return exclusionReason ? [] : jobs.filter((job) => !job.rejectionReason && !job.isDropped);
}

/** Says yes once `seconds` have passed since it was first asked. */
function createTimeLimit(seconds: number): () => boolean {
  let started: number | undefined;
  return () => {
    started ??= now();
    return now() - started > seconds;
  };
}

/** Visits each contender at most twice: all for a heat, and then the best first for the rest. */
export class Schedule {
  private readonly deadline: number;
  private readonly jobs: SweepJob[];

  constructor(
    private readonly contenderStates: ContenderState[],
    private readonly rules: SweepLimits,
    private readonly context: Pick<Context, "signal" | "log">,
  ) {
    this.deadline = now() + (rules.budgetSeconds ?? Infinity);
    this.jobs = contenderStates.flatMap(({ jobs }) => jobs);
  }

  isRaced(job: SweepJob): boolean {
    return (
      !this.rules.keepsAll &&
      job.canRace &&
      this.listCompetingJobs(job).includes(job) &&
      this.listCompetingJobs(job).length > 1
    );
  }

  /** An earlier budget no longer holds. An earlier drop does, unless all are to be kept. */
  reopen(): void {
    for (const job of this.jobs) if (this.rules.keepsAll || !job.isDropped) job.setStoppedFor(undefined);
  }

  async run(runContender: ContenderRunner): Promise<void> {
    await this.runFirstRound(runContender);
    await this.finish(runContender);
    if (this.rules.budgetSeconds === undefined) return;
    for (const job of this.contenderStates.flatMap(listOpenJobs))
      if (!job.halt && job.unattempted().length > 0) job.setStoppedFor("budget");
  }

  private async runFirstRound(runContender: ContenderRunner): Promise<void> {
    const { budgetSeconds } = this.rules;
    const secondsEach = ((budgetSeconds ?? Infinity) * TIMING_SHARE) / this.jobs.length;
    for (const contenderState of this.contenderStates) {
      const batches = listOpenJobs(contenderState).map((job): AttemptBatch => {
        const heat = budgetSeconds ? TIMING_ATTEMPTS : this.isRaced(job) ? HEAT : Infinity;
        return { job, slots: job.unattempted(heat), hasEnough: createTimeLimit(secondsEach) };
      });
      await this.runIfNeeded(runContender, contenderState, batches);
    }
  }

  private async finish(runContender: ContenderRunner): Promise<void> {
    const order = bestFirst(this.contenderStates, ({ jobs }) =>
      jobs.filter((job) => job.canRace).map((job) => job.marks()),
    );
    let sample = Infinity;
    for (const [index, contenderState] of order.entries()) {
      const behind = new Set<SweepJob>();
      const checkBehind = (job: SweepJob) =>
        behind.has(job) || (this.isBehind(job) && Boolean(behind.add(job)));
      // Before loading, since the heat alone may settle it.
      for (const job of listOpenJobs(contenderState).filter(checkBehind)) this.drop(job);
      if (this.rules.budgetSeconds) sample = this.fit(order.slice(index), index === 0 ? undefined : sample);
      const jobs = listOpenJobs(contenderState);
      const batches = jobs.map((job) => ({
        job,
        slots: job.toAttempt(sample),
        hasEnough: () => checkBehind(job),
      }));
      await this.runIfNeeded(runContender, contenderState, batches);
      for (const job of jobs.filter((each) => behind.has(each))) this.drop(job);
    }
  }

  private async runIfNeeded(
    runContender: ContenderRunner,
    contenderState: ContenderState,
    batches: AttemptBatch[],
  ): Promise<void> {
    const isLate = () => now() >= this.deadline;
    const needed = batches
      .filter(({ slots }) => slots.length > 0)
      .map((batch) => ({ ...batch, hasEnough: () => isLate() || batch.hasEnough() }));
    if (needed.length > 0 && !isLate()) await runContender(contenderState, needed);
    this.context.signal.throwIfAborted();
  }

  /** The sample is chosen once. It shrinks only if the work has proved slower, and never grows: that would need a third load. */
  private fit(waiting: ContenderState[], planned: number | undefined): number {
    const workloads = waiting.map((contenderState) => ({
      jobs: listOpenJobs(contenderState),
      loadSeconds: contenderState.loadSeconds,
    }));
    const left = Math.max(0, this.deadline - now());
    if (workloads.every(({ jobs }) => jobs.every((job) => job.toAttempt().length === 0))) return Infinity;
    if (planned !== undefined && secondsFor(workloads, planned) <= left) return planned;
    const sample = largestSample(workloads, planned === undefined ? left * PLANNED_SHARE : left);
    const work =
      sample === Infinity ? "all the work" : `the same first ${plural(sample, "attempt")} of each instrument`;
    const seconds = secondsFor(workloads, sample);
    this.context.log(
      seconds === 0 && sample < Infinity
        ? `Budget: nothing more fits in the ${duration(left)} left.`
        : `Budget: ${planned === undefined ? "every contender gets" : "the work is slower than it was timed, so the rest get"} ` +
            `${work}, in about ${duration(seconds)} of the ${duration(left)} left.`,
    );
    return sample;
  }

  /** A control knows the answers, and sets no pace. */
  private listCompetingJobs({ suite }: SweepJob): SweepJob[] {
    return this.jobs.filter((job) => job.suite === suite && !isControl(job.settings.model));
  }

  private isBehind(job: SweepJob): boolean {
    const marks = job.marks();
    // With only errors to retry, there is too little to save.
    if (!this.isRaced(job) || marks.length < HEAT || job.unattempted().length === 0) return false;
    const field = this.listCompetingJobs(job);
    // One that is out sets no pace either, so a race always keeps someone.
    const open = new Set(this.contenderStates.flatMap(listOpenJobs));
    const rivals = field.filter((other) => other !== job && open.has(other)).map((other) => other.marks());
    const races = new Set(this.jobs.filter((each) => each.canRace).map(({ suite }) => suite)).size;
    return isBehind(marks, rivals, { contenders: field.length, races, weights: job.weights });
  }

  private drop(job: SweepJob): void {
    const left = job.unattempted().length;
    if (left === 0) return;
    job.setStoppedFor("behind");
    this.context.log(
      `${job.contender.name} is clearly behind on ${job.suite.name}, and is spared ${plural(left, "attempt")}.`,
    );
  }
}
