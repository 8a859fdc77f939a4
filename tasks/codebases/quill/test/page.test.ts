import { expect, test } from "bun:test";
import { parseConfig } from "../src/config.ts";
import { parseDocument } from "../src/frontmatter.ts";
import { loadPage } from "../src/page.ts";
import { slugify } from "../src/slug.ts";

test("front matter holds text, numbers, flags and lists", () => {
  const text = '---\ntitle: "One: two"\npart: 3\ndraft: false\ntags: [a, "b c"]\n---\nBody';
  expect(parseDocument("a.md", text)).toEqual({
    fields: { title: "One: two", part: 3, draft: false, tags: ["a", "b c"] },
    body: "Body",
  });
});

test("a byte order mark and CRLF make no difference", () => {
  expect(parseDocument("a.md", "\uFEFF---\r\ntitle: A\r\n---\r\nx\r\ny\r\n")).toEqual({
    fields: { title: "A" },
    body: "x\ny",
  });
});

test("unclosed front matter is reported with its path", () => {
  expect(() => parseDocument("a.md", "---\ntitle: A")).toThrow("a.md: front matter has no closing");
});

test("slugs drop accents and punctuation", () => {
  expect(slugify("  Zoë's Café, revisited!")).toBe("zoes-cafe-revisited");
});

test("a page takes its address and fallback title from its path", () => {
  expect(loadPage("Posts/Hello World.md", "Hi", parseConfig())).toMatchObject({
    name: "hello-world",
    url: "/posts/hello-world/",
    title: "Hello World",
  });
});

test("front matter goes on top of folder defaults", () => {
  const config = parseConfig('{ "defaults": { "posts": { "tags": ["blog"], "draft": true } } }');
  const page = loadPage("posts/a.md", "---\ntags: [tea, blog]\ndraft: false\n---", config);
  expect(page).toMatchObject({ tags: ["blog", "tea"], draft: false });
});

test("an impossible date is refused", () => {
  expect(() => loadPage("a.md", "---\ndate: 2024-13-01\n---", parseConfig())).toThrow("YYYY-MM-DD");
});

test("a page size of zero is refused", () => {
  expect(() => parseConfig('{ "pageSize": 0 }')).toThrow("pageSize must be a whole number");
});
