import type { Board } from "../../decide/board.ts";
import { describeSuite, isModel, notesOf, type Section } from "../digest.ts";
import { mayIncludeContent } from "../privacy.ts";
import { groupTables, isUnscored, labelOf, runsTable, speedTable } from "../tables.ts";
import { renderFailures } from "./failures.ts";
import { renderFrontier } from "./frontier.ts";
import { renderGrid } from "./grid.ts";
import { renderHeatMaps } from "./heat-map.ts";
import { type Content, dataTable, html, type Markup } from "./markup.ts";
import { renderScores } from "./scores.ts";

/** More notes than this would bury the rest, and start folded. */
const MOST_OPEN_NOTES = 4;

function folded(title: string, content: Content, isOpen = false): Markup {
  return html`<details class="more" ${isOpen && "open"}><summary>${title}</summary>${content}</details>`;
}

export function withNamesBold(sentence: string, { rows }: Board): Content {
  const names = rows.map(({ name }) => RegExp.escape(name)).sort((a, b) => b.length - a.length);
  const parts = sentence.split(new RegExp(`(?<=^| )(${names.join("|")})(?=[,.]?(?: |$))`));
  return parts.map((part, index) => (index % 2 ? html`<b class="model">${part}</b>` : part));
}

/** The verdict, unless the headline has just given it, and what it rests on. */
export function renderVerdict(
  { board, sentences: [verdict, ...grounds] }: Section,
  headline?: string,
): Content {
  return [
    verdict && verdict !== headline && html`<p>${withNamesBold(verdict, board)}</p>`,
    grounds.length > 0 && html`<ul class="grounds">${grounds.map((ground) => html`<li>${ground}</li>`)}</ul>`,
  ];
}

/** One suite version. Its verdict is left out where the top of the page has just given it. */
export function renderSection(
  section: Section,
  id: string,
  { hasVerdict, includeTranscripts }: { hasVerdict: boolean; includeTranscripts: boolean },
): Markup {
  const { board, runs } = section;
  const { rows } = board;
  const notes = notesOf(board);
  const groups = groupTables(board);
  // An instrument's tables may quote its items, as the expected tools in a confusion table do.
  const figures = rows
    .filter(({ measured }) => mayIncludeContent(measured.header, includeTranscripts))
    .flatMap((row) =>
      (row.measured.summary.tables ?? []).map((table) => ({
        ...table,
        title: `${labelOf(row)} · ${table.title}`,
      })),
    );
  const titled = (tables: typeof groups) =>
    tables.map((table) => html`<h4>${table.title}</h4>${dataTable(table)}`);
  const scored = () => [
    renderScores(board),
    board.instrument === "needle" && renderHeatMaps(rows),
    renderFrontier(rows),
    renderGrid(rows, id),
  ];
  return html`<section id="${id}">
    <h2>${board.name}</h2>
    <p class="note">${describeSuite(board)}</p>
    ${hasVerdict && renderVerdict(section)}
    ${isUnscored(board) ? dataTable(speedTable(board)) : scored()}
    ${renderFailures(rows.filter(isModel))}
    ${notes.length > 0 && folded("Notes", html`<ul class="note">${notes.map((note) => html`<li>${note}</li>`)}</ul>`, notes.length <= MOST_OPEN_NOTES)}
    ${groups.length > 0 && folded("Scores by group", titled(groups))}
    ${figures.length > 0 && folded("Each model's figures", titled(figures))}
    ${folded("Runs and their settings", dataTable(runsTable(runs)))}
  </section>`;
}
