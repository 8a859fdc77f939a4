import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import glob from "fast-glob";
import { ownerState, ownerTag } from "../base/owner.ts";
import { cachePath } from "../base/paths.ts";
import { waitUntil } from "../base/wait.ts";

/** How long a started server outlives a killed bench, before its watchdog kills it too. */
export const ORPHAN_SECONDS = 5;

const notes = () => cachePath("started-servers");

/** False if no process of ours is left in the group. Signal 0 only asks. */
export function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Leaves word of a server's process group for the next sweep, and returns the way to take it back. */
export function noteGroup(group: number): () => void {
  const note = join(notes(), ownerTag);
  try {
    mkdirSync(notes(), { recursive: true });
    writeFileSync(note, String(group));
    return () => rmSync(note, { force: true });
  } catch {
    // With no cache to write to, the server still ends. It is only not waited for.
    return () => {};
  }
}

/** A server closes its port well before it frees its memory. The id may be another's by now, so it is never signalled. */
export async function awaitOrphans(signal: AbortSignal): Promise<void> {
  const owners = glob.sync("*", { cwd: notes(), suppressErrors: true });
  for (const owner of owners.filter((tag) => ownerState(tag) === "dead")) {
    const note = join(notes(), owner);
    const group = Number(await readFile(note, "utf8").catch(() => ""));
    if (group > 1)
      await waitUntil(async () => !signalGroup(group, 0), { seconds: 4 * ORPHAN_SECONDS, signal });
    rmSync(note, { force: true });
  }
}
