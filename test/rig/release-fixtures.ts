import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../src/base/paths.ts";
import { scratchFolder } from "./bench.ts";

const FIXTURE_DIRECTORY = join(packageRoot, "src/run/fixtures/release-0.2.0");

/** A scratch copy of what release 0.2.0 stored, since commands such as `regrade` write to it. */
export function copyReleaseFixtures(): string {
  const directory = scratchFolder();
  cpSync(FIXTURE_DIRECTORY, directory, { recursive: true });
  return directory;
}

/** The path, relative to the fixtures, of the run or sweep in `outputDirectory` whose name ends with `suffix`. */
export function findFixtureRun(outputDirectory: string, suffix: string): string {
  const name = readdirSync(join(FIXTURE_DIRECTORY, outputDirectory)).find((entry) => entry.endsWith(suffix));
  if (!name) throw new Error(`No fixture in ${outputDirectory} has the suffix "${suffix}".`);
  return join(outputDirectory, name);
}

export function readFixtureJson(run: string, file: string) {
  return JSON.parse(readFileSync(join(FIXTURE_DIRECTORY, run, file), "utf8"));
}
