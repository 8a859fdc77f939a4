import { UsageError } from "../base/errors.ts";
import { groupBy } from "../base/group-by.ts";
import { listSome, plural } from "../base/text.ts";
import { type Board, boardsOf, type Row } from "../decide/board.ts";
import { compareRuns } from "../decide/compare.ts";
import type { Measured } from "../decide/measured.ts";
import { type Choice, shortlistOf } from "../decide/shortlist.ts";
import { type SuiteVersion, suiteVersions } from "../decide/suites.ts";
import { describeLimit, isLimit } from "../run/limits.ts";
import { tally, tallyInWords } from "./causes.ts";
import { percent, range } from "./format.ts";
import { choiceSentence, comparisonSentences } from "./verdict.ts";

// What the HTML and Markdown reports say. All of it is plain text, which each must escape.

export type Section = {
  board: Board;
  /** Absent where no model is ranked. */
  choice?: Choice;
  /** The verdict, and then what it rests on. */
  sentences: string[];
  /** Every run of this suite version, with those that a later one took the place of. */
  runs: Measured[];
};

export type Digest = { headline: string; about: string; sections: Section[]; versions: SuiteVersion[] };

export const isModel = ({ measured }: Row) => !measured.summary.control;
export const isLeader = ({ place, measured }: Row) =>
  (place === "best" || place === "tied") && Boolean(measured.summary.score);
const rankedOf = ({ rows }: Board) => rows.filter(({ place }) => place !== "unranked");

/** Of two runs, the one given first is the incumbent. */
function sentencesOf(choice: Choice, given: Measured[]): string[] {
  const rows = rankedOf(choice.board).sort((a, b) => given.indexOf(a.measured) - given.indexOf(b.measured));
  const [first, second] = rows.map(({ measured, name }) => ({
    ...measured,
    summary: { ...measured.summary, label: name },
  }));
  if (first?.summary.interval && !second) {
    const { label, score, n, interval } = first.summary;
    const partial = rows[0]?.partial ? [`This score is partial: ${rows[0].partial}.`] : [];
    return [
      `${label} scored ${percent(score ?? 0)} on ${plural(n, "item")}.`,
      `Its 95% interval is ${range(interval)}.`,
      ...partial,
    ];
  }
  try {
    if (first && second && rows.length === 2 && choice.leaders.length > 0)
      return comparisonSentences(compareRuns(first, second));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return ["No verdict: no item is scored in both runs."];
  }
  return [choiceSentence(choice)];
}

/** The sentence for a field of several leaders names them all, which is too long for a headline. */
function briefVerdict({ board, choice, sentences: [verdict = ""] }: Section): string {
  if (rankedOf(board).length < 3 || (choice?.leaders.length ?? 0) < 2) return verdict;
  const tied = board.rows.filter(isLeader);
  return tied.length > 1
    ? `${tied.length} models tie for best on ${board.name}.`
    : `${tied[0]?.name} leads so far.`;
}

function headlineOf(sections: Section[], models: string[]): string {
  const decided = sections.filter(({ choice }) => choice);
  if (models.length === 0) return "Only scripted controls ran, so no model is ranked.";
  if (decided.length === 0) return `Measurements of ${listSome(models, 3)}, with no score to rank by.`;
  if (decided[0] && decided.length === 1) return briefVerdict(decided[0]);
  if (models.length === 1) return `${models[0]} was measured on ${plural(sections.length, "suite")}.`;
  const contests = decided.map(({ board }) => rankedOf(board)).filter((rows) => rows.length > 1);
  if (contests.length === 0) return "No two models ran the same items, so none is ranked against another.";
  const won = contests.filter((rows) => rows.some(isLeader));
  if (won.length === 0) return "Where models were compared, none scored above 0.";
  if (won.flat().every(({ place }) => place !== "behind")) return "These items show no clear winner.";
  const everywhere = models.filter((label) =>
    won.every((rows) => rows.some((row) => isLeader(row) && row.measured.header.label === label)),
  );
  if (everywhere.length === 0) return "No one model is shown to lead everywhere. Choose by role.";
  return `${listSome(everywhere, 3)} ${everywhere.length > 1 ? "are" : "is"} best, or tied for best, wherever models were compared.`;
}

/** `ranked` are those of the runs that get a row. The sections come in the order of the roles. */
export function digestOf(runs: Measured[], ranked: Measured[]): Digest {
  const boards = boardsOf(ranked);
  const choices = shortlistOf(boards);
  const versions = suiteVersions(runs);
  const sections = [...new Set([...choices.map(({ board }) => board), ...boards])].map((board): Section => {
    const choice = choices.find((each) => each.board === board);
    const own = versions.find((version) => version.runs.some((run) => run === board.rows[0]?.measured));
    return { board, choice, sentences: choice ? sentencesOf(choice, runs) : [], runs: own?.runs ?? [] };
  });
  const ofModels = runs.filter(({ summary }) => !summary.control);
  const models = [...new Set(ofModels.map(({ header }) => header.label))];
  const days = runs.map(({ header }) => header.startedAt.slice(0, 10)).sort();
  const about = [
    `${plural(runs.length, "run")} of ${plural(models.length, "model")}`,
    [...new Set([days[0], days.at(-1)])].join(" to "),
    listSome([...new Set(ofModels.map(({ header }) => header.hardware))], 2),
  ];
  return {
    headline: headlineOf(sections, models),
    about: about.filter(Boolean).join(" · "),
    sections,
    versions,
  };
}

export function describeSuite({ rows, items, version }: Board): string {
  return `${rows[0]?.measured.instrument.purpose} · ${plural(items, "item")} · suite version ${version}`;
}

/** A low score means little without the limits that cut the model short, or the flags of a faulty set-up. */
function notesOn({ summary: { notes = [], items }, header }: Measured): string[] {
  const limits = new Set(
    items.flatMap(({ status, cause }) => (status === "scored" && isLimit(cause) ? cause : [])),
  );
  const flags = tally(items.flatMap((item) => item.flags)).map(tallyInWords);
  return [
    ...notes,
    ...[...limits].map((limit) => `Some attempts fell short at ${describeLimit(limit, header)}.`),
    ...(flags.length > 0 ? [`Attempts flagged ${flags.join(", ")}.`] : []),
  ];
}

/** Each note once, with the models that it holds for unless that is all of them. */
export function notesOf(board: Board): string[] {
  const rows = board.rows.filter(isModel);
  const notes = rows.flatMap(({ name, measured }) => notesOn(measured).map((note) => ({ name, note })));
  return groupBy(notes, ({ note }) => note).map(([note, holders]) =>
    holders.length === rows.length ? note : `${holders.map(({ name }) => name).join(", ")}: ${note}`,
  );
}

export const HOW_TO_READ =
  "A score is the mean over items, with repeats averaged. Its 95% interval speaks of items like these, on these " +
  "codebases. A tie means that these items do not show a model to be behind the best. Errors and skips are left out " +
  "of the score. A control is a script with known answers, not a model.";
