import { oneLine } from "../base/text.ts";
import type { Board } from "../decide/board.ts";
import { failuresOf, tally, tallyInWords, unscoredOf } from "./causes.ts";
import { type Digest, describeSuite, HOW_TO_READ, notesOf, type Section } from "./digest.ts";
import { percent, range } from "./format.ts";
import { placeName, rowNotes } from "./shortlist.ts";
import {
  groupTables,
  isUnscored,
  labelOf,
  runsTable,
  SPEED_COLUMNS,
  speedTable,
  type Table,
} from "./tables.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** No markup, link or list, wherever it stands. An underscore within a word is none, and q4_K_M stays readable. */
function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(
      /[\\`*[\]|~#$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= |$)/gi,
      "\\$&",
    )
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? "");
}

function table({ title, heading, rows }: Table): string[] {
  const line = (cells: string[]) => `| ${cells.map(escapeMarkdown).join(" | ")} |`;
  const lines = [line(heading), `|${" --- |".repeat(heading.length)}`, ...rows.map(line)];
  return rows.length > 0 ? [`### ${escapeMarkdown(title)}`, lines.join("\n")] : [];
}

const list = (lines: string[]) => lines.map((line) => `- ${escapeMarkdown(line)}`).join("\n");

function scoreTable(board: Board): Table {
  return {
    title: "Scores",
    heading: ["model", "place", "score", "95% interval", ...SPEED_COLUMNS.map(([name]) => name), ""],
    rows: board.rows.map((row) => {
      const { score, interval } = row.measured.summary;
      const scores = score === null || !interval ? ["–", "–"] : [percent(score), range(interval)];
      return [
        row.name,
        placeName(row, board),
        ...scores,
        ...SPEED_COLUMNS.map(([, cell]) => cell(row)),
        rowNotes(row),
      ];
    }),
  };
}

function failureTable({ rows }: Board): Table {
  const cellsOf = (...causes: string[][]) => causes.map((words) => tally(words).map(tallyInWords).join(", "));
  return {
    title: "Why tasks failed",
    heading: ["model", "fell short", "left out of the score"],
    rows: rows
      .map((row) => [
        labelOf(row),
        ...cellsOf(failuresOf(row.measured.summary), unscoredOf(row.measured.summary)),
      ])
      .filter(([, ...cells]) => cells.some(Boolean)),
  };
}

function section({ board, sentences, runs }: Section): string[] {
  return [
    `## ${escapeMarkdown(board.name)}`,
    escapeMarkdown(describeSuite(board)),
    escapeMarkdown(sentences.join(" ")),
    ...table(isUnscored(board) ? speedTable(board) : scoreTable(board)),
    list(notesOf(board)),
    ...[failureTable(board), ...groupTables(board), runsTable(runs)].flatMap(table),
  ];
}

/** The verdict and the scores, for a pull request or a forum. It holds no transcript and no source. */
export function renderMarkdown({ headline, about, sections }: Digest): string {
  const roles = sections.flatMap(({ choice, board, sentences }) =>
    choice ? `${choice.role} (${board.name}): ${sentences[0]}` : [],
  );
  const parts = [
    `# ${escapeMarkdown(headline)}`,
    escapeMarkdown(about),
    roles.length > 1 && list(roles),
    ...sections.flatMap(section),
    "---",
    HOW_TO_READ,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
