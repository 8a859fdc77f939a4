import { resolve } from "node:path";
import { UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { assertNoPlaceholder } from "../base/secrets.ts";
import { plural } from "../base/text.ts";
import { readBar } from "./bar.ts";
import { type CallOptions, type RunContext, withContext } from "./context.ts";
import { assertDiskSpace } from "./disk-space.ts";
import { executeRun, type RunResult } from "./execute.ts";
import { findRun, listRuns, readHeader } from "./folders.ts";
import type { Instrument } from "./instrument.ts";
import { createManifest, openWritableRun } from "./manifest.ts";
import { openModel } from "./model-provider.ts";
import { remainingWork } from "./pipeline.ts";
import type { Header } from "./records.ts";
import { resolveInstrumentOptions, resolveSettings } from "./resolve-options.ts";
import { cannotResume, differences, nameToResume } from "./resume.ts";
import { refuseBroken, selectItems } from "./select.ts";
import { DEFAULT_OUTPUT_DIRECTORY } from "./settings.ts";

/** The flags of `run` in camel case, including the instrument's own. */
export type RunOptions = CallOptions & {
  instrument: Instrument;
  /** The name or directory of the run to continue, or true for the latest with these settings. */
  resume?: string | boolean;
  /** The path of a promotion bar to register. */
  bar?: string;
};

/** The directory of the latest run that `header` can continue. */
function findResumableRun(header: Header, { out, log }: RunContext): string {
  const runs = listRuns(out, header.instrument, log);
  const match = runs.find((run) => differences(run.header, header).length === 0);
  if (match) return match.folder;
  const nearest = runs.find((run) => run.header.deployment.model === header.deployment.model) ?? runs[0];
  if (nearest) throw cannotResume(nearest.folder, differences(nearest.header, header));
  throw new UsageError(
    `There is no ${header.instrument} run in ${displayPath(resolve(out))} to resume. Leave out --resume.`,
  );
}

/** Measures a model. An abort rejects only if the run has not been created yet. */
export async function run(call: RunOptions): Promise<RunResult> {
  const { instrument, resume, bar: barFile, out = DEFAULT_OUTPUT_DIRECTORY } = call;
  const namedDirectory = typeof resume === "string" ? findRun(out, resume, instrument.name) : undefined;
  // A named run supplies the defaults. `openWritableRun` rejects any override that conflicts with it.
  const stored = namedDirectory ? readHeader(namedDirectory) : undefined;
  const settings = resolveSettings(
    instrument,
    stored && { ...stored.settings, model: nameToResume(stored) },
    call,
  );
  const options = resolveInstrumentOptions(instrument, call, stored?.options);
  const { endpoint, endpoints, extraBody } = settings;
  assertNoPlaceholder({ endpoint: endpoints ?? endpoint, extraBody, ...options });
  if (barFile !== undefined && instrument.isUnscored)
    throw new UsageError(`${instrument.name} has no score to hold to a bar. Leave out --bar.`);
  const bar = barFile === undefined ? undefined : readBar(barFile);
  const items = refuseBroken(selectItems(await instrument.items(settings.from, options), settings));

  assertDiskSpace(namedDirectory ?? out);

  return withContext(call, { settings, options }, async (context) => {
    const opened = await openModel(instrument, context);
    const header = { ...(await createManifest(instrument, items, context, opened)), bar };
    context.signal.throwIfAborted();
    const directory = resume ? (namedDirectory ?? findResumableRun(header, context)) : undefined;
    using storedRun = openWritableRun(header, out, directory);
    const work = remainingWork(storedRun);
    const plan = resume
      ? `resuming with ${plural(work.toAttempt.length, "attempt")} to go`
      : plural(items.length, "item");
    const location = [
      opened.endpoint && ` at ${opened.endpoints?.join(" and ") ?? opened.endpoint}`,
      header.sandbox && `, in ${header.sandbox.name}`,
    ];
    context.log(`${instrument.name}: ${storedRun.header.label}${location.filter(Boolean).join("")}, ${plan}`);
    return await executeRun(
      { instrument, items, run: storedRun, context },
      { ...work, subject: opened.subject },
    );
  });
}
