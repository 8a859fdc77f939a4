import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../base/paths.ts";
import { type Digest, HOW_TO_READ } from "../digest.ts";
import { isUnscored } from "../tables.ts";
import { attemptedItems, packId } from "./grid.ts";
import { html, Markup } from "./markup.ts";
import { packItem } from "./pack.ts";
import { renderSection, renderVerdict, withNamesBold } from "./section.ts";

/** A longer headline is set smaller. */
const SHORT_HEADLINE = 90;

const sectionId = (index: number) => `suite-${index + 1}`;

/** Files to put in the page, and the hash by which the policy allows them. A browser hashes LF line ends. */
function asset(...names: string[]) {
  const files = names.map((name) => readFileSync(join(packageRoot, "src/report/html", name), "utf8"));
  const source = files.join("").replaceAll("\r\n", "\n");
  return {
    markup: new Markup(source),
    hash: `'sha256-${createHash("sha256").update(source).digest("base64")}'`,
  };
}

function renderMain({ headline, about, sections }: Digest, includeTranscripts: boolean): Markup {
  const decided = sections.filter(({ choice }) => choice);
  const hasRoles = decided.length > 1;
  const links = sections.map(({ board }, index) => html`<a href="#${sectionId(index)}">${board.name}</a>`);
  const roles = decided.map(
    ({ choice, sentences, board }, index) =>
      html`<div><dt class="note"><b>${choice?.role}</b> · ${links[index]}</dt><dd>${withNamesBold(sentences[0] ?? "", board)}</dd></div>`,
  );
  const others = links.slice(hasRoles ? decided.length : 1);
  return html`<header>
      <p class="note"><b>bench</b> · ${about}</p>
      <h1 class="${headline.length > SHORT_HEADLINE && "long"}">${headline}</h1>
      ${hasRoles ? html`<dl class="roles">${roles}</dl>` : decided.map((section) => renderVerdict(section, headline))}
      ${others.length > 0 && html`<nav class="note">Also measured: ${others}</nav>`}
    </header>
    <main>${sections.map((section, index) => renderSection(section, sectionId(index), { hasVerdict: hasRoles, includeTranscripts }))}</main>
    <footer class="note"><p>${HOW_TO_READ}</p>
      <p>This file holds the prompts, the transcripts and any source that the models read${!includeTranscripts && ", for bundled tasks only"}. It loads nothing from elsewhere.</p>
    </footer>`;
}

/** The page in pieces. The packed transcripts come last, so that it shows before they are read. */
export function* renderHtml(digest: Digest, includeTranscripts: boolean): Generator<string> {
  const style = asset("page.css", "scores.css", "grid.css", "item.css");
  const script = asset("page.js");
  const policy = `default-src 'none'; style-src ${style.hash}; script-src ${script.hash}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  yield html`<!doctype html>
    <html lang="en"><head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>bench: ${digest.headline}</title>
    <style>${style.markup}</style>
    <script type="module">${script.markup}</script>
    </head><body>
    ${renderMain(digest, includeTranscripts)}
    <dialog aria-labelledby="item">
      <header><h2 id="item"></h2><button class="close">Close</button></header>
      <div class="choices"></div>
      <div class="content" tabindex="0"></div>
    </dialog>`.source;
  for (const [section, { board }] of digest.sections.entries()) {
    for (const [index, id] of (isUnscored(board) ? [] : attemptedItems(board.rows)).entries()) {
      const pack = new Markup(packItem(board.rows, id, includeTranscripts));
      yield html`\n<script type="application/gzip" id="${packId(sectionId(section), index)}">${pack}</script>`
        .source;
    }
  }
  yield "\n</body></html>\n";
}
