import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { execa } from "execa";
import { ownerState, ownerTag } from "../../src/base/owner.ts";
import { cachePath } from "../../src/base/paths.ts";

const DRAFT_PREFIX = "draft_";

export function getCacheDirectory(name = ""): string {
  return cachePath("toolchains", name);
}

/** Only root can empty a read-only directory, and Go's module cache is made of them. */
async function removeDraft(path: string): Promise<void> {
  await execa("chmod", ["-R", "u+rwX", path], { reject: false });
  await rm(path, { recursive: true, force: true });
}

/** Fills a draft and renames it, so that a `directory` that exists is complete. Does nothing if it exists. */
export async function buildCacheDirectory(
  directory: string,
  fill: (draft: string) => Promise<void>,
): Promise<void> {
  if (existsSync(directory)) return;
  mkdirSync(getCacheDirectory(), { recursive: true });
  // Private to this user, since the draft holds a failed set-up's files until they are removed.
  const parent = mkdtempSync(getCacheDirectory(`${DRAFT_PREFIX}${ownerTag}_`));
  try {
    const draft = `${parent}/draft`;
    mkdirSync(draft);
    chmodSync(draft, 0o755);
    await fill(draft);
    await rename(draft, directory).catch((error) => {
      // Another process may have built the same directory in the meantime.
      if (!existsSync(directory)) throw error;
    });
  } finally {
    await removeDraft(parent);
  }
}

/** Returns how many drafts of killed processes there were. */
export async function removeAbandonedDrafts(): Promise<number> {
  const names = existsSync(getCacheDirectory()) ? readdirSync(getCacheDirectory()) : [];
  const abandoned = names.filter(
    (name) => name.startsWith(DRAFT_PREFIX) && ownerState(name.split("_")[1] ?? "") === "dead",
  );
  for (const name of abandoned) await removeDraft(getCacheDirectory(name));
  return abandoned.length;
}
