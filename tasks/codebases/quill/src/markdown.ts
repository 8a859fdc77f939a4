import { escapeHtml } from "./html.ts";
import { type LinkRenderer, renderInline } from "./inline.ts";
import { uniqueSlugs } from "./slug.ts";

export interface Hooks {
  link: LinkRenderer;
  include(name: string): string;
}

const FENCE = /^```/;
const HEADING = /^(#{1,6}) +(.+)$/;
const ITEM = /^[-*] +/;
const INCLUDE = /^\{\{\s*([\w-]+)\s*\}\}$/;
const COMMENT = /^<!--\s*([\w ]*?)\s*-->$/;
const BLOCK_STARTS = [FENCE, HEADING, ITEM, INCLUDE, COMMENT];

export function renderMarkdown(source: string, hooks: Hooks): string {
  const pending = source.split(/\r?\n/).map((line) => line.trimEnd());
  const headingId = uniqueSlugs();
  const inline = (text: string) => renderInline(text, hooks.link);
  const blocks: string[] = [];

  for (let line = pending.shift(); line !== undefined; line = pending.shift()) {
    if (line === "") continue;
    const heading = HEADING.exec(line);
    const include = INCLUDE.exec(line);
    const comment = COMMENT.exec(line);
    if (FENCE.test(line)) {
      const code = takeWhile(pending, (next) => !FENCE.test(next));
      pending.shift();
      blocks.push(`<pre><code>${escapeHtml(code.join("\n"))}</code></pre>`);
    } else if (heading) {
      const tag = `h${heading[1].length}`;
      blocks.push(`<${tag} id="${headingId(heading[2])}">${inline(heading[2])}</${tag}>`);
    } else if (include) {
      blocks.push(hooks.include(include[1]));
    } else if (comment) {
      blocks.push(`<!--${comment[1]}-->`);
    } else if (ITEM.test(line)) {
      const items = [line, ...takeWhile(pending, (next) => ITEM.test(next))];
      const html = items.map((item) => `<li>${inline(item.replace(ITEM, ""))}</li>`);
      blocks.push(`<ul>${html.join("")}</ul>`);
    } else {
      const text = [line, ...takeWhile(pending, continuesParagraph)];
      blocks.push(`<p>${inline(text.join(" "))}</p>`);
    }
  }
  return blocks.join("\n");
}

function continuesParagraph(line: string): boolean {
  return line !== "" && !BLOCK_STARTS.some((start) => start.test(line));
}

function takeWhile(pending: string[], accept: (line: string) => boolean): string[] {
  const end = pending.findIndex((line) => !accept(line));
  return pending.splice(0, end === -1 ? pending.length : end);
}
