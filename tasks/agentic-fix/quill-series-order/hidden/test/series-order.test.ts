import { expect, test } from "bun:test";
import { Site } from "../src/site.ts";
import type { Files } from "../src/types.ts";

function buildSeries(parts: number[]): Files {
  const sources: Files = {};
  parts.forEach((part, index) => {
    const name = "qwertyuiopasdfgh"[index];
    sources[`${name}.md`] = `---\ntitle: Step ${part}\nseries: Knots\npart: ${part}\n---\nText`;
  });
  return new Site().build(sources).files;
}

function listed(html: string): number[] {
  return [...html.matchAll(/<li><a [^>]*>Step ([\d.]+)</g)].map((match) => Number(match[1]));
}

function neighbour(html: string, rel: string): string | undefined {
  return new RegExp(`rel="${rel}" href="([^"]+)"`).exec(html)?.[1];
}

test("a series of thirteen parts is listed in rising order", () => {
  const parts = Array.from({ length: 13 }, (_, index) => index + 1);
  expect(listed(buildSeries(parts)["q/index.html"])).toEqual(parts);
});

test("part numbers with gaps are ordered by value", () => {
  const html = buildSeries([100, 5, 20, 0, 1000, 2.5])["q/index.html"];
  expect(listed(html)).toEqual([0, 2.5, 5, 20, 100, 1000]);
});

test("previous and next cross from one digit to two", () => {
  const files = buildSeries([8, 9, 10, 11]);
  expect(neighbour(files["w/index.html"], "next")).toBe("/e/");
  expect(neighbour(files["e/index.html"], "prev")).toBe("/w/");
});

test("a series starts at its lowest part and ends at its highest", () => {
  const files = buildSeries([30, 4, 200]);
  expect(neighbour(files["w/index.html"], "prev")).toBeUndefined();
  expect(neighbour(files["w/index.html"], "next")).toBe("/q/");
  expect(neighbour(files["e/index.html"], "next")).toBeUndefined();
});
