import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readSqlite } from "./sqlite-file.ts";

const fixture = (name: string) => readFileSync(new URL(`fixtures/sqlite/${name}`, import.meta.url));
const NO_LOG = Buffer.alloc(0);
const notesIn = (file: Buffer, log: Buffer = NO_LOG) =>
  readSqlite(file, log)
    .get("notes")
    ?.map(([, value]) => value);

test("every kind of value is read, one that spans pages too, and a deleted row is not", () => {
  expect(notesIn(fixture("plain.db"))).toEqual([
    ...[null, 0, 1, -2, 300, -70_000, 2 ** 30, 2 ** 40, 2 ** 52, 1.5],
    ...["é🙂", Buffer.from([0, 255]), "long ".repeat(400)],
  ]);
  expect(notesIn(fixture("utf16.db"))).toEqual(["é🙂"]);
});

test("tables of many pages are read in order, with or without a rowid", () => {
  const tables = readSqlite(fixture("plain.db"), NO_LOG);
  expect([...tables.keys()]).toEqual(["notes", "many", "keyed"]);
  expect(tables.get("many")).toEqual(Array.from({ length: 200 }, (_, n) => [n]));
  expect(tables.get("keyed")).toEqual(
    Array.from({ length: 20 }, (_, n) => [String(n).padStart(3, "0") + "k".repeat(7 * n)]),
  );
});

test("the write-ahead log counts up to its last whole commit, wherever it is cut or damaged", async () => {
  const [file, log] = [fixture("killed.db"), fixture("killed.db-wal")];
  expect(log.includes("uncommitted")).toBe(true);
  expect(notesIn(file, log)).toEqual(["checkpointed", "logged"]);
  expect(notesIn(file)).toEqual(["checkpointed"]);
  await fc.assert(
    fc.property(fc.nat(log.length - 1), (at) => {
      const damaged = Buffer.from(log).fill(log.readUInt8(at) ^ 1, at, at + 1);
      for (const each of [log.subarray(0, at), damaged])
        expect([["checkpointed"], ["checkpointed", "logged"]]).toContainEqual(notesIn(file, each));
    }),
  );
});

test("pages that form a loop are refused", () => {
  const file = fixture("plain.db");
  const interior = [...Array(file.length / 512).keys()].find((page) => file[page * 512] === 5) as number;
  file.writeUInt32BE(interior + 1, interior * 512 + 8);
  expect(() => readSqlite(file, NO_LOG)).toThrow("its pages overlap");
});

test("a damaged file is refused, or gives no more values than it could hold", async () => {
  const sound = fixture("plain.db");
  const damage = fc.array(fc.tuple(fc.nat(sound.length - 1), fc.nat(255)), { minLength: 1, maxLength: 40 });
  await fc.assert(
    fc.property(damage, (changes) => {
      const file = Buffer.from(sound);
      for (const [at, byte] of changes) file[at] = byte;
      let values = 0;
      try {
        values = [...readSqlite(file, NO_LOG).values()].flat(2).length;
      } catch (error) {
        expect(error).toBeInstanceOf(Error);
      }
      expect(values).toBeLessThan(2 * file.length);
    }),
    { numRuns: 300 },
  );
});
