import { groupBy } from "../base/group-by.ts";
import type { Board, Row } from "../decide/board.ts";
import type { Measured } from "../decide/measured.ts";
import type { Figures } from "../run/instrument.ts";
import { mean } from "../stats/estimate.ts";
import { isModel } from "./digest.ts";
import { percent, shown } from "./format.ts";
import { LEDGER_COLUMNS } from "./ledger.ts";
import { rowNotes } from "./shortlist.ts";
import { rate } from "./verdict.ts";

// The tables that the HTML and Markdown reports share, in plain text.

export type Table = NonNullable<Figures["tables"]>[number];

export const labelOf = (row: Row) => (isModel(row) ? row.name : `${row.name} (scripted control)`);

export function secondsPerItem({ measured }: Row): number | undefined {
  const seconds = [...measured.items.values()].flatMap(({ seconds }) => seconds ?? []);
  return mean(seconds) || undefined;
}

const knownRate = (value: number | null | undefined) => (value == null ? "unknown" : rate(value));

/** A control has no speed. */
const ofModel = (cell: (row: Row) => string) => (row: Row) => (isModel(row) ? cell(row) : "–");

export const SPEED_COLUMNS = Object.entries({
  "solved/hour": ofModel((row) => rate(row.solvedPerHour)),
  "per item": ofModel((row) => shown.time(1000 * (secondsPerItem(row) ?? 0) || undefined)),
  "tokens/s": ofModel(({ measured }) => knownRate(measured.summary.metrics.tokensPerSecond)),
});

export const isUnscored = ({ rows }: Board) => rows.some(({ measured }) => measured.instrument.isUnscored);

/** For an instrument that has metrics and no score. */
export function speedTable({ rows }: Board): Table {
  return {
    title: "Speed",
    heading: ["model", "tokens/s", "prefill tokens/s", "first token", ""],
    rows: rows.map((row) => {
      const { tokensPerSecond, prefillTokensPerSecond, timeToFirstTokenMs } = row.measured.summary.metrics;
      const figures = [
        knownRate(tokensPerSecond),
        knownRate(prefillTokensPerSecond),
        shown.time(timeToFirstTokenMs ?? undefined),
      ];
      return [labelOf(row), ...figures.map((figure) => (isModel(row) ? figure : "–")), rowNotes(row)];
    }),
  };
}

/** One for each axis, such as codebase or difficulty, that has several groups. */
export function groupTables({ rows }: Board): Table[] {
  const members = rows.flatMap(({ measured }) =>
    Object.entries(measured.summary.groups).flatMap(([axis, groups]) =>
      Object.keys(groups).map((name) => ({ axis, name })),
    ),
  );
  return groupBy(members, ({ axis }) => axis).flatMap(([axis, found]) => {
    const names = [...new Set(found.map(({ name }) => name))];
    const cellsOf = ({ measured }: Row) => {
      const groups = new Map(Object.entries(measured.summary.groups[axis] ?? {}));
      return names
        .map((name) => groups.get(name))
        .map((group) => (group ? `${percent(group.score)} of ${group.n}` : "–"));
    };
    return names.length > 1
      ? {
          title: `By ${axis}`,
          heading: ["model", ...names],
          rows: rows.map((row) => [labelOf(row), ...cellsOf(row)]),
        }
      : [];
  });
}

export function runsTable(runs: Measured[]): Table {
  const { "": notes, ...ledger } = LEDGER_COLUMNS;
  const columns: typeof LEDGER_COLUMNS = {
    ...ledger,
    hardware: ({ header }) => header.hardware,
    ...(notes && { "": notes }),
  };
  return {
    title: "Runs and their settings",
    heading: Object.keys(columns),
    rows: runs.map((run) => Object.values(columns).map((cell) => cell(run))),
  };
}
