import { expect, test } from "bun:test";
import { Site } from "../src/site.ts";
import type { Files } from "../src/types.ts";

const sources: Files = {
  "_snippets/bye.md": "Goodbye",
  "a.md": "See [[b]]",
  "b.md": "---\ntitle: Bee\n---\nBuzz",
  "c.md": "{{ bye }}",
};

function rebuild(changes: Files) {
  const site = new Site();
  site.build(sources);
  return site.build({ ...sources, ...changes });
}

test("unchanged sources need no rendering", () => {
  expect(rebuild({}).rendered).toEqual([]);
});

test("a new body renders that page alone", () => {
  expect(rebuild({ "b.md": "---\ntitle: Bee\n---\nHum" }).rendered).toEqual(["b.md"]);
});

test("a new title reaches the page that links to it", () => {
  const { files } = rebuild({ "b.md": "---\ntitle: Wasp\n---\nBuzz" });
  expect(files["a/index.html"]).toContain('<a href="/b/">Wasp</a>');
});

test("a changed snippet renders the page that uses it", () => {
  const { files, rendered } = rebuild({ "_snippets/bye.md": "Farewell" });
  expect(rendered).toEqual(["c.md"]);
  expect(files["c/index.html"]).toContain("Farewell");
});
