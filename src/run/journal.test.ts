import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { scratchFolder } from "../../test/rig/bench.ts";
import { Journal } from "./journal.ts";

const schema = z.object({ text: z.string() });

function open(file) {
  const journal = new Journal(file, schema);
  return { journal, texts: [...journal.scan()].map(([, position]) => journal.read(position).text) };
}

test("cut at any byte, it keeps every whole record and goes on from there", async () => {
  const folder = scratchFolder();
  let serial = 0;
  await fc.assert(
    fc.property(fc.array(fc.string({ unit: "binary" }), { minLength: 1 }), fc.nat(), (texts, cut) => {
      const file = join(folder, String(serial++));
      const first = open(file).journal;
      const ends = texts
        .map((text) => first.append({ text }))
        .map(({ offset, length }) => offset + length - 1);
      first.close();
      const size = cut % (readFileSync(file).length + 1);
      truncateSync(file, size);

      const second = open(file).journal;
      second.append({ text: "next" });
      second.close();
      expect(open(file).texts).toEqual([...texts.filter((_, index) => ends[index] <= size), "next"]);
    }),
    { numRuns: 40 },
  );
});

test("CRLF, a BOM, blank lines and long records change nothing", () => {
  const long = "x".repeat(600_000);
  const folder = scratchFolder({ j: `\ufeff{"text":"a"}\r\n\r\n{"text":"${long}"}\r\n` });
  expect(open(join(folder, "j")).texts).toEqual(["a", long]);
});

test("damage before the last line is named, not passed over", () => {
  const folder = scratchFolder({ j: '{"text":"a"}\n{"te\n{"text":"c"}\n' });
  expect(() => open(join(folder, "j"))).toThrow(/j:2 is not JSON/);
});
