import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { describeChanges } from "../../src/base/changes.ts";
import { groupBy } from "../../src/base/group-by.ts";
import { attemptSchema, gradeSchema, slotKey } from "../../src/run/records.ts";
import { readJsonLines } from "../../test/rig/bench.ts";
import type { OwnEngine } from "./engine.ts";

const RUN_FILES = /^[^/]+\/(run\.json|summary\.json|attempts\.jsonl|grades\.jsonl)$/;

/**
 * For each item and repeat, every finished attempt with its scored grades, read from the files themselves.
 * One that was lost or doubled shows as a list of another length.
 */
export function storedWork(out: string) {
  const read = (name: string) => readdirSync(out).flatMap((run) => readJsonLines(join(out, run, name)));
  const grades = read("grades.jsonl").map((line) => gradeSchema.parse(line));
  const gradesOf = Map.groupBy(grades, ({ attempt }) => attempt);
  const finished = read("attempts.jsonl")
    .map((line) => attemptSchema.parse(line))
    .filter(({ fault }) => !fault);
  const describe = ({ attempt, flags, evidence, transcript }: (typeof finished)[number]) => ({
    flags,
    evidence,
    messages: transcript.length,
    grades: (gradesOf.get(attempt) ?? []).flatMap(({ outcome }) =>
      outcome.status === "scored" ? { score: outcome.score, cause: outcome.cause } : [],
    ),
  });
  return Object.fromEntries(
    groupBy(finished, slotKey).map(([key, attempts]) => [key, attempts.map(describe)]),
  );
}

export function differencesFromClean(clean: string, faulty: string): string[] {
  const word = (key: string, expected: string, found: string) => `${key} has ${found}, not ${expected}`;
  return describeChanges(storedWork(clean), storedWork(faulty), word);
}

function readOrNothing(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** `temporary` was bench's TMPDIR, which also marks every process that it started outside a container. */
export async function leftovers(engine: OwnEngine, out: string, temporary: string): Promise<string[]> {
  const processes = readdirSync("/proc").filter(
    (id) =>
      /^\d+$/.test(id) &&
      (readOrNothing(`/proc/${id}/cgroup`).includes(engine.name) ||
        readOrNothing(`/proc/${id}/environ`).includes(`TMPDIR=${temporary}`)),
  );
  const stored = await glob("*/*", { cwd: out, dot: true, onlyFiles: false });
  const containers = await engine.docker.listContainers({ all: true });
  return [
    ...containers.map(({ Id, State }) => `container ${Id.slice(0, 12)} is left, ${State}`),
    ...processes.map((id) => `process ${id} is left: ${readOrNothing(`/proc/${id}/comm`).trim()}`),
    ...[...readdirSync(temporary), ...stored.filter((path) => !RUN_FILES.test(path))].map(
      (path) => `${path} is left`,
    ),
  ];
}
