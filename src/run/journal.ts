import {
  closeSync,
  existsSync,
  fdatasyncSync,
  ftruncateSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import type { z } from "zod";
import { UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { parseJson } from "../base/text.ts";
import { parseInput } from "../base/user-files.ts";

/** Where a record lies in its file, so that it need not be held in memory. */
export type Position = { offset: number; length: number };

function* linesOf(file: string): Generator<{ text: string; isEnded: boolean } & Position> {
  if (!existsSync(file)) return;
  using cleanup = new DisposableStack();
  const descriptor = cleanup.adopt(openSync(file, "r"), closeSync);
  let [pieces, offset]: [Buffer[], number] = [[], 0];
  const take = (isEnded: boolean) => {
    const line = Buffer.concat(pieces);
    const taken = { text: line.toString(), offset, length: line.length, isEnded };
    [pieces, offset] = [[], offset + line.length];
    return taken;
  };
  for (;;) {
    const buffer = Buffer.allocUnsafe(2 ** 18);
    let chunk = buffer.subarray(0, readSync(descriptor, buffer));
    if (chunk.length === 0) break;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10)) {
      pieces.push(chunk.subarray(0, end + 1));
      chunk = chunk.subarray(end + 1);
      yield take(true);
    }
    pieces.push(chunk);
  }
  yield take(false);
}

/** An append-only file with one JSON record a line. A last line that a crash tore is as if never written. */
export class Journal<T> {
  private size = 0;
  private lacksNewline = false;
  private descriptor?: number;
  private syncedAt = 0;

  constructor(
    private readonly file: string,
    private readonly schema: z.ZodType<T>,
    /** Applied to every record that is written or read. */
    private readonly redact: (record: T) => T = (record) => record,
  ) {}

  /** Must be read to its end before anything is appended. */
  *scan(): Generator<[T, Position]> {
    let [number, torn] = [0, 0];
    for (const { text, offset, length, isEnded } of linesOf(this.file)) {
      number++;
      const trimmed = text.trim();
      if (trimmed === "") continue;
      if (torn) {
        throw new UsageError(
          `${displayPath(this.file)}:${torn} is not JSON. Restore the file, or delete that line.`,
        );
      }
      const data = parseJson(trimmed);
      if (data === undefined) {
        torn = number;
        continue;
      }
      [this.size, this.lacksNewline] = [offset + length, !isEnded];
      const record = parseInput(this.schema, data, `${displayPath(this.file)}:${number}`);
      yield [this.redact(record), { offset, length }];
    }
  }

  read({ offset, length }: Position): T {
    using cleanup = new DisposableStack();
    const descriptor = cleanup.adopt(openSync(this.file, "r"), closeSync);
    const buffer = Buffer.allocUnsafe(length);
    readSync(descriptor, buffer, 0, length, offset);
    return this.redact(this.schema.parse(JSON.parse(buffer.toString().trim())));
  }

  /** Atomically replaces the file with its redacted records. Positions change, so `scan` must follow. */
  rewriteRedacted(): void {
    const temporaryFile = `${this.file}.${process.pid}.tmp`;
    using cleanup = new DisposableStack();
    cleanup.defer(() => rmSync(temporaryFile, { force: true }));
    const descriptor = cleanup.adopt(openSync(temporaryFile, "w"), closeSync);
    for (const [record] of this.scan()) writeFileSync(descriptor, `${JSON.stringify(record)}\n`);
    fdatasyncSync(descriptor);
    renameSync(temporaryFile, this.file);
  }

  /** Either the whole record is written, or this throws and the file is as it was. */
  append(record: T): Position {
    if (this.descriptor === undefined) {
      this.descriptor = openSync(this.file, "a");
      ftruncateSync(this.descriptor, this.size);
    }
    const line = Buffer.from(`${this.lacksNewline ? "\n" : ""}${JSON.stringify(this.redact(record))}\n`);
    try {
      writeFileSync(this.descriptor, line);
    } catch (error) {
      ftruncateSync(this.descriptor, this.size);
      throw error;
    }
    // A power cut loses at most the records of one second's burst, and quick items do not wait on the disk.
    if (Date.now() - this.syncedAt > 1000) {
      fdatasyncSync(this.descriptor);
      this.syncedAt = Date.now();
    }
    const position = { offset: this.size, length: line.length };
    [this.size, this.lacksNewline] = [this.size + line.length, false];
    return position;
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
