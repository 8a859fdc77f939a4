import { sum } from "../stats/estimate.ts";
import type { SweepJob } from "./job.ts";

/** How many attempts tell how fast a contender is. */
export const TIMING_ATTEMPTS = 5;
/** The most of a budget that goes on finding that out. */
export const TIMING_SHARE = 0.5;
/** The share of the time left that is planned for, since so few attempts give a rough estimate. */
export const PLANNED_SHARE = 0.85;

/** A contender's jobs that are still open, and what it takes to load and unload it. */
export type Workload = { jobs: Pick<SweepJob, "slots" | "toAttempt" | "secondsEach">[]; loadSeconds: number };

/** The time that it takes to bring every job up to its first `sample` attempts. */
export function secondsFor(workloads: Workload[], sample: number): number {
  return sum(
    workloads.map(({ jobs, loadSeconds }) => {
      const open = jobs.filter((job) => job.toAttempt(sample).length > 0);
      return (
        open.length && loadSeconds + sum(open.map((job) => job.toAttempt(sample).length * job.secondsEach()))
      );
    }),
  );
}

/** One number for all, so that a fast model meets the same items as a slow one. Infinity if everything fits. */
export function largestSample(workloads: Workload[], seconds: number): number {
  if (secondsFor(workloads, Infinity) <= seconds) return Infinity;
  let [fits, tooMany] = [
    0,
    Math.max(...workloads.flatMap(({ jobs }) => jobs.map(({ slots }) => slots.length))),
  ];
  while (tooMany - fits > 1) {
    const middle = (fits + tooMany) >> 1;
    if (secondsFor(workloads, middle) <= seconds) fits = middle;
    else tooMany = middle;
  }
  return fits;
}
