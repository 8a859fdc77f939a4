import type { Board, Row } from "../../decide/board.ts";
import { isLeader, isModel } from "../digest.ts";
import { percent, range } from "../format.ts";
import { placeName, rowNotes } from "../shortlist.ts";
import { SPEED_COLUMNS } from "../tables.ts";
import { html, type Markup } from "./markup.ts";

export function nameOf(row: Row): Markup {
  return html`${row.name}${!isModel(row) && html` <i class="tag">control</i>`}`;
}

/** Placed in percent, so that it takes the width of its cell at any size of screen. */
function whisker(score: number, [low, high]: [number, number]): Markup {
  const at = (share: number) => `${(100 * share).toFixed(1)}%`;
  return html`<svg class="whisker" aria-hidden="true">
    <line class="track" x1="0" x2="100%" y1="7" y2="7"/>
    <line class="span" x1="${at(low)}" x2="${at(high)}" y1="7" y2="7"/>
    <circle cx="${at(score)}" cy="7" r="5"/></svg>`;
}

export function renderScores(board: Board): Markup {
  const isContest = board.rows.filter(({ place }) => place !== "unranked").length > 1;
  const rows = board.rows.map((row) => {
    const { score, interval } = row.measured.summary;
    const place = placeName(row, board);
    const isPlaced = isContest && isModel(row) && place !== "–" && place !== "behind";
    return html`<tr class="${isLeader(row) && "top"}">
      <th scope="row" class="name">${nameOf(row)} ${isPlaced && html`<i class="tag">${place}</i>`}<span class="note">${rowNotes(row)}</span></th>
      <td class="score">${score === null || !interval ? "no score" : html`<b>${percent(score)}</b> <span class="note">${range(interval)}</span>`}</td>
      <td class="range">${score !== null && interval && whisker(score, interval)}</td>
      ${SPEED_COLUMNS.map(([unit, cell]) => (isModel(row) ? html`<td class="figure" data-unit="${unit}">${cell(row)}</td>` : html`<td></td>`))}
    </tr>`;
  });
  return html`<table class="scores">
    <thead><tr><th scope="col">model</th><th scope="col" colspan="2">score, and its 95% interval</th>
    ${SPEED_COLUMNS.map(([unit]) => html`<th scope="col" class="figure">${unit}</th>`)}</tr></thead>
    <tbody>${rows}</tbody></table>`;
}
