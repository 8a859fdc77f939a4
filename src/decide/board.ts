import { groupBy } from "../base/group-by.ts";
import { plural } from "../base/text.ts";
import { formatAgent } from "../run/agent-info.ts";
import { mean, sum } from "../stats/estimate.ts";
import { NOISE, signFlipP } from "../stats/sign-flip.ts";
import { changesOf, SIGNIFICANT, weighted } from "./difference.ts";
import { type Gap, type ItemScore, type Measured, spillOf, wasDropped } from "./measured.ts";
import { getContenderKey, type SuiteVersion, suiteVersions } from "./suites.ts";

/** "tied" is not shown to be behind the best. "unsettled" is the same, but what the run lacks could change that. */
export type Place = "best" | "tied" | "unsettled" | "behind" | "unranked";

export type Row = {
  measured: Measured;
  /** The run's label, with its agent if the rows' agents differ, and its time if that is still ambiguous. */
  name: string;
  place: Place;
  /** Why the score is not over all the items. */
  partial?: string;
  /** Scores added up, for each hour that their attempts took. */
  solvedPerHour?: number;
  spill?: number;
};

/** One suite version's runs, best first. */
export type Board = Omit<SuiteVersion, "runs"> & { items: number; rows: Row[] };

export function partialOf({ header, items }: Measured): string | undefined {
  const count = (...gaps: Gap[]) => [...items.values()].filter(({ gap }) => gap && gaps.includes(gap)).length;
  const stop = { behind: "dropped as clearly behind, ", budget: "out of time, ", none: "" }[
    header.stoppedFor ?? "none"
  ];
  const reasons: [number, (some: number) => string][] = [
    [count("notRun", "spared"), (some) => `${stop}${some} of ${items.size} not finished`],
    [count("error"), (some) => plural(some, "error")],
    [count("window"), (some) => `${some} beyond its window`],
    [count("skipped"), (some) => `${some} skipped`],
  ];
  return reasons.flatMap(([some, describe]) => (some > 0 ? describe(some) : [])).join(", ") || undefined;
}

export function solvedPerHour({ summary: { items, score, control } }: Measured): number | undefined {
  const scored = items.filter((item) => item.status === "scored");
  const hours = sum(scored.map(({ seconds }) => seconds)) / 3600;
  return score === null || control || hours === 0 ? undefined : sum(scored.map((item) => item.score)) / hours;
}

/** A budget gives some runs fewer items than others. One that met half as many as the furthest is placed like it. */
function cutToFit(runs: Measured[]): Measured[] {
  const furthest = Math.max(...runs.map(({ summary }) => summary.n));
  return runs.filter(({ header, summary }) => header.stoppedFor === "budget" && 2 * summary.n >= furthest);
}

/** What is sure of a run's score, so that none leads by having left out the hard items, or by having had more time. */
function leadersFirst(runs: Measured[]): Measured[] {
  const cut = cutToFit(runs);
  const isForAll = ({ id }: ItemScore) =>
    runs.every((run) => {
      const { gap, score } = run.items.get(id) ?? {};
      return gap !== "skipped" && !(gap === "spared" && score === undefined && cut.includes(run));
    });
  const floorOf = ({ items, instrument }: Measured) =>
    mean(weighted([...items.values()].filter(isForAll), instrument.balancedBy, ({ bounds }) => bounds[0]));
  const keyed = runs.map((run) => ({ run, floor: floorOf(run) || 0, rate: solvedPerHour(run) ?? 0 }));
  return keyed
    .sort((a, b) => (Math.abs(a.floor - b.floor) > NOISE ? b.floor - a.floor : b.rate - a.rate))
    .map(({ run }) => run);
}

/** A prompt beyond the window is work that the model cannot do. */
function scoreOf({ gap, score }: ItemScore): number | undefined {
  return score ?? (gap === "window" ? 0 : undefined);
}

