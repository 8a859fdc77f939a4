import { ResourceLimitError, SandboxError } from "../../sandboxes/sandbox.ts";
import { fingerprint } from "../base/hash.ts";
import { clip } from "../base/text.ts";
import type { Candidate, Dropped } from "./candidate.ts";
import type { OutFolder } from "./out-folder.ts";
import { filterSecrets, redactText } from "./secrets/filter.ts";

/** After so many, it is the machine that is broken and not the candidates. */
const MAX_FAULTS_IN_A_ROW = 3;

export type Result = { id: string } & (
  | { status: "kept" }
  | { status: "dropped"; reason: string; detail?: string }
  /** The sandbox failed, so the next run tries it again. */
  | { status: "unchecked"; detail: string }
);

export type Generation = {
  candidates: Iterable<Candidate> | AsyncIterable<Candidate>;
  /** As JSON data, what a verdict depends on besides the id. When it changes, dropped candidates are tried again. */
  inputs: unknown;
};

type Options = {
  out: OutFolder;
  /** How many tasks to keep, those of an earlier run included. */
  limit?: number;
  /** The problems of the task in this folder. Throws if the machine is at fault. */
  validate(folder: string, id: string): Promise<string[]>;
  signal: AbortSignal;
  /** `isNew` is false for a verdict of an earlier run. */
  onResult(result: Result, isNew: boolean): void;
};

function resultOf(id: string, { dropped, detail }: Partial<Dropped>): Result {
  return dropped === undefined ? { id, status: "kept" } : { id, status: "dropped", reason: dropped, detail };
}

/** Leaves the task as the draft, unless it is dropped. */
async function examine({ id, make }: Candidate, { out, validate }: Options): Promise<Dropped | undefined> {
  try {
    const made = await make();
    if ("dropped" in made) return made;
    // Every generator's task passes here, and is validated as it will be stored.
    const { files, findings } = filterSecrets(made);
    out.addSecretFindings(new Map([...findings].map(([path, action]) => [`${id}/${path}`, action])));
    const problems = await validate(out.draft(files), id);
    return problems.length > 0
      ? { dropped: "did not pass validate", detail: problems.join("\n") }
      : undefined;
  } catch (error) {
    if (!(error instanceof ResourceLimitError)) throw error;
    return { dropped: "went over a limit of the sandbox", detail: error.message };
  }
}

async function decide(candidate: Candidate, inputs: string, options: Options): Promise<Result> {
  const { id } = candidate;
  const { out, signal } = options;
  if (!/^[^./\\][^/\\]*$/.test(id)) return resultOf(id, { dropped: "its name cannot be a folder's" });
  if (out.has(id)) return resultOf(id, { dropped: "its name is taken in --out" });
  try {
    // An interruption ends the sandboxes, which can look like a failure of the candidate.
    const drop = await examine(candidate, options).finally(() => signal.throwIfAborted());
    const verdict = { ...drop, detail: drop?.detail && clip(redactText(drop.detail), 2000) };
    // The verdict goes first: after a kill between the two, the folder is missing and is made again.
    out.verdicts.add({ id, inputs, ...verdict });
    if (!drop) out.keepDraft(id);
    return resultOf(id, verdict);
  } catch (error) {
    if (!(error instanceof SandboxError)) throw error;
    return { id, status: "unchecked", detail: error.message };
  }
}

/** One at a time and in order, so that the same candidates always give the same tasks. */
export async function generateTasks({ candidates, inputs }: Generation, options: Options): Promise<void> {
  const { out, limit, signal, onResult } = options;
  const hash = fingerprint(inputs);
  let [kept, faults] = [0, 0];
  for await (const candidate of candidates) {
    signal.throwIfAborted();
    const known = out.verdicts.get(candidate.id);
    const stands =
      known &&
      (known.dropped === undefined ? out.has(known.id) : known.inputs === hash && !known.provisional);
    const result = stands ? resultOf(known.id, known) : await decide(candidate, hash, options);
    onResult(result, !stands);
    if (result.status === "kept") kept++;
    if (!stands) faults = result.status === "unchecked" ? faults + 1 : 0;
    if (kept === limit || faults === MAX_FAULTS_IN_A_ROW) return;
  }
}
