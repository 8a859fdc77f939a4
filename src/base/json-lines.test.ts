import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { scratchFolder } from "../../test/rig/bench.ts";
import { readRecords } from "./json-lines.ts";
import { readUserText } from "./user-files.ts";

const schema = z.object({
  id: z.string(),
  answer: z.object({ maxDays: z.number(), free: z.record(z.string(), z.number()) }).optional(),
});
const read = (content: string) =>
  readRecords(join(scratchFolder({ "a.jsonl": content }), "a.jsonl"), schema).map(
    ({ source, ...rest }) => rest,
  );

test("line ends, a BOM, blank lines and a title change nothing", async () => {
  const ids = fc.uniqueArray(fc.string(), { minLength: 1, maxLength: 4 });
  const top = fc.constantFrom("", "\ufeff", "\ufeffMy corpus\r\n", "# Corpus {v1}\n\n");
  await fc.assert(
    fc.property(ids, top, fc.constantFrom("\n", "\r\n", "\r", "\r\n \r\n"), (ids, top, end) => {
      const records = ids.map((id) => ({ id }));
      expect(read(top + records.map((record) => JSON.stringify(record)).join(end))).toEqual(records);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("the schema's keys count in any letter case, and free keys stay as written", () => {
  expect(read('{"ID": "a", "Answer": {"MAXDAYS": 3, "Free": {"Key": 1}}}')).toEqual([
    { id: "a", answer: { maxDays: 3, free: { Key: 1 } } },
  ]);
});

test.each([
  ['{"id": "a"}\n\n{"id": "a"}', /a\.jsonl:3: the id "a" is used already, at .*a\.jsonl:1/],
  ['{"id": "a"}\n{}', /a\.jsonl:2: id: is missing/],
  ['"id": "a"}\n{"id": "b"}', /a\.jsonl:1 is not valid JSON/],
  ["Only a title\n", /a\.jsonl holds no items/],
  ['# {"id": "a"}\n', /a\.jsonl holds no items/],
])("%j is refused with its place", (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test("an id may not repeat across the files of a folder", () => {
  const folder = scratchFolder({ "a.jsonl": '{"id": "x"}', "b.JSONL": '{"id": "x"}' });
  expect(() => readRecords(folder, schema)).toThrow(/b\.JSONL:1: the id "x" is used already/);
});

test("a path through a file, and a folder where a file is due, are refused with the cause", () => {
  const folder = scratchFolder({ "a.jsonl": '{"id": "x"}' });
  expect(() => readRecords(join(folder, "a.jsonl/b"), schema)).toThrow(/a part of its path is a file/);
  expect(() => readUserText(folder)).toThrow(/it is a folder\. Name a file/);
});
