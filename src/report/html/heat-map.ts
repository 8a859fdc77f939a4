import { cell, text } from "@observablehq/plot";
import type { Row } from "../../decide/board.ts";
import { chart } from "./chart.ts";
import { html, type Markup } from "./markup.ts";
import { nameOf } from "./scores.ts";

const CELL = { width: 56, height: 30 };
const MARGIN = { marginLeft: 56, marginTop: 24, marginRight: 0, marginBottom: 0 };

/** From the instrument's own table of right answers, so that the page and the terminal cannot disagree. */
function heatMapOf(row: Row): Markup | undefined {
  const { tables: [table] = [], notes: [reach] = [] } = row.measured.summary;
  if (!table) return undefined;
  const columns = table.heading.slice(1, table.heading.indexOf("right"));
  const depths = table.rows.map(([depth]) => depth);
  const cells = table.rows.flatMap(([depth, ...counts]) =>
    columns.map((column, index) => {
      const [right, finished] = (counts[index] ?? "").split("/").map(Number);
      return { depth, column, label: counts[index], share: finished ? (right ?? 0) / finished : undefined };
    }),
  );
  const place = { x: "column", y: "depth" };
  const fill = ({ share }: (typeof cells)[number]) =>
    share === undefined ? "none" : `var(--${share === 1 ? "pass" : share === 0 ? "fail" : "part"}-wash)`;
  const map = chart({
    ...MARGIN,
    ariaLabel: `Right answers by depth: ${cells.map(({ depth, column, label }) => `${depth} ${column} ${label}`).join(", ")}`,
    width: MARGIN.marginLeft + CELL.width * columns.length,
    height: MARGIN.marginTop + CELL.height * depths.length,
    padding: 0.06,
    color: { type: "identity" },
    x: { type: "band", domain: columns, axis: "top", label: null, tickSize: 0 },
    y: { type: "band", domain: depths, label: null, tickSize: 0 },
    marks: [
      cell(cells, { ...place, fill, rx: 3 }),
      cell(
        cells.filter(({ share }) => share === undefined),
        { ...place, stroke: "currentColor", strokeDasharray: "3 2", inset: 1, rx: 3 },
      ),
      text(cells, { ...place, text: "label", fill: "var(--ink)" }),
    ],
  });
  return html`<div><h4>${nameOf(row)}</h4>${map}<p class="note">${reach}</p></div>`;
}

export function renderHeatMaps(rows: Row[]): Markup {
  return html`<h3>Where the needle was found</h3>
    <p class="note">Right answers by the prompt's length in tokens, and by the needle's position or the kind of question.
    A dash means that nothing was measured there, or that the reply was cut off.</p>
    <div class="maps">${rows.map(heatMapOf)}</div>`;
}
