import { chmodSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import type { BackendName } from "../../sandboxes/backends.ts";
import { createPool } from "../../sandboxes/pool.ts";
import type { RuntimeRanges } from "../../sandboxes/runtimes/runtime.ts";
import { loadToolchain } from "../../toolchains/toolchain.ts";
import { scratchFolder } from "./bench.ts";

const COMPILER = /^(cc|c\+\+|gcc|g\+\+|clang.*|go|rustc|cargo|node|python.*)$/;

/**
 * Makes this process see a host with its own home directory and cache, and no language or compiler on the PATH.
 * Each of `files` is executable, and the home's `bin` leads the PATH. Returns the home directory.
 */
export function simulateHost(files: Record<string, string> = {}): string {
  const home = scratchFolder(files);
  for (const path of Object.keys(files)) chmodSync(join(home, path), 0o755);
  mkdirSync(join(home, "bin"), { recursive: true });
  const systemDirectory = scratchFolder();
  for (const name of readdirSync("/usr/bin").filter((each) => !COMPILER.test(each)))
    symlinkSync(join("/usr/bin", name), join(systemDirectory, name));
  vi.stubEnv("HOME", home).stubEnv("XDG_CACHE_HOME", scratchFolder());
  vi.stubEnv("PATH", `${home}/bin:${systemDirectory}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

/** A toolchain that has only `runtimes` and `otherFields`, with the means to provide it and to run a script in it. */
export async function openRuntimes(
  runtimes: RuntimeRanges,
  backend: BackendName = "bubblewrap",
  otherFields = {},
) {
  const definition = { ...otherFields, runtimes, version: "true", build: "", test: "", testFiles: [] };
  const directory = scratchFolder({
    "runtimes-only/Dockerfile": "FROM debian:trixie-slim\n",
    "runtimes-only/toolchain.ts": `export default ${JSON.stringify({ ...definition, parseReport: "junit", addCanaries: "jest" })};`,
  });
  const toolchain = await loadToolchain("runtimes-only", directory);
  const logLines: string[] = [];
  const pool = createPool({ backend, log: (line) => logLines.push(line) });
  onTestFinished(() => pool.close());
  return {
    getLog: () => logLines.join("\n"),
    describeToolchain: async () => (await pool.backend()).describe(toolchain),
    listRuntimes: async () => (await pool.provide(toolchain)).runtimes,
    async runScript(script: string, env: Record<string, string> = {}) {
      await using sandbox = await pool.start(toolchain, new Map(), { env });
      return (await sandbox.exec(script, { timeoutSeconds: 600 })).output.toString();
    },
  };
}
