import type { Row } from "../../decide/board.ts";
import { LOOKS, type Look, lookOf } from "./look.ts";
import { html, type Markup } from "./markup.ts";
import { nameOf } from "./scores.ts";

/** With more columns than this, their names stand upright. */
const MOST_ROOMY_COLUMNS = 5;

/** The items that any of these runs attempted. */
export function attemptedItems(rows: Row[]): string[] {
  const ids = rows.flatMap(({ measured }) => measured.run.attemptedIds());
  return [...new Set(ids)].sort(new Intl.Collator("en", { numeric: true }).compare);
}

export const packId = (section: string, index: number) => `${section}-${index}`;

function cellOf({ measured: { run } }: Row, id: string): Look | undefined {
  const standings = Array.from(
    { length: run.header.settings.repeats },
    (_, repeat) => run.standing({ id, repeat }) ?? [],
  ).flat();
  return standings.length > 0 ? lookOf(standings.flatMap(({ outcome }) => outcome ?? [])) : undefined;
}

function legendOf(looks: (Look | undefined)[]): Markup {
  const entry = ({ state, sign }: Look, words: string) =>
    html`<span><span class="badge ${state}">${sign}</span> ${words}</span>`;
  const partial = looks.find((look) => look?.state === "part");
  const used = Object.values(LOOKS).filter(({ sign }) => looks.some((look) => look?.sign === sign));
  return html`<p class="legend note">
    ${used.map((look) => entry(look, look.state === "apart" ? `${look.verdict}, left out of the score` : look.verdict))}
    ${partial && entry(partial, "part marks, out of 100")}
    ${looks.includes(undefined) && html`<span>An empty cell was not run.</span>`}
  </p>`;
}

/** An item a row and a model a column. A cell opens that item's pack. */
export function renderGrid(rows: Row[], section: string): Markup | undefined {
  const items = attemptedItems(rows).map((id) => {
    const cells = rows.map((row) => cellOf(row, id));
    // A control differs from every model, and an error from nothing.
    const scores = cells.flatMap((cell, column) =>
      rows[column]?.measured.summary.control ? [] : (cell?.score ?? []),
    );
    return { id, cells, differs: new Set(scores).size > 1 };
  });
  if (items.length === 0) return undefined;
  const { length: differing } = items.filter(({ differs }) => differs);
  const hasRivals = rows.filter(({ measured }) => !measured.summary.control).length > 1;
  const cell = (look: Look | undefined) =>
    html`<td>${look && html`<button class="${look.state}" tabindex="-1" aria-label="${look.verdict}">${look.sign}</button>`}</td>`;
  return html`<h3>Task by task</h3>
    <p class="note">Choose a cell to see what the model did. The arrow keys move between cells.</p>
    <div class="grid ${rows.length > MOST_ROOMY_COLUMNS && "crowded"}">
    ${legendOf(items.flatMap(({ cells }) => cells))}
    ${hasRivals && html`<label><input type="checkbox"> Only where models differ (${differing} of ${items.length})</label>`}
    <div class="scroller"><table>
      <thead><tr><th scope="col">Task</th>${rows.map((row) => html`<th scope="col"><span>${nameOf(row)}</span></th>`)}</tr></thead>
      <tbody>${items.map(
        ({ id, cells, differs }, index) =>
          html`<tr class="${differs && "differs"}" data-pack="${packId(section, index)}"><th scope="row">${id}</th>${cells.map(cell)}</tr>`,
      )}</tbody>
    </table></div></div>`;
}
