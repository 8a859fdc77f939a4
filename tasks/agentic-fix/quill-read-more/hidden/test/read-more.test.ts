import { expect, test } from "bun:test";
import { Site } from "../src/site.ts";
import type { Files } from "../src/types.ts";

const folded = (intro: string) => `${intro}\n\n<!-- more -->\n\nRemainder`;

/** Posts named p0, p1 and so on, newest first. */
function postsWith(bodies: string[]): Files {
  const sources: Files = {};
  bodies.forEach((body, index) => {
    sources[`p${index}.md`] = `---\ndate: 2023-05-${28 - index}\ntags: [walks]\n---\n${body}`;
  });
  return sources;
}

function links(text: string, element: "article" | "entry"): boolean[] {
  return text
    .split(`<${element}>`)
    .slice(1)
    .map((item) => item.includes("Read more"));
}

const shrinking = ["A rather long opening line", "A shorter one", "Brief", "Hi"].map(folded);
const everyOne = [true, true, true, true];

test("every folded post on the front page has its link", () => {
  const { files } = new Site().build(postsWith(shrinking));
  expect(links(files["index.html"], "article")).toEqual(everyOne);
});

test("every folded post on a tag page has its link", () => {
  const { files } = new Site().build(postsWith(shrinking));
  expect(links(files["tags/walks/index.html"], "article")).toEqual(everyOne);
});

test("every folded post in the feed has its link", () => {
  const { files } = new Site().build(postsWith(shrinking));
  expect(links(files["feed.xml"], "entry")).toEqual(everyOne);
});

test("posts without a fold get no link among folded ones", () => {
  const bodies = [folded("Same"), folded("Same"), "Whole", "A\n<!-- note -->\nB", folded("Same")];
  const { files } = new Site().build(postsWith(bodies));
  expect(links(files["index.html"], "article")).toEqual([true, true, false, false, true]);
  expect(links(files["feed.xml"], "entry")).toEqual([true, true, false, false, true]);
});

test("a lone folded post keeps its link in every list and every build", () => {
  const site = new Site();
  for (let round = 0; round < 3; round++) {
    const { files } = site.build(postsWith([folded("Alone")]));
    expect(links(files["index.html"], "article")).toEqual([true]);
    expect(links(files["tags/walks/index.html"], "article")).toEqual([true]);
    expect(links(files["feed.xml"], "entry")).toEqual([true]);
    expect(files["index.html"]).not.toContain("Remainder");
  }
});
