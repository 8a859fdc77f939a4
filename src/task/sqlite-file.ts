/**
 * Reads a SQLite database (https://sqlite.org/fileformat2.html) with no native code,
 * since the file comes from the model. Anything malformed throws.
 */

type SqliteValue = null | number | string | Buffer;

/** Each table's rows, as stored: an INTEGER PRIMARY KEY reads as null. */
export type SqliteTables = Map<string, SqliteValue[][]>;

const MAGIC = "SQLite format 3\0";
const [INDEX_INTERIOR, TABLE_INTERIOR, INDEX_LEAF, TABLE_LEAF] = [2, 5, 10, 13];
const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8];

/** The pages that the write-ahead log has committed, by number. */
function committedPages(log: Buffer, pageSize: number): Map<number, Buffer> {
  const committed = new Map<number, Buffer>();
  if (log.length < 32) return committed;
  const word = (at: number) => (log.readUInt32BE(0) & 1 ? log.readUInt32BE(at) : log.readUInt32LE(at));
  let [low, high] = [log.readUInt32BE(24), log.readUInt32BE(28)];
  function addToChecksum(start: number, length: number) {
    for (let at = start; at < start + length; at += 8) {
      low = (low + word(at) + high) >>> 0;
      high = (high + word(at + 4) + low) >>> 0;
    }
  }

  const pending: [number, Buffer][] = [];
  for (let at = 32; at + 24 + pageSize <= log.length; at += 24 + pageSize) {
    addToChecksum(at, 8);
    addToChecksum(at + 24, pageSize);
    // What follows is left from before a checkpoint, or was being written at a kill.
    if (low !== log.readUInt32BE(at + 16) || high !== log.readUInt32BE(at + 20)) break;
    pending.push([log.readUInt32BE(at), log.subarray(at + 24, at + 24 + pageSize)]);
    const endsTransaction = log.readUInt32BE(at + 4) > 0;
    if (endsTransaction) for (const [number, page] of pending.splice(0)) committed.set(number, page);
  }
  return committed;
}

function cursorAt(bytes: Buffer, start: number) {
  const cursor = {
    at: start,
    varint(): number {
      let value = 0;
      for (let count = 0; count < 8; count++) {
        const byte = bytes.readUInt8(cursor.at++);
        value = value * 128 + (byte & 127);
        if (byte < 128) return value;
      }
      return value * 256 + bytes.readUInt8(cursor.at++);
    },
    take(length: number): Buffer {
      if (cursor.at + length > bytes.length) throw new Error("a row is cut short");
      cursor.at += length;
      return bytes.subarray(cursor.at - length, cursor.at);
    },
  };
  return cursor;
}

function decodeRecord(record: Buffer, decodeText: (bytes: Buffer) => string): SqliteValue[] {
  const types = cursorAt(record, 0);
  const headerSize = types.varint();
  const body = cursorAt(record, headerSize);
  function next(type: number): SqliteValue {
    const size = INTEGER_BYTES[type];
    if (size === 0) return null;
    if (size === 8) return Number(body.take(size).readBigInt64BE());
    if (size) return body.take(size).readIntBE(0, size);
    if (type === 7) return body.take(8).readDoubleBE();
    if (type < 12) return type - 8;
    const bytes = body.take(Math.floor((type - 12) / 2));
    return type % 2 ? decodeText(bytes) : bytes;
  }
  const values: SqliteValue[] = [];
  while (types.at < headerSize) values.push(next(types.varint()));
  return values;
}

/** `log` is the file beside it whose name ends in -wal, or empty. */
export function readSqlite(file: Buffer, log: Buffer): SqliteTables {
  if (file.toString("latin1", 0, MAGIC.length) !== MAGIC) throw new Error("it has no SQLite header");
  const pageSize = file.readUInt16BE(16) === 1 ? 65_536 : file.readUInt16BE(16);
  if (pageSize < 512) throw new Error("its page size is invalid");
  const usable = pageSize - file.readUInt8(20);
  const logged = committedPages(log, pageSize);
  const pageAt = (number: number) =>
    logged.get(number) ?? file.subarray((number - 1) * pageSize, number * pageSize);
  const encoding = ["utf-8", "utf-8", "utf-16le", "utf-16be"][pageAt(1).readUInt32BE(56)];
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });

  // No byte is read twice in a sound file, so this bounds the work on one whose pages form a loop.
  let unread = 2 * (file.length + log.length);
  function spend(bytes: number) {
    unread -= bytes;
    if (unread < 0) throw new Error("its pages overlap");
  }

  function recordAt(page: Buffer, at: number, isTable: boolean): SqliteValue[] {
    const cell = cursorAt(page, at);
    const size = cell.varint();
    if (isTable) cell.varint();
    spend(size + 1);
    const most = isTable ? usable - 35 : Math.floor(((usable - 12) * 64) / 255) - 23;
    const least = Math.floor(((usable - 12) * 32) / 255) - 23;
    const fitted = least + ((size - least) % (usable - 4));
    const local = size <= most ? size : fitted <= most ? fitted : least;
    const pieces = [cell.take(local)];
    let link = page.subarray(cell.at);
    for (let read = local; read < size; read += usable - 4) {
      link = pageAt(link.readUInt32BE(0));
      pieces.push(link.subarray(4, usable));
    }
    return decodeRecord(Buffer.concat(pieces, size), (bytes) => decoder.decode(bytes));
  }

  /** A table WITHOUT ROWID is stored as an index, whose interior pages hold rows too. */
  function rowsUnder(number: number): SqliteValue[][] {
    spend(pageSize);
    const page = pageAt(number);
    const start = number === 1 ? 100 : 0;
    const type = page.readUInt8(start);
    const isLeaf = type === TABLE_LEAF || type === INDEX_LEAF;
    if (!isLeaf && type !== TABLE_INTERIOR && type !== INDEX_INTERIOR)
      throw new Error(`page ${number} is of no known type`);
    const cells = Array.from({ length: page.readUInt16BE(start + 3) }, (_, index) =>
      page.readUInt16BE(start + (isLeaf ? 8 : 12) + 2 * index),
    );
    if (isLeaf) return cells.map((at) => recordAt(page, at, type === TABLE_LEAF));
    return [
      ...cells.flatMap((at) => [
        ...rowsUnder(page.readUInt32BE(at)),
        ...(type === INDEX_INTERIOR ? [recordAt(page, at + 4, false)] : []),
      ]),
      ...rowsUnder(page.readUInt32BE(start + 8)),
    ];
  }

  const tables = rowsUnder(1).filter(
    ([type, name, , root]) => type === "table" && root && !String(name).startsWith("sqlite_"),
  );
  return new Map(tables.map(([, name, , root]) => [String(name), rowsUnder(Number(root))]));
}
