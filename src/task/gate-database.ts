import type { Sandbox } from "../../sandboxes/sandbox.ts";
import { messageOf } from "../base/errors.ts";
import { execAndRead } from "./gate-commands.ts";
import { show } from "./gate-expect.ts";
import { GateFailure } from "./gates.ts";
import { readSqlite, type SqliteTables } from "./sqlite-file.ts";

export type Database = {
  tables: SqliteTables;
  /** Fails the gate unless each text is in some value of some row, whatever the schema. */
  expectToHold(...texts: string[]): void;
};

/** Reads what has been committed, the write-ahead log included. */
export async function openDatabase(sandbox: Sandbox, path: string, seconds: number): Promise<Database> {
  const { files } = await execAndRead(sandbox, "true", [path, `${path}-wal`], {
    name: "reading the database",
    seconds,
  });
  const [file, log] = files as [Buffer, Buffer];
  if (file.length === 0)
    throw new GateFailure("expected a SQLite database, saw a missing or empty file", path);
  let tables: SqliteTables;
  try {
    tables = readSqlite(file, log);
  } catch (error) {
    throw new GateFailure(`expected a SQLite database, saw another file: ${messageOf(error)}`, path);
  }
  return {
    tables,
    expectToHold(...texts) {
      const values = [...tables.values()].flat(2).map(String);
      const missing = texts.find((text) => !values.some((value) => value.includes(text)));
      if (missing !== undefined)
        throw new GateFailure(`the database: expected a row with ${show(missing)}, saw ${show(tables)}`);
    },
  };
}
