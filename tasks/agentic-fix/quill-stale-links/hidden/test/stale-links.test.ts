import { expect, test } from "bun:test";
import { Site } from "../src/site.ts";
import type { Files } from "../src/types.ts";

const titled = (title: string) => `---\ntitle: ${title}\n---\nText`;

/** Builds each version in turn, checking it against a fresh build. Returns the last build. */
function buildInTurn(first: Files, ...later: Files[]) {
  const site = new Site();
  let result = site.build(first);
  for (const sources of later) {
    result = site.build(sources);
    expect(result.files).toEqual(new Site().build(sources).files);
  }
  return result;
}

const sharing: Files = {
  "_snippets/footer.md": "Ask [[price-list]]",
  "a.md": "{{ footer }}",
  "b.md": "{{ footer }}",
  "c.md": "{{ footer }}",
};

const nested: Files = {
  "_snippets/outer.md": "{{ inner }}",
  "_snippets/inner.md": "Ask [[price-list]]",
  "a.md": "{{ inner }}",
  "b.md": "{{ outer }}",
  "c.md": "{{ outer }}",
};

const prices = (title: string) => ({ "price-list.md": titled(title) });

test("each new title reaches every page that shares a snippet", () => {
  const { files } = buildInTurn(
    { ...sharing, ...prices("Prices") },
    { ...sharing, ...prices("Rates") },
    { ...sharing, ...prices("Fees") },
  );
  expect(files["c/index.html"]).toContain('<a href="/price-list/">Fees</a>');
});

test("a new title reaches links however they spell the name", () => {
  const pages = { "a.md": "[[Price List]]", "b.md": "[[PRICE-LIST]]", "c.md": "[[price_list!]]" };
  const { files } = buildInTurn({ ...pages, ...prices("Prices") }, { ...pages, ...prices("Rates") });
  expect(files["c/index.html"]).toContain('<a href="/price-list/">Rates</a>');
});

test("a new title reaches links inside nested snippets", () => {
  const { files } = buildInTurn(
    { ...nested, ...prices("Prices") },
    { ...nested, ...prices("Rates") },
  );
  expect(files["c/index.html"]).toContain(">Rates</a>");
});

test("an edit to an inner snippet reaches every page around it", () => {
  const { files } = buildInTurn(nested, { ...nested, "_snippets/inner.md": "Closed today" });
  expect(files["c/index.html"]).toContain("Closed today");
});

test("broken links mend when their page is written", () => {
  const pages = { ...sharing, "d.md": "[[Price List]]" };
  const { files } = buildInTurn(pages, { ...pages, ...prices("Prices") });
  expect(files["d/index.html"]).toContain('<a href="/price-list/">Prices</a>');
});

test("links follow a page that moves and break when it goes", () => {
  const pages = { ...sharing, "d.md": "[[Price List|our prices]]" };
  const { files } = buildInTurn(
    { ...pages, ...prices("Prices") },
    { ...pages, "shop/price-list.md": titled("Prices") },
    pages,
  );
  expect(files["d/index.html"]).toContain('<span class="broken">our prices</span>');
});

test("a new title renders no page that is unrelated to it", () => {
  const pages = {
    ...sharing,
    "_snippets/plain.md": "See [[e]]",
    "a.md": "[[team]]\n{{ plain }}\n{{ footer }}",
    "d.md": "{{ plain }}",
    "e.md": "[[Team]] and [[Nowhere]]",
    "team.md": titled("Team"),
  };
  const { rendered } = buildInTurn(
    { ...pages, ...prices("Prices") },
    { ...pages, ...prices("Rates") },
  );
  expect(rendered.filter((path) => path !== "price-list.md")).toEqual(["a.md", "b.md", "c.md"]);
});

test("a page's own links are not charged to the snippet it includes", () => {
  const pages = { ...sharing, "a.md": "[[team]]\n{{ footer }}" };
  const { rendered } = buildInTurn(
    { ...pages, "team.md": titled("Team") },
    { ...pages, "team.md": titled("Crew") },
  );
  expect(rendered.filter((path) => path !== "team.md")).toEqual(["a.md"]);
});

test("pages with snippets and loose spellings rest when nothing changes", () => {
  const sources = { ...nested, ...prices("Prices"), "d.md": "[[Price List]] [[No Such Page]]" };
  expect(buildInTurn(sources, { ...sources }).rendered).toEqual([]);
});
