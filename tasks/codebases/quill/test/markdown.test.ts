import { expect, test } from "bun:test";
import { renderMarkdown } from "../src/markdown.ts";

function render(source: string): string {
  return renderMarkdown(source, {
    link: (target, label) => `(${target}:${label ?? ""})`,
    include: (name) => `(${name})`,
  });
}

test("blank lines separate paragraphs", () => {
  expect(render("one\ntwo\n\nthree")).toBe("<p>one two</p>\n<p>three</p>");
});

test("repeated headings get ids of their own", () => {
  expect(render("# Notes\n## Notes")).toBe('<h1 id="notes">Notes</h1>\n<h2 id="notes-2">Notes</h2>');
});

test("list items take inline markup", () => {
  expect(render("- **a**\n- *b* [c](/c/)")).toBe(
    '<ul><li><strong>a</strong></li><li><em>b</em> <a href="/c/">c</a></li></ul>',
  );
});

test("code is escaped and otherwise left alone", () => {
  expect(render("```\n<b> [[x]]\n```\n`*y*`")).toBe(
    "<pre><code>&lt;b&gt; [[x]]</code></pre>\n<p><code>*y*</code></p>",
  );
});

test("page links and includes go through the hooks", () => {
  expect(render("[[a]] [[b | c]]\n{{ footer }}")).toBe("<p>(a:) (b:c)</p>\n(footer)");
});
