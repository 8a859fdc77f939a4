import pLimit from "p-limit";
import type { Step } from "../model/scripted.ts";
import { scriptedSubject } from "./controls.ts";
import type { BrokenItem, Context, Control, Instrument, Item } from "./instrument.ts";
import { GRADERS } from "./pipeline.ts";
import type { Outcome } from "./records.ts";
import { isBroken } from "./select.ts";
import { overallOf } from "./summary.ts";
import { attemptItem, gradeAttempt, prepareItem } from "./trial.ts";

/** `valid` is null for an item that cannot be checked on this machine. */
export type Verdict = { id: string; valid: boolean | null; problems: string[]; controls: ControlResult[] };
export type ControlResult = { name: string; score: number; cause?: string };

function silence(instrument: Instrument): Control {
  return {
    name: "silence",
    steps: [],
    problemWith: (grade) =>
      grade.score > 0
        ? `A model that says nothing scores ${grade.score}.`
        : instrument.problemWithSilence?.(grade),
  };
}

/**
 * Runs `steps` through the same functions as a run, and returns a function that grades the attempt.
 * A scripted attempt is deterministic, so only its grading is worth repeating.
 */
async function attemptControl(
  instrument: Instrument,
  item: Item,
  steps: Step[],
  context: Context,
): Promise<() => Promise<Outcome>> {
  const trial = {
    item,
    repeat: 0,
    subject: scriptedSubject(() => steps),
    ready: prepareItem(instrument, item, context),
  };
  const { attempt } = await attemptItem(instrument, trial, context);
  // The JSON round trip matches what the store does.
  return async () =>
    (await gradeAttempt(instrument, item, JSON.parse(JSON.stringify(attempt)), context)).outcome;
}

/** What each way of answering without thinking scores at best, as the instrument itself would score it. */
export async function measureFloors(
  instrument: Instrument,
  items: Item[],
  context: Context,
): Promise<Record<string, number>> {
  const floors: Record<string, number> = {};
  for (const { name, variants } of instrument.floors?.(items) ?? []) {
    for (const { stepsFor } of variants) {
      const scores: Parameters<typeof overallOf>[1] = [];
      for (const item of items) {
        const gradeControl = await attemptControl(instrument, item, stepsFor(item), context);
        const outcome = await gradeControl();
        if (outcome.status === "scored") scores.push({ groups: item.groups, score: outcome.score });
      }
      if (scores.length > 0) floors[name] = Math.max(floors[name] ?? 0, overallOf(instrument, scores).score);
    }
  }
  return floors;
}

export async function validateItem(
  instrument: Instrument,
  item: Item | BrokenItem,
  context: Context,
): Promise<Verdict> {
  const { id } = item;
  if (isBroken(item)) return { id, valid: false, problems: [item.problem], controls: [] };
  const problems = instrument.inspect?.(item) ?? [];
  const controls: ControlResult[] = [];

  for (const { name, steps, times = 1, problemWith } of [silence(instrument), ...instrument.controls(item)]) {
    const gradeControl = await attemptControl(instrument, item, steps, context);
    for (let repeat = 0; repeat < times; repeat++) {
      const outcome = await gradeControl();
      if (outcome.status !== "scored") {
        const isUnchecked = outcome.status === "skipped" && problems.length === 0;
        return { id, valid: isUnchecked ? null : false, problems: [...problems, outcome.detail], controls };
      }
      const problem = problemWith(outcome);
      if (problem || repeat === times - 1)
        controls.push({ name, score: outcome.score, cause: outcome.cause });
      if (!problem) continue;
      problems.push(
        repeat > 0
          ? `${problem} It held ${repeat === 1 ? "once" : `${repeat} times`} first, so the task is flaky.`
          : problem,
      );
      break;
    }
  }
  return { id, valid: problems.length === 0, problems, controls };
}

/** Provisions `items` and validates them concurrently. `onVerdict` is called as each one finishes. */
export async function validateItems(
  instrument: Instrument,
  items: (Item | BrokenItem)[],
  context: Context,
  onVerdict: (verdict: Verdict) => void,
): Promise<Verdict[]> {
  await instrument.provision?.(
    items.filter((item): item is Item => !isBroken(item)),
    context,
  );
  return pLimit(GRADERS + 1).map(items, async (item) => {
    const verdict = await validateItem(instrument, item, context);
    onVerdict(verdict);
    return verdict;
  });
}
