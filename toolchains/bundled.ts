import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { packageRoot } from "../src/base/paths.ts";

// Apart from the loader, whose parsers a run with no sandbox would otherwise import.

export const BUNDLED_DIRECTORY = join(packageRoot, "toolchains");

export function listBundledToolchains(): string[] {
  return globSync("*/toolchain.ts", { cwd: BUNDLED_DIRECTORY }).map(dirname).sort();
}
