import { Version, VersionSpec } from "@conda-org/rattler";
import * as fc from "fast-check";
import semver from "semver";
import { expect, test } from "vitest";
import { toCondaRange } from "./conda.ts";
import { replacePrefix } from "./conda-package.ts";
import { planInstall } from "./languages.ts";

const numbers = (minLength: number) =>
  fc.array(fc.nat(3), { minLength, maxLength: 3 }).map((parts) => parts.join("."));

test("conda's own matcher accepts the versions that the semver range accepts", async () => {
  const comparator = fc.tuple(fc.constantFrom("", "^", "~", ">=", ">", "<", "<="), numbers(1));
  const group = fc.array(
    comparator.map((parts) => parts.join("")),
    { minLength: 1, maxLength: 2 },
  );
  const range = fc.array(
    group.map((parts) => parts.join(" ")),
    { minLength: 1, maxLength: 2 },
  );
  await fc.assert(
    fc.property(range, numbers(3), (groups, version) => {
      const text = groups.join(" || ");
      const matches = new VersionSpec(toCondaRange(text)).matches(new Version(version));
      expect(matches).toBe(semver.satisfies(version, text));
    }),
    { numRuns: 1000 },
  );
});

test("a range does not admit a pre-release of the next series", () => {
  expect(new VersionSpec(toCondaRange("3.14")).matches(new Version("3.15.0rc2"))).toBe(false);
});

test.each([
  [">=1.96", ["1.100.1", "1.96.0"]],
  [">=1.99", ["1.100.1", ">=1.99"]],
  ["1.85", ["1.85", "1.85"]],
])("for Rust %s, the sources are asked for %j", (range, expected) => {
  expect(planInstall("rust", range).map((step) => step.range)).toEqual(expected);
});

test("relocation keeps a binary's offsets, and changes a text file's length", () => {
  const bytes = Buffer.from("\xff/build.env/lib:/build.env/x\0next\0", "latin1");
  const relocate = (isBinary) => replacePrefix(bytes, "/build.env", "/opt", isBinary).toString("latin1");
  expect(relocate(true)).toBe(`\xff/opt/lib:/opt/x${"\0".repeat(13)}next\0`);
  expect(relocate(false)).toBe("\xff/opt/lib:/opt/x\0next\0");
});
