import { Readable } from "node:stream";
import { buffer, json } from "node:stream/consumers";
import { createZstdDecompress } from "node:zlib";
import { unzipSync } from "fflate";
import tar from "tar-stream";
import createBzip2Decompress from "unbzip2-stream";
import { z } from "zod";
import { extractTar } from "../files.ts";
import type { Sandbox } from "../sandbox.ts";

/** Bounds the host's memory: a package such as Rust's holds over a gigabyte. */
const BATCH_BYTES = 32 * 2 ** 20;

/** Metadata, manuals, and the sources and tests of Go, whose package only fetches another Go. */
const UNUSED_PATH = /^(info|share\/(doc|man|info)|go\/(src|test|api))\//;

const pathsSchema = z.object({
  paths: z.array(
    z.object({
      _path: z.string(),
      prefix_placeholder: z.string().nullish(),
      file_mode: z.string().nullish(),
    }),
  ),
});

/** A `.conda` file is a zip of two tar archives. The older `.tar.bz2` has both parts in one. */
function readTarEntries(archive: Buffer, part: "info" | "pkg"): tar.Extract {
  const isZip = archive.toString("latin1", 0, 2) === "PK";
  const compressed = isZip
    ? Object.values(unzipSync(archive, { filter: ({ name }) => name.startsWith(`${part}-`) }))
    : [archive];
  const decompress = isZip ? createZstdDecompress() : createBzip2Decompress();
  const entries = tar.extract();
  Readable.from(compressed)
    .pipe(decompress)
    .on("error", (error) => entries.destroy(error))
    .pipe(entries);
  return entries;
}

async function readPlaceholders(archive: Buffer) {
  for await (const entry of readTarEntries(archive, "info")) {
    if (entry.header.name !== "info/paths.json") entry.resume();
    else return new Map(pathsSchema.parse(await json(entry)).paths.map((path) => [path._path, path]));
  }
  throw new Error("The conda package has no info/paths.json.");
}

/** Replaces the build prefix. In a binary file each C string is padded with NULs, so that no offset changes. */
export function replacePrefix(bytes: Buffer, placeholder: string, prefix: string, isBinary: boolean): Buffer {
  const pattern = new RegExp(RegExp.escape(placeholder) + (isBinary ? "[^\\0]*" : ""), "g");
  const replaced = bytes.toString("latin1").replace(pattern, (match) => {
    const text = match.replaceAll(placeholder, prefix);
    return isBinary ? text.padEnd(match.length, "\0") : text;
  });
  return Buffer.from(replaced, "latin1");
}

/** Extracts a conda package into `prefix` in the sandbox, relocated to that directory. */
export async function unpackCondaPackage(sandbox: Sandbox, archive: Buffer, prefix: string): Promise<void> {
  const placeholders = await readPlaceholders(archive);
  let batch = tar.pack();
  let batchBytes = 0;
  async function flushBatch() {
    batch.finalize();
    await extractTar(sandbox, await buffer(batch), prefix);
    batch = tar.pack();
    batchBytes = 0;
  }

  for await (const entry of readTarEntries(archive, "pkg")) {
    const { name, type, mode, mtime, linkname } = entry.header;
    let bytes: Buffer = await buffer(entry);
    if (UNUSED_PATH.test(name)) continue;
    const { prefix_placeholder, file_mode } = placeholders.get(name) ?? {};
    if (prefix_placeholder) bytes = replacePrefix(bytes, prefix_placeholder, prefix, file_mode === "binary");
    if (type === "file") batch.entry({ name, mode, mtime }, bytes);
    else batch.entry({ name, type, mode, mtime, linkname });
    batchBytes += bytes.length;
    if (batchBytes >= BATCH_BYTES) await flushBatch();
  }
  await flushBatch();
}
