import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UsageError } from "../base/errors.ts";
import { ownerState, ownerTag } from "../base/owner.ts";
import { displayPath } from "../base/paths.ts";

const PREFIX = "lock-";

/**
 * Keeps a second process from writing to a run, and returns the way to let go.
 * Each writes its own file and then looks for others, so two that start together cannot both win.
 */
export function lockRun(folder: string): () => void {
  const own = join(folder, PREFIX + ownerTag);
  const unlock = () => rmSync(own, { force: true });
  try {
    writeFileSync(own, "");
  } catch (error) {
    throw new UsageError(
      `Cannot write to ${displayPath(folder)} (${messageOf(error)}). Make it writable, or work on a copy.`,
      { cause: error },
    );
  }
  for (const name of readdirSync(folder).filter(
    (each) => each.startsWith(PREFIX) && each !== PREFIX + ownerTag,
  )) {
    const state = ownerState(name.slice(PREFIX.length));
    if (state === "dead") {
      rmSync(join(folder, name), { force: true });
      continue;
    }
    unlock();
    throw new UsageError(
      state === "alive"
        ? `${displayPath(folder)} is in use by process ${name.split("-")[2]}. Wait for it, or stop it.`
        : `${displayPath(folder)} was locked on another machine. If nothing runs there, delete its ${name}.`,
    );
  }
  return unlock;
}
