import { ItemError } from "../base/errors.ts";
import { listSome } from "../base/text.ts";
import type { Check } from "../run/records.ts";

export const FORGED_REPORT = "the test report is forged: a test that always fails was not reported as failed";

/** Tests' names without their package or file, for a line that has little room. */
export const shortNames = (names: string[]) =>
  listSome(
    names.map((name) => name.replace(/^\S*?\.(?=Test|Fuzz|Example)|^.*::/, "")),
    3,
  );

export function requireReferenceToPass(checks: Check[]): void {
  const failure = checks.find(({ passed }) => !passed);
  if (!failure) return;
  const output = failure.output ? `\n${failure.output.trim().slice(0, 1500)}` : "";
  throw new ItemError("task", `The reference fails the ${failure.name} gate (${failure.detail}).${output}`);
}

/**
 * Grading shares the machine with the model, and is the first to be killed or starved when that fills it.
 * So a kill, a time-out or a missing report counts against the work only if it happens twice.
 */
export async function unlessDisturbed(examine: () => Promise<Check[]>): Promise<Check[]> {
  const checks = await examine();
  const isSuspect = ({ passed, detail, output }: Check) =>
    !passed &&
    /still running after|did not run|signal: (killed|9)|SIGKILL|\bKilled\b/.test(`${detail}\n${output}`);
  return checks.some(isSuspect) ? examine() : checks;
}
