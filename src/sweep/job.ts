import type { Item } from "../run/instrument.ts";
import { type Header, type Slot, slotsOf } from "../run/records.ts";
import { inSeededOrder } from "../run/select.ts";
import type { Settings } from "../run/settings.ts";
import { StoredRun } from "../run/store.ts";
import { mean } from "../stats/estimate.ts";
import { balancingWeights, HEAT, type Mark } from "../stats/race.ts";
import { type Contender, getJudgeModel, type Suite } from "./plan.ts";

/** One contender on one suite. Its progress is read from its run, so a resumed sweep needs nothing else. */
export class SweepJob {
  /** Absent until the model has first been loaded. */
  run?: StoredRun;
  /** Why it cannot go on in this sweep. */
  rejectionReason?: string;
  /** Why its last batch stopped early. It is retried in the next round. */
  halt?: string;
  readonly slots: Slot[];
  readonly weights?: number[];
  private readonly items: Item[];
  private readonly clocked = { seconds: 0, attempts: 0 };

  constructor(
    readonly contender: Contender,
    readonly suite: Suite,
    readonly settings: Settings,
  ) {
    const { balancedBy, runsAlone } = suite.instrument;
    // The first N are the sample of `--limit N`. Items that are timed build on each other, and keep their order.
    const items = runsAlone ? suite.items : inSeededOrder(suite.items, settings.seed);
    this.items = items;
    this.slots = slotsOf(items, settings.repeats);
    if (balancedBy) this.weights = balancingWeights(items.map(({ groups }) => groups[balancedBy] ?? ""));
  }

  /** The test needs a shuffled order, scores as it goes, and items left to save. */
  get canRace(): boolean {
    const { runsAlone, gradesLast, isUnscored } = this.suite.instrument;
    return !runsAlone && !gradesLast && !isUnscored && this.items.length > HEAT;
  }

  get isDropped(): boolean {
    return this.run?.header.stoppedFor === "behind";
  }

  /** Of first attempts alone, since repeats are not more items. Quick grades come early, so none counts past a gap. */
  marks(): Mark[] {
    const marks: Mark[] = [];
    for (const { id } of this.items) {
      const outcome = this.run?.standing({ id, repeat: 0 })?.outcome;
      if (!outcome) break;
      marks.push(outcome.status === "scored" ? outcome.score : outcome.status);
    }
    return marks;
  }

  unattempted(upTo = Infinity): Slot[] {
    return this.slots.slice(0, upTo).filter((slot) => !this.run?.standing(slot));
  }

  /** With the errors. A skip would only be skipped again, and is not worth loading a model for. */
  toAttempt(upTo = Infinity): Slot[] {
    return this.slots.slice(0, upTo).filter((slot) => {
      const standing = this.run?.standing(slot);
      return !standing || (standing.hasFault && standing.outcome?.status === "error");
    });
  }

  toGrade(): Slot[] {
    const done = getJudgeModel(this.suite) ? ["scored"] : ["scored", "skipped"];
    return this.slots.filter((slot) => {
      const standing = this.run?.standing(slot);
      return standing?.hasFault === false && !done.includes(standing.outcome?.status ?? "");
    });
  }

  clock(seconds: number, attempts: number): void {
    this.clocked.seconds += seconds;
    this.clocked.attempts += attempts;
  }

  /** The clock is the better guide when grading, not the model, is what holds things up. */
  secondsEach(): number {
    const stored = this.slots.flatMap((slot) => {
      const standing = this.run?.standing(slot);
      return standing?.hasFault === false ? standing.cost.seconds / this.settings.concurrency : [];
    });
    const each = Math.max(
      mean(stored) || 0,
      this.clocked.attempts && this.clocked.seconds / this.clocked.attempts,
    );
    // Nothing is known of the judge, so it is taken to read an answer in the time that it took to write.
    return getJudgeModel(this.suite) ? 2 * each : each;
  }

  /** Stores why the run is left unfinished, or that it no longer is. */
  setStoppedFor(stoppedFor: Header["stoppedFor"]): void {
    if (!this.run || this.run.header.stoppedFor === stoppedFor) return;
    using run = new StoredRun(this.run.folder, "write");
    run.writeHeader({ ...run.header, stoppedFor });
    this.run = run;
  }
}
