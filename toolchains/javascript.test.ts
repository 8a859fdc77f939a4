import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { packageRoot } from "../src/base/paths.ts";
import { parseBunReport } from "./bun/report.ts";
import { parseNodeReport } from "./node/report.ts";

const read = (path: string) => readFileSync(join(packageRoot, path), "utf8");
const dependenciesOf = (name: string) =>
  JSON.parse(read(`toolchains/${name}/packages/package.json`)).dependencies;

const event = (fields: object) =>
  JSON.stringify({
    file: "a.test.ts",
    titles: ["sums"],
    kind: "test",
    status: "passed",
    error: "",
    ...fields,
  });

test("bun and node have one Dockerfile, so that they share its layer", () => {
  expect(read("toolchains/bun/Dockerfile")).toBe(read("toolchains/node/Dockerfile"));
});

test.each(["bun", "node", "node-next"])("the lock file of %s names no registry", (name) => {
  expect(read(`toolchains/${name}/packages/package-lock.json`)).not.toContain('"resolved"');
});

test("node-next keeps the packages of node, which it replaces", () => {
  expect(dependenciesOf("node-next")).toMatchObject(dependenciesOf("node"));
});

test("the Next.js cache is warmed with the configuration that ts_next builds with", () => {
  expect(read("toolchains/node-next/warm/next.config.mjs")).toBe(
    read("tasks/agentic-multitask/ts_next/starter/next.config.mjs"),
  );
});

test("the file that ended bun is reported as failed", () => {
  expect(parseBunReport("\ntest/a.test.ts:\n(pass) adds\n\ntest/b.test.ts:\n").results).toEqual([
    { name: "test/b.test.ts (ended early)", status: "failed" },
  ]);
});

test("a node suite counts only when it fails for a reason of its own", () => {
  const suites = [{}, { status: "failed", error: "2 subtests failed" }, { status: "failed", error: "no db" }];
  expect(parseNodeReport(suites.map((suite) => event({ kind: "suite", ...suite })).join("\n"))).toEqual({
    results: [{ name: "a.test.ts::sums", status: "failed" }],
    log: "FAILED a.test.ts::sums\nno db\n",
  });
});

test("what a node test prints is log, even if it looks like a result", async () => {
  await fc.assert(
    fc.property(fc.array(fc.oneof(fc.string(), fc.constant(`\n${event({})}\n`))), (texts) => {
      const output = texts.map((printed) => JSON.stringify({ printed })).join("\n");
      expect(parseNodeReport(output)).toEqual({ results: [], log: texts.join("") });
    }),
  );
});

test.each([parseBunReport, parseNodeReport])("%o finds no pass in arbitrary text", async (parse) => {
  await fc.assert(
    fc.property(fc.array(fc.oneof(fc.json(), fc.string({ unit: "binary" }))), (lines) => {
      expect(parse(lines.join("\n")).results.filter(({ status }) => status === "passed")).toEqual([]);
    }),
  );
});
