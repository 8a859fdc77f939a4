import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { packageRoot } from "../../src/base/paths.ts";
import { writeJsonAtomically } from "../../src/base/write-atomically.ts";
import type { Context } from "../../src/run/instrument.ts";
import { type Verdict, validateItems } from "../../src/run/validate.ts";
import type { BundledTask } from "./tasks.ts";

export const RECORD_FILE = join(packageRoot, "test/bundled/validated.json");

const HASH_NAMES = ["task", "toolchain", "grader"] as const;

/** By task key: the hashes at which the task was valid, and the sandbox back ends on which it was. */
const recordSchema = z.record(
  z.string(),
  z.strictObject({
    task: z.string(),
    toolchain: z.string(),
    grader: z.string(),
    sandboxes: z.array(z.string()).min(1),
  }),
);
type ValidationRecord = z.infer<typeof recordSchema>;

export function readRecord(file: string): ValidationRecord {
  return recordSchema.parse(JSON.parse(readFileSync(file, "utf8")));
}

/** Reads the file again for each update, so that commands on different back ends can run side by side. */
function updateRecord(file: string, update: (record: ValidationRecord) => void): void {
  const record = readRecord(file);
  update(record);
  writeJsonAtomically(file, Object.fromEntries(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1))));
}

function findStaleReason(record: ValidationRecord, { key, hashes }: BundledTask): string | undefined {
  const entry = record[key];
  if (!entry) return "missing";
  const changedNames = HASH_NAMES.filter((name) => entry[name] !== hashes[name]);
  return changedNames.length > 0 ? `stale ${changedNames.join(", ")}` : undefined;
}

function listValidSandboxes(record: ValidationRecord, task: BundledTask): string[] {
  return findStaleReason(record, task) ? [] : (record[task.key]?.sandboxes ?? []);
}

function listSuperfluousKeys(record: ValidationRecord, tasks: BundledTask[]): string[] {
  return [...new Set(Object.keys(record)).difference(new Set(tasks.map(({ key }) => key)))];
}

/** One line for each missing, stale or superfluous entry. */
export function listRecordProblems(record: ValidationRecord, tasks: BundledTask[]): string[] {
  return [
    ...tasks.flatMap((task) => {
      const reason = findStaleReason(record, task);
      return reason ? `${task.key}: ${reason}` : [];
    }),
    ...listSuperfluousKeys(record, tasks).map((key) => `${key}: superfluous`),
  ];
}

export function removeSuperfluousEntries(file: string, tasks: BundledTask[]): void {
  updateRecord(file, (record) => {
    for (const key of listSuperfluousKeys(record, tasks)) delete record[key];
  });
}

/** The tasks that have not been valid on `sandbox` at their current hashes. */
export function selectStaleTasks(
  record: ValidationRecord,
  tasks: BundledTask[],
  sandbox: string,
): BundledTask[] {
  return tasks.filter((task) => !listValidSandboxes(record, task).includes(sandbox));
}

/** Validates `tasks`, and writes each valid one to `file` at once, so that an interruption loses nothing. */
export async function validateAndRecord(
  file: string,
  tasks: BundledTask[],
  context: Context,
  onVerdict: (verdict: Verdict) => void,
): Promise<void> {
  const { name: sandbox } = await context.sandboxes.backend();
  for (const suiteTasks of Map.groupBy(tasks, ({ suiteName }) => suiteName).values()) {
    const [{ instrument }] = suiteTasks as [BundledTask];
    const items = suiteTasks.map(({ item }) => item);
    await validateItems(instrument, items, context, (verdict) => {
      const task = suiteTasks.find(({ item }) => item.id === verdict.id) as BundledTask;
      if (verdict.valid) {
        updateRecord(file, (record) => {
          const sandboxes = [...new Set([...listValidSandboxes(record, task), sandbox])].sort();
          record[task.key] = { ...task.hashes, sandboxes };
        });
      }
      onVerdict({ ...verdict, id: task.key });
    });
  }
}
