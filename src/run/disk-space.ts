import { randomBytes } from "node:crypto";
import { closeSync, existsSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { codeOf, messageOf, UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";

/** Allocated during a run, so that an attempt that ends on a full disk can still be stored. */
const RESERVE_BYTES = 4 * 2 ** 20;
/** The reserve, and space for the first records beside it. */
const MIN_FREE_BYTES = RESERVE_BYTES + 2 ** 20;

/** Random bytes, since a compressing file system would allocate nothing for zeros. */
export function writeReserve(file: string | number, byteCount = RESERVE_BYTES): void {
  writeFileSync(file, randomBytes(byteCount));
}

export function formatWriteError(directory: string, error: unknown): string {
  return (
    `Cannot write to ${displayPath(directory)} (${messageOf(error)}). ` +
    `Free some disk space: a run needs at least ${MIN_FREE_BYTES / 2 ** 20} MB.`
  );
}

/** Tests with a real write, since statfs does not report quotas. `directory` need not exist yet. */
export function assertDiskSpace(directory: string): void {
  let existing = resolve(directory);
  while (!existsSync(existing)) existing = dirname(existing);
  const file = join(existing, `.bench-space-${process.pid}`);
  try {
    using cleanup = new DisposableStack();
    const descriptor = cleanup.adopt(openSync(file, "wx"), closeSync);
    // Unlinked while open, so that a killed process leaves no file.
    rmSync(file);
    writeReserve(descriptor, MIN_FREE_BYTES);
  } catch (error) {
    // Any other error is reported, with its own advice, when the run's directory is created or locked.
    if (["ENOSPC", "EDQUOT"].includes(codeOf(error) ?? ""))
      throw new UsageError(formatWriteError(resolve(directory), error), { cause: error });
  }
}
