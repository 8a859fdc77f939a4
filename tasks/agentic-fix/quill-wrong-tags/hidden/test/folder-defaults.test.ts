import { expect, test } from "bun:test";
import { Site } from "../src/site.ts";
import type { Files } from "../src/types.ts";

function buildWith(defaults: object, posts: Files): Files {
  const sources: Files = { "quill.json": JSON.stringify({ defaults }) };
  for (const [name, fields] of Object.entries(posts)) {
    sources[`${name}.md`] = `---\ndate: 2022-03-04\n${fields}\n---\nText`;
  }
  return new Site().build(sources).files;
}

const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);
const titles = (html: string) => all(html, /<h2><a [^>]*>([^<]+)</g);
const tags = (html: string) => all(html, /rel="tag"[^>]*>([^<]+)</g).sort();
const styles = (html: string) => all(html, /rel="stylesheet" href="([^"]+)"/g);

test("a tag page lists only the posts that carry its tag", () => {
  const files = buildWith(
    { notes: { tags: ["journal"] } },
    { "notes/ash": "tags: [trees]", "notes/bass": "tags: [fish]", "notes/cloud": "" },
  );
  expect(titles(files["tags/trees/index.html"])).toEqual(["ash"]);
  expect(titles(files["tags/fish/index.html"])).toEqual(["bass"]);
  expect(titles(files["tags/journal/index.html"])).toEqual(["ash", "bass", "cloud"]);
});

test("a page's stylesheets stay off its neighbours", () => {
  const files = buildWith(
    { notes: { styles: ["/base.css"] } },
    { "notes/ash": "styles: [/green.css]", "notes/bass": "" },
  );
  expect(styles(files["notes/ash/index.html"])).toEqual(["/base.css", "/green.css"]);
  expect(styles(files["notes/bass/index.html"])).toEqual(["/base.css"]);
});

test("an inner folder's tags stay out of the outer folder", () => {
  const files = buildWith(
    { notes: { tags: ["journal"] }, "notes/abroad": { tags: ["travel"] } },
    { "notes/abroad/oslo": "tags: [snow]", "notes/home": "" },
  );
  expect(tags(files["notes/abroad/oslo/index.html"])).toEqual(["journal", "snow", "travel"]);
  expect(tags(files["notes/home/index.html"])).toEqual(["journal"]);
});

test("a list that only the inner folder sets is not shared between pages", () => {
  const files = buildWith(
    { notes: { styles: ["/base.css"] }, "notes/abroad": { tags: ["travel"] } },
    { "notes/abroad/oslo": "tags: [snow]", "notes/abroad/rome": "tags: [sun]" },
  );
  expect(tags(files["notes/abroad/rome/index.html"])).toEqual(["sun", "travel"]);
});

test("a draft's tags reach no published page", () => {
  const files = buildWith(
    { notes: { tags: ["journal"] } },
    { "notes/ash": "draft: true\ntags: [private]", "notes/bass": "" },
  );
  expect(Object.keys(files)).not.toContain("tags/private/index.html");
  expect(all(files["feed.xml"], /term="([^"]+)"/g)).toEqual(["journal"]);
});
