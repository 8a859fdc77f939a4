import { expect, test } from "bun:test";
import { CsvReader } from "../src/csv";

function read(chunks: string[]): string[][] {
  const reader = new CsvReader();
  return [...chunks.flatMap((chunk) => reader.push(chunk)), ...reader.end()];
}

function expectAtEverySplit(text: string, rows: string[][]) {
  for (let at = 0; at <= text.length; at++) {
    expect(read([text.slice(0, at), "", text.slice(at)])).toEqual(rows);
  }
  expect(read([...text])).toEqual(rows);
}

test("doubled quotes", () => {
  expectAtEverySplit('"6"" nail","","""",x\n"end"', [['6" nail', "", '"', "x"], ["end"]]);
});

test("CRLF", () => {
  expectAtEverySplit('a,b\r\n"c"\r\n', [["a", "b"], ["c"]]);
});

test("lone CR, and rows that really are empty", () => {
  expectAtEverySplit("a\rb\n\nc\r\n\r\nd\r", [["a"], ["b"], [""], ["c"], [""], ["d"]]);
});

test("commas and line breaks in quotes", () => {
  expectAtEverySplit('"a,\r\nb",', [["a,\r\nb", ""]]);
});

test("a row comes as soon as it is complete", () => {
  expect(new CsvReader().push("a,b\nc")).toEqual([["a", "b"]]);
});
