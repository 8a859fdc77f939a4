import {
  createWriteStream,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, messageOf, UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";

const RUN_FILES = /^((run|sweep)\.json|summary\.json|attempts\.jsonl|grades\.jsonl|reserve|lock-.*)$/i;

/** Where a path leads once its links are followed, whether or not it exists yet. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** The file that `flag` names, unless writing there would do harm. */
export function destinationOf(flag: string, path: string): string {
  const file = realPath(resolve(path));
  if (/[\\/]$/.test(path) || (existsSync(path || ".") && !statSync(path || ".").isFile()))
    throw new UsageError(`${flag} is "${path}", which is not a file. Give the name of the file to write.`);
  if (
    RUN_FILES.test(basename(file)) &&
    ["run.json", "sweep.json"].some((name) => existsSync(join(dirname(file), name)))
  )
    throw new UsageError(
      `${flag} would overwrite ${displayPath(file)}, a part of a stored run. Choose another name.`,
    );
  return file;
}

/** Piece by piece, so that no report is held whole. An earlier file stays until the new one is complete. */
export async function writeReport(file: string, pieces: Iterable<string>): Promise<void> {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    await pipeline(pieces, createWriteStream(draft));
    renameSync(draft, file);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    if (!codeOf(error)) throw error;
    throw new UsageError(`Cannot write ${displayPath(file)} (${messageOf(error)}). Choose another place.`, {
      cause: error,
    });
  }
}
