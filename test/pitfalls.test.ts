import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../src/base/paths.ts";

const read = (path: string) => readFileSync(join(packageRoot, path), "utf8");

test("each row of docs/pitfalls.md names a test that exists, or says why none applies", () => {
  const rows = read("docs/pitfalls.md").match(/^\| (?!Behaviour|-).*/gm) ?? [];
  expect(rows.length).toBeGreaterThan(100);
  for (const row of rows.filter((each) => !each.includes("| Does not apply: "))) {
    const [, file, title] = /\| `(\S+\.test\.ts)`: (.*\S) +\|$/.exec(row) ?? [];
    expect.soft(file && read(file).includes(JSON.stringify(title)), row).toBe(true);
  }
});
