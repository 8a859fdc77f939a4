import { rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf, RunHalted } from "../base/errors.ts";
import { fingerprint } from "../base/hash.ts";
import { redactSecrets } from "../base/secrets.ts";
import { writeJsonAtomically } from "../base/write-atomically.ts";
import { type Cost, costOf } from "./cost.ts";
import { formatWriteError, writeReserve } from "./disk-space.ts";
import { readUnredactedHeader } from "./folders.ts";
import { Journal, type Position } from "./journal.ts";
import { lockRun } from "./lock.ts";
import {
  type Attempt,
  attemptSchema,
  type Grade,
  gradeSchema,
  type Header,
  type Outcome,
  type Slot,
  slotKey,
  slotsOf,
} from "./records.ts";
import { redactAttempt, redactGrade, redactHeader } from "./redact.ts";

/** What stays in memory of an item and repeat. Transcripts and gate output stay on disk. */
export type Standing = {
  attempt: string;
  hasFault: boolean;
  endpoint?: string;
  concurrency: number;
  flags: string[];
  cost: Cost;
  attemptAt: Position;
  /** Absent while the attempt awaits its grade. */
  outcome?: Outcome;
  itemHash?: string;
  gradeAt?: Position;
};

/** A run's folder. */
export class StoredRun {
  header: Header;
  private readonly standings = new Map<string, Standing>();
  private readonly attempts: Journal<Attempt>;
  private readonly grades: Journal<Grade>;
  private readonly reserve: string;
  private readonly unlock?: () => void;

  constructor(
    readonly folder: string,
    mode: "read" | "write",
  ) {
    const storedHeader = readUnredactedHeader(folder);
    this.header = redactHeader(storedHeader);
    this.attempts = new Journal(join(folder, "attempts.jsonl"), attemptSchema, redactAttempt);
    this.grades = new Journal(join(folder, "grades.jsonl"), gradeSchema, redactGrade);
    this.reserve = join(folder, "reserve");
    if (mode === "write") this.unlock = lockRun(folder);
    try {
      if (mode === "write") this.prepareForWriting(storedHeader);
      for (const [attempt, position] of this.attempts.scan()) this.noteAttempt(attempt, position);
      for (const [grade, position] of this.grades.scan()) this.noteGrade(grade, position);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  slots(): Slot[] {
    return slotsOf(this.header.items, this.header.settings.repeats);
  }

  standing(slot: Slot): Standing | undefined {
    return this.standings.get(slotKey(slot));
  }

  /** The items that have an attempt. */
  attemptedIds(): string[] {
    return [...new Set(this.slots().flatMap((slot) => (this.standing(slot) ? slot.id : [])))];
  }

  readAttempt({ attemptAt }: Standing): Attempt {
    return this.attempts.read(attemptAt);
  }

  readGrade({ gradeAt }: Standing): Grade | undefined {
    return gradeAt && this.grades.read(gradeAt);
  }

  addAttempt(attempt: Attempt): void {
    this.write(() => this.noteAttempt(redactAttempt(attempt), this.attempts.append(attempt)));
  }

  addGrade(grade: Grade): void {
    this.write(() => this.noteGrade(redactGrade(grade), this.grades.append(grade)));
  }

  writeHeader(header: Header): void {
    this.header = redactHeader(header);
    this.write(() => writeJsonAtomically(join(this.folder, "run.json"), this.header));
  }

  writeSummary(summary: object): void {
    this.write(() => writeJsonAtomically(join(this.folder, "summary.json"), redactSecrets(summary)));
  }

  close(): void {
    this.attempts.close();
    this.grades.close();
    if (this.unlock) rmSync(this.reserve, { force: true });
    this.unlock?.();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** Throws if the reserve does not fit, since a reply could then be lost. */
  private prepareForWriting(storedHeader: Header): void {
    try {
      // An earlier release stored a key. The journals go first: only the header identifies the key in them.
      if (fingerprint(storedHeader) !== fingerprint(this.header)) {
        this.attempts.rewriteRedacted();
        this.grades.rewriteRedacted();
        writeJsonAtomically(join(this.folder, "run.json"), this.header);
      }
      writeReserve(this.reserve);
    } catch (error) {
      if (!codeOf(error)) throw error;
      throw new RunHalted("storage", formatWriteError(this.folder, error), { cause: error });
    }
  }

  /** On a full disk the record is stored out of the reserve, and then the run halts. */
  private write(store: () => void): void {
    try {
      store();
    } catch (error) {
      rmSync(this.reserve, { force: true });
      try {
        store();
      } catch {
        // The first error is the one to report.
      }
      throw new RunHalted("storage", formatWriteError(this.folder, error), { cause: error });
    }
  }

  private noteAttempt(attempt: Attempt, attemptAt: Position): void {
    const { fault, flags, concurrency } = attempt;
    const standing = {
      attempt: attempt.attempt,
      hasFault: Boolean(fault),
      endpoint: attempt.endpoint ?? this.header.settings.endpoint,
      concurrency,
      flags,
      cost: costOf(attempt),
      attemptAt,
    };
    this.standings.set(slotKey(attempt), { ...standing, outcome: fault });
  }

  private noteGrade(grade: Grade, gradeAt: Position): void {
    const standing = this.standing(grade);
    if (standing?.attempt !== grade.attempt) return;
    const { outcome, itemHash } = grade;
    const brief =
      outcome.status === "scored"
        ? { ...outcome, checks: outcome.checks.map(({ name, passed }) => ({ name, passed })) }
        : outcome;
    Object.assign(standing, { outcome: brief, itemHash, gradeAt });
  }
}
