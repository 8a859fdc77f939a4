import { chmodSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { ownerTag } from "../../src/base/owner.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { buildCacheDirectory, getCacheDirectory, removeAbandonedDrafts } from "./cache.ts";

const NOBODY = 65534;

function writeReadOnlyDirectory(directory: string): void {
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "go.mod"), "");
  chmodSync(directory, 0o555);
}

describe.runIf(process.platform === "linux")("for a user who is not root", () => {
  beforeEach(() => {
    const cacheHome = scratchFolder();
    chmodSync(cacheHome, 0o777);
    vi.stubEnv("XDG_CACHE_HOME", cacheHome);
    const userId = process.geteuid();
    process.seteuid(userId || NOBODY);
    return () => {
      process.seteuid(userId);
      vi.unstubAllEnvs();
    };
  });

  test("a failed build reports its own error, and its read-only directories are removed", async () => {
    const build = buildCacheDirectory(getCacheDirectory("go"), async (draft) => {
      writeReadOnlyDirectory(join(draft, "module"));
      throw new Error("setup.sh failed");
    });
    await expect(build).rejects.toThrow("setup.sh failed");
    expect(readdirSync(getCacheDirectory())).toEqual([]);
  });

  test("a killed process's read-only directories are removed", async () => {
    // The same process id with another start time is a process that has ended.
    writeReadOnlyDirectory(getCacheDirectory(`draft_${ownerTag}1_abc/draft/module`));
    expect(await removeAbandonedDrafts()).toBe(1);
    expect(readdirSync(getCacheDirectory())).toEqual([]);
  });

  test("of concurrent builds of one directory, one is kept and all succeed", async () => {
    const directory = getCacheDirectory("go");
    const build = (name: string) =>
      buildCacheDirectory(directory, async (draft) => writeReadOnlyDirectory(join(draft, name)));
    await Promise.all([build("first"), build("second")]);
    expect(readdirSync(directory)).toHaveLength(1);
    expect(readdirSync(getCacheDirectory())).toEqual(["go"]);
    chmodSync(join(directory, readdirSync(directory)[0]), 0o755);
  });
});
