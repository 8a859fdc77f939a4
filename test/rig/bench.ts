import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import type { BackendName } from "../../sandboxes/backends.ts";
import { cachePath, packageRoot } from "../../src/base/paths.ts";
import { FLAGS } from "../../src/cli/flags.ts";

const LOCAL: BackendName[] = process.platform === "linux" ? ["docker", "bubblewrap"] : ["docker"];
export const BACKENDS: BackendName[] = process.env.TEST_CLUSTER ? ["kubernetes"] : LOCAL;

const scratch: string[] = [];

export function removeScratchFolders(): void {
  for (const folder of scratch.splice(0)) rmSync(folder, { recursive: true, force: true });
}
process.on("exit", removeScratchFolders);

/** A new folder with these files in it. It is removed when the test file ends. */
export function scratchFolder(files: Record<string, string | Buffer> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "bench-test-"));
  scratch.push(folder);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

// The developer's own settings must not reach a test, least of all their endpoint and key.
const variables = [
  "API_KEY",
  "JUDGE_API_KEY",
  "npm_lifecycle_event",
  ...Object.values(FLAGS).flatMap(({ variable }) => variable ?? []),
];
export const cleanEnvironment = Object.fromEntries(variables.map((name) => [name, undefined]));

/** An empty cache directory for XDG_CACHE_HOME. It shares the compiled source, which takes seconds to rebuild. */
export function createCacheHome(): string {
  const directory = scratchFolder();
  mkdirSync(cachePath("jiti"), { recursive: true });
  mkdirSync(join(directory, "bench"));
  symlinkSync(cachePath("jiti"), join(directory, "bench/jiti"));
  return directory;
}

/** Runs the real command line, in a scratch folder unless `cwd` is given. It never rejects. */
export function bench(args: string[], { cwd = scratchFolder(), env = {} } = {}) {
  return execa(process.execPath, ["--", join(packageRoot, "bin/bench.js"), ...args], {
    cwd,
    env: { ...cleanEnvironment, ...env },
    reject: false,
    stdin: "ignore",
  });
}

export function readJsonLines(file: string): unknown[] {
  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}
