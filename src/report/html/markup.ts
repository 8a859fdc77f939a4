import { printable } from "../../base/text.ts";
import type { Table } from "../tables.ts";

/** HTML that is safe as it stands. A plain string is always text. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === false || content === null || content === undefined) return "";
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Escapes all that is put into it. Attribute values must be quoted. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  const unindented = parts.map((part) => part.replace(/\n\s+/g, "\n"));
  return new Markup(unindented.map((part, index) => part + sourceOf(contents[index])).join(""));
}

/** Each row's first cell names it. On a narrow screen the table scrolls, and the page does not. */
export function dataTable({ title, heading, rows }: Table): Markup {
  return html`<div class="scroller" tabindex="0" role="group" aria-label="${title}"><table>
    <thead><tr>${heading.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
    <tbody>${rows.map(
      ([name, ...cells]) =>
        html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`,
    )}</tbody>
  </table></div>`;
}
