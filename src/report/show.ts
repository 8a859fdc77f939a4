import { UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { didYouMean } from "../base/suggest.ts";
import { listSome, shellQuote } from "../base/text.ts";
import type { CallOptions } from "../run/context.ts";
import { createLogger } from "../run/events.ts";
import { findRun, runNamed } from "../run/folders.ts";
import type { Instrument } from "../run/instrument.ts";
import { DEFAULT_OUTPUT_DIRECTORY } from "../run/settings.ts";
import { StoredRun } from "../run/store.ts";
import { renderAttempt } from "./transcript.ts";

export type ShowOptions = CallOptions & {
  /** The name or directory of the run. Defaults to the latest. */
  run?: string;
  id: string;
  loadInstrument(name: string): Promise<Instrument>;
};

/** The stored attempts at the item `id`, each with its outcome, and a function that renders them. */
export async function readItemAttempts(call: ShowOptions) {
  const { run: name, id, loadInstrument, out = DEFAULT_OUTPUT_DIRECTORY, programName = "bench" } = call;
  const run = new StoredRun(findRun(out, name, undefined, createLogger(call)), "read");
  const instrument = await loadInstrument(run.header.instrument);
  const standings = run.slots().flatMap((slot) => (slot.id === id && run.standing(slot)) || []);
  if (standings.length === 0) {
    if (name === undefined && runNamed(out, id))
      throw new UsageError(
        `${id} is a run. Name one of its items after it, or see them all with: ${programName} report ${shellQuote(id)}`,
      );
    const attempted = run.attemptedIds();
    throw new UsageError(
      `${displayPath(run.folder)} has no attempt at "${id}".${didYouMean(id, attempted)} It has: ${listSome(attempted, 40) || "none"}.`,
    );
  }

  const records = standings.map((standing) => {
    const attempt = run.readAttempt(standing);
    return { ...attempt, outcome: run.readGrade(standing)?.outcome ?? attempt.fault };
  });
  const getExhibits = ({ fault, evidence }: (typeof records)[number]) =>
    fault ? [] : (instrument.exhibits?.(instrument.evidence.parse(evidence)) ?? []);
  const render = () =>
    records.map((record) => renderAttempt(record, record.outcome, getExhibits(record))).join("\n\n\n");
  return { records, render };
}
