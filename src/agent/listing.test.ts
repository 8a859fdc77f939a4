import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatListing } from "./listing.ts";
import { MAX_RESULT_CHARACTERS } from "./tool.ts";

const createPaths = (prefix, count) =>
  Array.from({ length: count }, (_, index) => `${prefix}file${index}.go`);

test("a directory that does not fit is counted, and hides no other file", () => {
  const paths = [...createPaths("assets/icons/", 2000), "assets/a.css", "src/x/b.go", "src/x/a.go", "z.go"];
  expect(formatListing(paths)).toBe("assets/a.css\nassets/icons/ (2000 files)\nsrc/x/a.go\nsrc/x/b.go\nz.go");
});

test("a listing of one large directory is truncated, and says so", () => {
  const listing = formatListing(createPaths("assets/", 2000), "assets/");
  expect(listing).toMatch(/^assets\/file0.go\n.*\[Truncated after \d+ lines\. Use search/s);
  expect(listing.length).toBeLessThan(MAX_RESULT_CHARACTERS + 100);
});

test("any tree is listed within the limit, independent of input order, with every file accounted for", async () => {
  const directory = fc.array(fc.constantFrom("a/", "b/", "long-name/"), { minLength: 1, maxLength: 4 });
  const trees = fc.array(fc.tuple(directory, fc.integer({ min: 1, max: 500 })), {
    minLength: 1,
    maxLength: 8,
  });
  const property = fc.property(trees, (tree) => {
    const paths = [...new Set(tree.flatMap(([names, count]) => createPaths(names.join(""), count)))];
    const listing = formatListing(paths);
    expect(listing.length).toBeLessThanOrEqual(MAX_RESULT_CHARACTERS);
    expect(formatListing(paths.toReversed())).toBe(listing);
    const counts = listing.split("\n").map((line) => Number(/\((\d+) files\)$/.exec(line)?.[1] ?? 1));
    expect(counts.reduce((total, count) => total + count)).toBe(paths.length);
  });
  await fc.assert(property);
});
