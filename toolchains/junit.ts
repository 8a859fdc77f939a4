import { XMLParser, XMLValidator } from "fast-xml-parser";
import { z } from "zod";
import type { TestReport, TestResult } from "./toolchain.ts";

const MAX_STARTS = 50;
/** Each search reads the whole log, so any further failures are told whether it mentions them or not. */
const MAX_SEARCHES = 200;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  alwaysCreateTextNode: true,
  parseTagValue: false,
  trimValues: false,
  htmlEntities: true,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

const text = z.string().optional();
const notes = z.array(z.object({ "@message": text, "#text": text })).default([]);
const caseSchema = z.object({
  "@name": z.string().default(""),
  "@classname": text,
  "@file": text,
  failure: notes,
  error: notes,
  skipped: notes,
});
const suiteSchema = z.object({
  "@name": text,
  testcase: z.array(caseSchema).default([]),
  get testsuite() {
    return z.array(suiteSchema).optional();
  },
  get testsuites() {
    return z.array(suiteSchema).optional();
  },
});

type Case = TestResult & { title: string; message: string };

/** The last whole document. Whatever looks like one before it was printed by the code under test. */
function findDocument(output: string): { start: number; end: number } | undefined {
  const closing = [...output.matchAll(/<\/(testsuites?)>/g)].at(-1);
  if (!closing) return undefined;
  const end = closing.index + closing[0].length;
  const starts = [...output.slice(0, end).matchAll(new RegExp(`<${closing[1]}[\\s>]`, "g"))];
  const root = starts
    .slice(-MAX_STARTS)
    .findLast(({ index }) => XMLValidator.validate(output.slice(index, end)) === true);
  return root && { start: root.index, end };
}

function casesOf(suite: z.infer<typeof suiteSchema>, suiteNames: (string | undefined)[]): Case[] {
  const own = suite.testcase.map((test): Case => {
    const owner = test["@file"] || test["@classname"];
    const problems = [...test.failure, ...test.error];
    return {
      name: [owner, ...suiteNames.filter((name) => name !== owner), test["@name"]].filter(Boolean).join("::"),
      status: problems.length > 0 ? "failed" : test.skipped.length > 0 ? "skipped" : "passed",
      title: test["@name"],
      message: problems.map((problem) => problem["#text"]?.trim() || problem["@message"] || "").join("\n"),
    };
  });
  return [
    ...own,
    ...(suite.testsuite ?? []).flatMap((inner) => casesOf(inner, [...suiteNames, inner["@name"]])),
    ...(suite.testsuites ?? []).flatMap((inner) => casesOf(inner, suiteNames)),
  ];
}

/** Namesakes are numbered and share their worst status, so that an added one cannot pass for a failing one. */
function withUniqueNames(cases: Case[]): TestResult[] {
  return [...Map.groupBy(cases, ({ name }) => name)].flatMap(([name, namesakes]) => {
    const has = (status: string) => namesakes.some((test) => test.status === status);
    const status = has("failed") ? "failed" : has("skipped") ? "skipped" : "passed";
    return namesakes.map((_, index) => ({ name: index === 0 ? name : `${name} #${index + 1}`, status }));
  });
}

function readCases(xml: string): Case[] {
  try {
    return casesOf(suiteSchema.parse(parser.parse(xml)), []);
  } catch {
    // The code under test can write the report, so one that cannot be read is its failure, not ours.
    return [];
  }
}

/**
 * Reads log text followed by one JUnit XML document, and names each test `file-or-class::suite::name`.
 * The log gains the message of each failure that it does not mention already.
 */
export function parseJUnitReport(output: string): TestReport {
  const document = findDocument(output);
  if (!document) return { results: [], log: output };
  const cases = readCases(output.slice(document.start, document.end));
  const before = output.slice(0, document.start).replace(/<\?xml[^<>]*>\s*$/, "");
  const printed = before + output.slice(document.end).trimStart();
  const untold = cases
    .filter(({ status }) => status === "failed")
    .filter(({ title }, index) => index >= MAX_SEARCHES || !printed.includes(title));
  return {
    results: withUniqueNames(cases),
    log: printed + untold.map(({ name, message }) => `FAILED ${name}\n${message}\n`).join(""),
  };
}