/** An error on either side counts in the favour of `run`, and so does what the rival was interrupted before. */
function isClearlyBehind(run: Measured, rival: Measured, rivals: number): boolean {
  const pairs = [...run.items.values()].flatMap((own) => {
    const theirs = rival.items.get(own.id) as ItemScore;
    const incumbent = theirs.gap === "error" || theirs.gap === "notRun" ? theirs.bounds[0] : scoreOf(theirs);
    const challenger = own.gap === "error" ? own.bounds[1] : scoreOf(own);
    return incumbent === undefined || challenger === undefined ? [] : { ...own, incumbent, challenger };
  });
  const changes = changesOf(pairs, run.instrument.balancedBy);
  // The more rivals, the likelier that it trails one by luck. A sweep has allowed for that before it drops anyone.
  return sum(changes) < 0 && signFlipP(changes) < SIGNIFICANT / (wasDropped(run) ? 1 : rivals);
}

/** The run as it would be, had all that it lacks failed (0) or passed (1). */
function finishedWith(run: Measured, end: 0 | 1): Measured {
  const finish = (item: ItemScore): ItemScore =>
    item.gap === "window" || item.gap === "skipped"
      ? item
      : { ...item, score: item.bounds[end], gap: undefined };
  return { ...run, items: new Map([...run.items].map(([id, item]) => [id, finish(item)])) };
}

function formatRowName({ header }: Measured, runs: Measured[]): string {
  const agent = formatAgent(header.agent);
  const sameAgentRuns = runs.filter((run) => formatAgent(run.header.agent) === agent);
  const isAmbiguous = sameAgentRuns.filter((run) => run.header.label === header.label).length > 1;
  const qualifiers = [
    sameAgentRuns.length < runs.length && agent,
    isAmbiguous && header.startedAt.slice(0, 19).replace("T", " "),
  ].filter(Boolean);
  return qualifiers.length > 0 ? `${header.label} (${qualifiers.join(", ")})` : header.label;
}

function rank({ runs, ...suite }: SuiteVersion): Board {
  const isRanked = ({ summary }: Measured) => summary.score !== null && !summary.control;
  const ranked = leadersFirst(runs.filter(isRanked));
  const trails = (run: Measured, rivals: Measured[]) =>
    rivals.some((rival) => isClearlyBehind(run, rival, ranked.length - 1));
  const behind = ranked.filter((run) => trails(run, ranked));
  const leader = ranked.find((run) => !behind.includes(run)) ?? ranked[0];
  const cut = cutToFit(ranked);
  function placeOf(run: Measured): Place {
    if (!leader || !isRanked(run)) return "unranked";
    if (run === leader) return "best";
    if (behind.includes(run)) return "behind";
    const lags = run.summary.notRun > leader.summary.notRun && !cut.includes(run);
    if (!lags && run.summary.counts.error === 0) return "tied";
    const couldMove = trails(finishedWith(run, 0), ranked) || trails(leader, [finishedWith(run, 1)]);
    return couldMove ? "unsettled" : "tied";
  }
  const rows = [...ranked, ...runs.filter((run) => !isRanked(run))].map((measured): Row => {
    return {
      measured,
      name: formatRowName(measured, runs),
      place: placeOf(measured),
      partial: partialOf(measured),
      solvedPerHour: solvedPerHour(measured),
      spill: spillOf(measured),
    };
  });
  const order: Place[] = ["best", "tied", "unsettled", "behind", "unranked"];
  rows.sort((a, b) => order.indexOf(a.place) - order.indexOf(b.place));
  return { ...suite, items: runs[0].items.size, rows };
}

/** One board for each suite version, with a row for every run given. */
export function boardsOf(runs: Measured[]): Board[] {
  return suiteVersions(runs).map(rank);
}

/** Of each contender and window on each suite version, the newest finished run, or else the newest. */
export function latestRuns(all: Measured[]): Measured[] {
  const keyOf = ({ header }: Measured) => `${getContenderKey(header)} ${header.deployment.window}`;
  const isFinished = ({ summary }: Measured) => summary.notRun + summary.counts.error === 0;
  return suiteVersions(all).flatMap(({ runs }) =>
    groupBy(runs, keyOf).flatMap(([, own]) => own.find(isFinished) ?? own.slice(0, 1)),
  );
}
