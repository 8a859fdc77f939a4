import type { Row } from "../../decide/board.ts";
import { sum } from "../../stats/estimate.ts";
import { failuresOf, tally, tallyInWords, unscoredOf } from "../causes.ts";
import { html, type Markup } from "./markup.ts";
import { nameOf } from "./scores.ts";

/** The style sheet has this many hues. The rarest causes share the last. */
const HUES = 6;

/** For each model, a bar as long as its scored attempts, filled with the causes of those that fell short. */
export function renderFailures(rows: Row[]): Markup | undefined {
  const summaries = rows.map(({ measured }) => measured.summary);
  const causes = tally(summaries.flatMap(failuresOf)).map(({ words }) => words);
  if (causes.length + summaries.flatMap(unscoredOf).length === 0) return undefined;
  const hueOf = (words: string) => `hue-${Math.min(causes.indexOf(words), HUES - 1)}`;

  const entries = rows.map((row) => {
    const { summary } = row.measured;
    const failures = tally(failuresOf(summary)).sort(
      (a, b) => causes.indexOf(a.words) - causes.indexOf(b.words),
    );
    const width = (parts: typeof failures) =>
      `${((100 * sum(parts.map(({ count }) => count))) / summary.counts.scored).toFixed(2)}%`;
    return html`<dt>${nameOf(row)}</dt><dd>
      <svg aria-hidden="true">${failures.map(
        (part, index) =>
          html`<rect class="${hueOf(part.words)}" x="${width(failures.slice(0, index))}" width="${width([part])}" height="100%"/>`,
      )}</svg>
      <div class="note">
      ${failures.length === 0 && summary.counts.scored > 0 && html`<span class="cause">no failures</span>`}
      ${failures.map((part) => html`<span class="cause ${hueOf(part.words)}">${tallyInWords(part)}</span>`)}
      ${tally(unscoredOf(summary)).map((part) => html`<span class="cause apart">${tallyInWords(part)}</span>`)}
      </div></dd>`;
  });
  return html`<h3>Why tasks failed</h3>
    <p class="note">A full bar would be every scored attempt. Errors and skips are not failures, and are not in it.</p>
    <dl class="causes">${entries}</dl>`;
}
