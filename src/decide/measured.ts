import { z } from "zod";
import { UsageError } from "../base/errors.ts";
import { fingerprint } from "../base/hash.ts";
import { displayPath } from "../base/paths.ts";
import { listRuns } from "../run/folders.ts";
import type { Instrument, Item } from "../run/instrument.ts";
import type { Header } from "../run/records.ts";
import { type Standing, StoredRun } from "../run/store.ts";
import { type Summary, summarize } from "../run/summary.ts";
import { mean, sum } from "../stats/estimate.ts";

/**
 * Why a repeat has no score. "window" is a prompt that does not fit. "skipped" says nothing about the model, and
 * neither does "spared": a sweep stopped before it, in an order that was shuffled.
 */
export type Gap = "error" | "notRun" | "window" | "skipped" | "spared";

/** One item of a run, over all its repeats. */
export type ItemScore = Pick<Item, "id" | "groups"> & {
  /** Of the item as it was asked and as it was last graded. */
  version: string;
  /** The mean of the scored repeats. */
  score?: number;
  seconds?: number;
  /** The least and the most that the mean could be, were every repeat scored but those that a sweep spared. */
  bounds: [number, number];
  /** Whether a scored repeat fell short by outgrowing the context window. */
  hasOverflow: boolean;
  gap?: Gap;
};

/** A stored run, read for deciding between models. */
export type Measured = {
  run: StoredRun;
  header: Header;
  instrument: Instrument;
  summary: Summary;
  items: Map<string, ItemScore>;
  /** Each judge that gave one of its grades. */
  judges: { model: string; hash: string }[];
};

const WINDOW_CAUSES = ["context_overflow", "truncated_prompt"];
export const GAPS_BY_WEIGHT: Gap[] = ["error", "notRun", "window", "skipped", "spared"];

function gapOf(standing: Standing | undefined, { stoppedFor }: Header): Gap | undefined {
  if (!standing) return stoppedFor ? "spared" : "notRun";
  const { outcome } = standing;
  if (outcome?.status === "scored") return undefined;
  if (!outcome || outcome.cause === "no_judge") return "notRun";
  if (outcome.status === "error") return "error";
  return WINDOW_CAUSES.includes(outcome.cause) ? "window" : "skipped";
}

function scoreItem(run: StoredRun, { id, groups, askedHash, hash }: Header["items"][number]): ItemScore {
  const { repeats } = run.header.settings;
  const standings = Array.from({ length: repeats }, (_, repeat) => run.standing({ id, repeat }));
  const scored = standings.flatMap((standing) =>
    standing?.outcome?.status === "scored" ? { ...standing, ...standing.outcome } : [],
  );
  const scores = scored.map(({ score }) => score);
  const gradedAs = [...new Set(scored.map(({ itemHash }) => itemHash))].sort();
  const gaps = standings.map((standing) => gapOf(standing, run.header));
  const due = gaps.filter((gap) => gap !== "spared").length || repeats;
  return {
    id,
    groups,
    version: [askedHash, ...(scored.length > 0 ? gradedAs : [hash])].join(" "),
    ...(scored.length > 0 && { score: mean(scores), seconds: mean(scored.map(({ cost }) => cost.seconds)) }),
    bounds: [sum(scores) / due, (sum(scores) + due - scores.length) / due],
    hasOverflow: scored.some(({ cause, score }) => score < 1 && cause === "context_overflow"),
    gap: GAPS_BY_WEIGHT.find((gap) => gaps.includes(gap)),
  };
}

export const wasDropped = ({ header, summary }: Measured) =>
  header.stoppedFor === "behind" && summary.notRun > 0;

/** The share of the loaded model that was outside VRAM, where the server tells. */
export function spillOf({ header: { memory }, summary: { metrics } }: Measured): number | undefined {
  const share = memory?.bytes ? memory.vramBytes / memory.bytes : (metrics.vramShare ?? undefined);
  return share === undefined ? undefined : Math.max(0, 1 - share);
}

const judgeSchema = z.looseObject({ model: z.string() });

function judgesOf({ items }: Summary): Measured["judges"] {
  const pins = items.flatMap((item) =>
    item.status === "scored" && item.facts?.judge ? judgeSchema.parse(item.facts.judge) : [],
  );
  const byHash = new Map(pins.map((pin) => [fingerprint(pin), pin.model]));
  return [...byHash].map(([hash, model]) => ({ model, hash })).sort((a, b) => a.hash.localeCompare(b.hash));
}

export async function openMeasured(
  folder: string,
  loadInstrument: (name: string) => Promise<Instrument>,
): Promise<Measured> {
  const run = new StoredRun(folder, "read");
  const { header } = run;
  const instrument = await loadInstrument(header.instrument);
  const summary = summarize(run, instrument);
  const items = new Map(header.items.map((item) => [item.id, scoreItem(run, item)]));
  return { run, header, instrument, summary, items, judges: judgesOf(summary) };
}

/** Newest first. One that is damaged, or from a later release, is named and does not keep the rest from opening. */
export async function openAllIn(
  out: string,
  loadInstrument: (name: string) => Promise<Instrument>,
  log: (line: string) => void,
): Promise<Measured[]> {
  const opened = listRuns(out, undefined, log).map(({ folder }) =>
    openMeasured(folder, loadInstrument).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      log(`Passing over ${displayPath(folder)}. ${error.message}`);
      return [];
    }),
  );
  return (await Promise.all(opened)).flat();
}
