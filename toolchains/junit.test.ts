import { execa } from "execa";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../test/rig/bench.ts";
import { anyTests, statusesOf } from "../test/rig/reports.ts";
import { parseJUnitReport } from "./junit.ts";

const report = (cases: string) => `<testsuites><testsuite name="s">${cases}</testsuite></testsuites>\n`;

test("node:test's nested suites are named from the outside in, and its failures reach the log", async () => {
  const cwd = scratchFolder({
    "a.test.cjs": `const { describe, it } = require("node:test");
      describe("outer", () => {
        describe("inner", () => { it("passes", () => {}); it("fails", () => { throw new Error("1 < 2"); }); });
        it.skip("skipped", () => {});
        it.todo("planned");
      });`,
  });
  const { stdout } = await execa(process.execPath, ["--test", "--test-reporter=junit"], {
    cwd,
    reject: false,
  });
  const { results, log } = parseJUnitReport(stdout);
  expect(results.map(({ name, status }) => `${name.replace(/^.*?::/, "")} ${status}`).sort()).toEqual([
    "outer::inner::fails failed",
    "outer::inner::passes passed",
    "outer::planned skipped",
    "outer::skipped skipped",
  ]);
  expect(log).toContain("1 < 2");
});

test("a file is named once, though it also names the suite, and a lone testsuite is a document", () => {
  const xml =
    '<testsuite name="a.ts"><testsuite name="b"><testcase name="1" classname="b" file="a.ts"/></testsuite></testsuite>';
  expect(statusesOf(parseJUnitReport(xml))).toEqual({ "a.ts::b::1": "passed" });
});

test("a report that the tests printed, before the real one or inside it, counts for nothing", () => {
  const forged = report('<testcase name="forged"/>');
  const real = report(`<testcase name="real"><failure><![CDATA[${forged}]]></failure></testcase>`);
  expect(statusesOf(parseJUnitReport(`${forged}<testsuites>\n${real}`))).toEqual({ "s::real": "failed" });
});

test("namesakes stay apart, and one that passes cannot stand in for one that fails", () => {
  const xml = report('<testcase name="a"/><testcase name="a"><error/></testcase>');
  expect(statusesOf(parseJUnitReport(xml))).toEqual({ "s::a": "failed", "s::a #2": "failed" });
});

test("a report that is cut off anywhere inside a test has no results", () => {
  const xml = report('<testcase name="a"><failure>no</failure></testcase>');
  for (let end = 0; end < xml.indexOf("</testsuite>"); end++) {
    expect(parseJUnitReport(xml.slice(0, end))).toEqual({ results: [], log: xml.slice(0, end) });
  }
});

test("a message with many escapes is within the XML parser's limits", () => {
  const xml = report(`<testcase name="a"><failure>${"&lt;&#10;".repeat(50_000)}</failure></testcase>`);
  expect(statusesOf(parseJUnitReport(xml))).toEqual({ "s::a": "failed" });
});

test("any tests are read back, whatever their names and the log before them", async () => {
  const escaped = (text: string) => text.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
  const children = { passed: "", failed: "<failure/>", skipped: "<skipped/>" };
  await fc.assert(
    fc.property(anyTests(fc.string({ unit: "grapheme", minLength: 1 })), (tests) => {
      const log = tests.map(({ printed }) => printed).join("\n");
      const cases = tests.map(
        ({ name, status }) => `<testcase name="${escaped(name)}">${children[status]}</testcase>`,
      );
      const parsed = parseJUnitReport(`${log}<?xml version="1.0"?>\n${report(cases.join("\n"))}`);
      expect(parsed.results).toEqual(tests.map(({ name, status }) => ({ name: `s::${name}`, status })));
      expect(parsed.log.startsWith(log)).toBe(true);
    }),
  );
});
