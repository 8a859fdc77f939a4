import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { messageOf, RunHalted, UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { redactSettings } from "../base/secrets.ts";
import { parseJson } from "../base/text.ts";
import { parseInput, readUserText } from "../base/user-files.ts";
import { writeJsonAtomically } from "../base/write-atomically.ts";
import { formatWriteError } from "../run/disk-space.ts";
import { namesIn } from "../run/folders.ts";
import { contenderSchema, givenSchema, suiteSchema } from "./plan.ts";

const FILE = "sweep.json";

/** What was asked for, and which runs it has made. How far each has come is in the run itself. */
const recordSchema = z.object({
  format: z.literal(1),
  startedAt: z.string(),
  given: givenSchema,
  /** The sweep's and the instruments' own flags. A contenders file is named here, and read again on resuming. */
  flags: z.record(z.string(), z.string()),
  /** What the ledger lacked at the start. A run that is begun no longer shows there as lacking. */
  backfill: z.object({ contenders: z.array(contenderSchema), suites: z.array(suiteSchema) }).optional(),
  /** By the names of their directories, which lie beside the sweep's. */
  runs: z.array(z.object({ contender: z.string(), suite: z.string(), run: z.string() })),
});
export type SweepRecord = z.infer<typeof recordSchema>;

const isSweep = (directory: string) => existsSync(join(directory, FILE));

export function readSweep(directory: string): SweepRecord {
  const file = join(directory, FILE);
  const record = parseInput(
    recordSchema,
    parseJson(readUserText(file)),
    `${displayPath(file)} is damaged. Restore it`,
  );
  // A sweep of an earlier release may hold a key.
  return redactSettings(record);
}

export function writeSweep(directory: string, record: SweepRecord): void {
  try {
    writeJsonAtomically(join(directory, FILE), redactSettings(record));
  } catch (error) {
    throw new RunHalted("storage", formatWriteError(directory, error), { cause: error });
  }
}

export function recordRun(directory: string, contender: string, suite: string, runDirectory: string): void {
  const record = readSweep(directory);
  const others = record.runs.filter((each) => each.contender !== contender || each.suite !== suite);
  writeSweep(directory, { ...record, runs: [...others, { contender, suite, run: basename(runDirectory) }] });
}

/** A new directory, never one that exists. */
export function createSweepDirectory(out: string, startedAt: string): string {
  const name = `${startedAt.slice(0, 19).replaceAll(":", "-")}-sweep`;
  for (let serial = 1; ; serial++) {
    const directory = resolve(out, serial === 1 ? name : `${name}-${serial}`);
    try {
      // It gives nothing back if the directory was there already.
      if (mkdirSync(directory, { recursive: true })) return directory;
    } catch (error) {
      throw new UsageError(
        `Cannot store a sweep in ${displayPath(out)} (${messageOf(error)}). Choose another --out.`,
      );
    }
  }
}

/** By its directory or its name. */
export function findSweep(out: string, name: string): string | undefined {
  return [resolve(name), resolve(out, name)].find(isSweep);
}

/** Newest first. */
export function listSweeps(out: string): string[] {
  return namesIn(out)
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((name) => resolve(out, name))
    .filter(isSweep);
}

/** A run that was deleted is passed over, and so is made anew on resuming. */
export function listSweepRuns(directory: string) {
  return readSweep(directory)
    .runs.map((entry) => ({ ...entry, run: join(dirname(directory), entry.run) }))
    .filter(({ run }) => existsSync(join(run, "run.json")));
}

/** The directories of a sweep's runs, or undefined if the name is no sweep's. */
export function findSweepRuns(out: string, name: string): string[] | undefined {
  const directory = findSweep(out, name);
  return directory === undefined ? undefined : listSweepRuns(directory).map(({ run }) => run);
}
