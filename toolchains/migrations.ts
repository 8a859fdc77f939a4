import { basename } from "node:path";
import type { RuntimeRanges } from "../sandboxes/runtimes/runtime.ts";
import type { Tree } from "../src/base/tree.ts";
import { CLEAN_OWN_CRATES } from "./rust/toolchain.ts";

// Toolchains that `bench tasks` generated in format 1 are migrated as they load. Their files stay unchanged.

/** From the search for the project's crates to the removal of its test programs. */
const CARGO_LAYOUT_STEPS =
  /^ {2}find \/workspace\/project -name Cargo\.toml .*\n.*\/debug\/\.fingerprint\/.*\n.*\/debug\/deps" .*-delete$/m;

/** Cargo 1.100 has neither `debug/deps` nor `debug/.fingerprint`. */
export function migrateSetupScript(script: string): string {
  return script.replace(CARGO_LAYOUT_STEPS, () => `  ${CLEAN_OWN_CRATES}`);
}

/**
 * Format 1 names no runtime, and was validated on Python 3.13 unless it has a `version` check for a later one.
 * Its locked packages may have no build for a later Python. Go, Rust and Node run older dependencies.
 */
export function getFormerRuntimes(
  directory: string,
  definition: Record<string, unknown>,
  files: Tree,
): RuntimeRanges {
  const isGeneratedPython = /^python-[0-9a-f]{12}$/.test(basename(directory));
  const hasLockedPackages = Boolean(files.get("constraints.txt")?.bytes.length);
  return isGeneratedPython && hasLockedPackages && !definition.version && !files.has("Dockerfile")
    ? { python: "3.13" }
    : {};
}
