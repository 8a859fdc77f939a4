import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { takingTurns } from "../../sandboxes/turns.ts";
import { RunHalted } from "../base/errors.ts";
import { redactSecrets } from "../base/secrets.ts";
import type { AttemptEvent } from "./events.ts";
import type { Context, Instrument, Item } from "./instrument.ts";
import type { Slot, Turn } from "./records.ts";
import { shareOut } from "./share-out.ts";
import { createStock } from "./stock.ts";
import type { StoredRun } from "./store.ts";
import { attemptItem, gradeAttempt, type ModelProvider, prepareItem } from "./trial.ts";

export type Pipeline = {
  instrument: Instrument;
  items: Item[];
  run: StoredRun;
  context: Context;
  onEvent(event: AttemptEvent): void;
  /** Asked before each attempt. Once it says yes, the rest are left for later. */
  hasEnough?(): boolean;
};

/** Gates compile and test on several cores each, and the model may need some of them too. */
export const GRADERS = Math.max(1, Math.min(4, Math.floor(availableParallelism() / 2)));

/** What a run still has to do. A model's failure is finished work, and is never asked again. */
export function remainingWork(run: StoredRun): { toAttempt: Slot[]; toGrade: Slot[] } {
  const unscored = run.slots().filter((slot) => run.standing(slot)?.outcome?.status !== "scored");
  const needsModel = (slot: Slot) => run.standing(slot)?.hasFault ?? true;
  return { toAttempt: unscored.filter(needsModel), toGrade: unscored.filter((slot) => !needsModel(slot)) };
}

/**
 * Attempts one after another, while the next is prepared and the last is graded.
 * Resolves once all that was finished is stored, with the fault that halted the run, if one did.
 */
export async function runPipeline(
  { instrument, items, run, context, onEvent, hasEnough }: Pipeline,
  { toAttempt, toGrade, subject }: { toAttempt: Slot[]; toGrade: Slot[]; subject?: ModelProvider },
): Promise<RunHalted | undefined> {
  const byId = new Map(items.map((item) => [item.id, item]));
  const itemOf = ({ id }: Slot) => byId.get(id) as Item;
  const { signal, settings } = context;
  let halt: RunHalted | undefined;
  let crash: unknown;

  function onThrow(error: unknown) {
    if (error instanceof RunHalted) halt ??= error;
    else if (!signal.aborted) crash ??= error;
  }

  const subjects = subject ? (subject.replicas ?? [subject]) : [];
  const attemptsAtOnce = settings.concurrency * Math.max(1, subjects.length);
  // A cluster's gradings use no core of ours, and must keep up with the attempts.
  const isCluster = context.sandboxes.isCluster();
  // Here, one more grading starts its sandbox, so that no core idles between one's gates and the next's.
  const inGradersTurn = pLimit(isCluster ? attemptsAtOnce : GRADERS + 1);
  const grading = isCluster ? context : { ...context, sandboxes: takingTurns(context.sandboxes, GRADERS) };
  const gradings: Promise<void>[] = [];
  async function grade(slot: Slot) {
    const standing = run.standing(slot);
    if (!standing || signal.aborted) return;
    // Read back from the store, so that a grade never rests on more than `regrade` will have.
    const graded = await gradeAttempt(instrument, itemOf(slot), run.readAttempt(standing), grading);
    // A regrade that fails leaves a score that still holds, but not one from other tests or another judge.
    const stillHolds = standing.outcome?.status === "scored" && standing.itemHash === graded.itemHash;
    const wouldLoseScore = stillHolds && graded.outcome.status !== "scored";
    if (!wouldLoseScore) run.addGrade(graded);
    onEvent({ type: "graded", slot, standing: { ...standing, outcome: redactSecrets(graded.outcome) } });
  }
  const startGrading = (slot: Slot) => gradings.push(inGradersTurn(() => grade(slot).catch(onThrow)));
  const waiting: Slot[] = [];
  function queueGrading(slot: Slot) {
    onEvent({ type: "grading", slot });
    if (instrument.gradesLast) waiting.push(slot);
    else startGrading(slot);
  }

  const stock = createStock(toAttempt, attemptsAtOnce, (slot) =>
    prepareItem(instrument, itemOf(slot), context),
  );

  async function attempt(slot: Slot, subject: ModelProvider, mayMove: boolean): Promise<string | undefined> {
    onEvent({ type: "preparing", slot });
    const onActivity = (transcript: readonly Turn[], type: "generating" | "replied") =>
      onEvent({ type, slot, transcript });
    const trial = { item: itemOf(slot), repeat: slot.repeat, subject, ready: stock.take(slot), onActivity };
    const attempted = await attemptItem(instrument, trial, context);
    const { fault } = attempted.attempt;
    const isEndpointFault = fault?.cause === "endpoint";
    if (isEndpointFault && mayMove) {
      onEvent({ type: "requeued", slot });
      return fault.detail;
    }
    // The end of one endpoint is not the end of a run that has others.
    if (!isEndpointFault || subjects.length === 1) halt ??= attempted.halt;
    run.addAttempt(attempted.attempt);
    queueGrading(slot);
  }

  toGrade.forEach(queueGrading);
  if (subject) {
    const stranded = await shareOut(toAttempt, subjects, context, {
      shouldStop: () => Boolean(halt || crash || signal.aborted || hasEnough?.()),
      attempt: (...trial) => attempt(...trial).catch((error) => void onThrow(error)),
    });
    halt ??= stranded;
  }
  stock.releaseUnused();
  waiting.forEach(startGrading);
  await Promise.all(gradings);
  if (crash) throw crash;
  return halt;
}
