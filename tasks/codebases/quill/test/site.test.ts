import { expect, test } from "bun:test";
import { Site } from "../src/site.ts";
import type { Files } from "../src/types.ts";

const page = (fields: string, body = "Text") => `---\n${fields}\n---\n${body}`;
const build = (sources: Files) => new Site().build(sources).files;

test("a site has pages, lists, tag pages and a feed, but no drafts", () => {
  const files = build({
    "about.md": "About",
    "posts/a.md": page("date: 2024-01-01\ntags: [Green Tea]"),
    "posts/b.md": page("date: 2024-01-02\ndraft: true"),
  });
  expect(Object.keys(files).sort()).toEqual([
    "about/index.html",
    "feed.xml",
    "index.html",
    "posts/a/index.html",
    "tags/green-tea/index.html",
  ]);
});

test("older posts move to later pages", () => {
  const files = build({
    "quill.json": '{ "pageSize": 1 }',
    "a.md": page("date: 2024-01-01"),
    "b.md": page("date: 2024-01-02"),
  });
  expect(files["index.html"]).toContain('href="/b/"');
  expect(files["index.html"]).toContain('rel="next" href="/page/2/"');
  expect(files["page/2/index.html"]).toContain('href="/a/"');
});

test("lists stop at the fold and the post itself does not", () => {
  const files = build({ "a.md": page("date: 2024-01-01", "Start\n<!-- more -->\nFinish") });
  expect(files["index.html"]).toContain("<p>Start</p>");
  expect(files["index.html"]).not.toContain("Finish");
  expect(files["a/index.html"]).toContain("<p>Start</p>\n<p>Finish</p>");
});

test("links show the title of their page or are marked as broken", () => {
  const files = build({ "a.md": "[[Tea Time]] [[gone]]", "tea-time.md": page("title: At five") });
  expect(files["a/index.html"]).toContain(
    '<a href="/tea-time/">At five</a> <span class="broken">gone</span>',
  );
});

test("a part of a series links to its neighbours", () => {
  const html = build({
    "a.md": page("series: Tea\npart: 3"),
    "b.md": page("series: Tea\npart: 2"),
    "c.md": page("series: Tea\npart: 1"),
  })["b/index.html"];
  expect(html).toContain('rel="prev" href="/c/"');
  expect(html).toContain('rel="next" href="/a/"');
});

test("links in the feed are absolute", () => {
  const files = build({
    "quill.json": '{ "origin": "https://tea.example/" }',
    "a.md": page("date: 2024-01-01", "[About](/about/)"),
  });
  expect(files["feed.xml"]).toContain("href=&quot;https://tea.example/about/&quot;");
});

test("a snippet that includes itself is refused", () => {
  expect(() => build({ "a.md": "{{ x }}", "_snippets/x.md": "{{ x }}" })).toThrow("includes itself");
});
