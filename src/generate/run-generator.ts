import { loadInstrument } from "../../instruments/registry.ts";
import { ResourceLimitError } from "../../sandboxes/sandbox.ts";
import { ItemError } from "../base/errors.ts";
import { groupBy } from "../base/group-by.ts";
import { displayPath } from "../base/paths.ts";
import { clip, oneLine, plural, shellQuote } from "../base/text.ts";
import { type CallOptions, withContext } from "../run/context.ts";
import { getStatus } from "../run/execute.ts";
import type { Context, Instrument } from "../run/instrument.ts";
import { settingsSchema } from "../run/settings.ts";
import { validateItem } from "../run/validate.ts";
import { type Generation, generateTasks, type Result } from "./generate.ts";
import { type OutFolder, openOutFolder } from "./out-folder.ts";

export type Generator = {
  /** The directory that the tasks are made from. */
  source?: string;
  /** For when --limit is not given. Without either, every candidate is tried. */
  defaultLimit?: number;
  /** Shown when no task is kept: what was looked for, and what to try. */
  emptyAdvice: string;
  start(out: OutFolder, context: Context): Promise<Generation>;
};

/** The problems that `validate` finds in one task. Throws if the cause is the sandbox or bench, not the task. */
async function findTaskProblems(
  instrument: Instrument,
  directory: string,
  id: string,
  context: Context,
): Promise<string[]> {
  const faults: unknown[] = [];
  function recordFault(error: unknown): never {
    const isOfTask = error instanceof ItemError && ["task", "gate"].includes(error.reason);
    if (!isOfTask && !(error instanceof ResourceLimitError)) faults.push(error);
    throw error;
  }
  const { prepare, attempt, grade } = instrument;
  const watched: Instrument = {
    ...instrument,
    prepare: prepare && ((...given) => prepare(...given).catch(recordFault)),
    attempt: (...given) => attempt(...given).catch(recordFault),
    grade: (...given) => grade(...given).catch(recordFault),
  };
  const problems: string[] = [];
  for (const item of await instrument.items(directory, {}))
    problems.push(...(await validateItem(watched, { ...item, id }, context)).problems);
  if (faults.length > 0) throw faults[0];
  return problems;
}

function formatProgress(result: Result, kept: number, limit: number | undefined): string {
  const why = result.status === "kept" ? [] : ["reason" in result && result.reason, result.detail];
  const line = `${result.status.padEnd(7)} ${result.id}  ${why.filter(Boolean).join(": ")}`;
  return `[${kept}${limit ? `/${limit}` : ""}] ${clip(oneLine(line), 160)}`;
}

function summarize(results: Result[], { path: out, secretFindings }: OutFolder) {
  const listPaths = (action: string) =>
    [...secretFindings.keys()].filter((path) => secretFindings.get(path) === action).sort();
  const kept = results.filter(({ status }) => status === "kept").map(({ id }) => id);
  const dropped = results.filter((result) => result.status === "dropped");
  const reasons = groupBy(dropped, ({ reason }) => reason).sort(([, a], [, b]) => b.length - a.length);
  return {
    out,
    kept,
    dropped: dropped.map(({ id, reason, detail }) => ({ id, reason, detail })),
    reasons: Object.fromEntries(reasons.map(([reason, { length }]) => [reason, length])),
    unchecked: results.flatMap((each) =>
      each.status === "unchecked" ? { id: each.id, detail: each.detail } : [],
    ),
    omitted: listPaths("omitted"),
    redacted: listPaths("redacted"),
  };
}

export function renderGeneration(summary: ReturnType<typeof summarize>, programName: string): string {
  const { out, kept, dropped, reasons, unchecked, omitted, redacted } = summary;
  const directory = displayPath(out);
  return [
    `Kept ${plural(kept.length, "task")} in ${oneLine(directory)}, and dropped ${dropped.length}${dropped.length > 0 ? ":" : "."}`,
    ...Object.entries(reasons).map(([reason, count]) => `${String(count).padStart(6)}  ${oneLine(reason)}`),
    ...omitted.map((path) => `Omitted a credential file: ${oneLine(path)}`),
    ...redacted.map((path) => `Redacted a credential in: ${oneLine(path)}`),
    unchecked.length > 0 && `The sandbox failed on ${unchecked.length} more. The same command tries again.`,
    kept.length > 0 && `Run them with: ${programName} agentic-fix run --from ${shellQuote(directory)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Writes the tasks of `generator` that pass validation to `out`. `summary` is what `--json` prints. */
export async function runGenerator(generator: Generator, call: CallOptions & { out: string }) {
  const { sandbox, registry, seed, limit = generator.defaultLimit } = call;
  const settings = settingsSchema.parse({ sandbox, registry, seed, limit });
  const instrument = await loadInstrument("agentic-fix");

  return withContext(call, { settings }, async (context) => {
    const { log } = context;
    const out = openOutFolder(call.out, generator.source);
    context.defer(async () => out.close());
    const results: Result[] = [];
    let keptCount = 0;
    let cachedCount = 0;
    try {
      await generateTasks(await generator.start(out, context), {
        out,
        limit,
        signal: context.signal,
        validate: (directory, id) => findTaskProblems(instrument, directory, id, context),
        onResult(result, isNew) {
          if (isNew && cachedCount > 0 && cachedCount === results.length)
            log(`Continuing after ${plural(cachedCount, "candidate")} of an earlier run.`);
          results.push(result);
          if (result.status === "kept") keptCount++;
          if (isNew) log(formatProgress(result, keptCount, limit));
          else cachedCount++;
        },
      });
    } catch (error) {
      if (!context.signal.aborted) throw error;
      log("Interrupted. The same command continues from here.");
    }

    const summary = summarize(results, out);
    return { summary, status: getStatus(context.signal, summary.unchecked.length === 0) };
  });
}
