import { UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { listSome } from "../base/text.ts";
import { type CallOptions, withContext } from "./context.ts";
import { createLogger } from "./events.ts";
import { executeRun, type RunResult } from "./execute.ts";
import { findRun } from "./folders.ts";
import type { Instrument, Item } from "./instrument.ts";
import { benchVersion } from "./provenance.ts";
import type { Header, Provision } from "./records.ts";
import { resolveInstrumentOptions } from "./resolve-options.ts";
import { restoreEndpoint } from "./restore-secrets.ts";
import { refuseBroken } from "./select.ts";
import { DEFAULT_OUTPUT_DIRECTORY } from "./settings.ts";
import { StoredRun } from "./store.ts";

/** Of the settings, only `from`, `sandbox`, `registry` and `endpoint` apply. The instrument's own options do too. */
export type RegradeOptions = CallOptions & {
  /** The name or directory of the run. */
  run: string;
  /** The instrument that made the run. */
  instrument: Instrument;
};

/** Records what graded the run, so that a later regrade or resume uses the same tests and judge. */
async function recordRegrade(
  run: StoredRun,
  { from, options }: { from?: string; options: Header["options"] },
  items: Item[],
  provision?: Provision,
) {
  const { header } = run;
  const hashes = new Map(items.map(({ id, hash }) => [id, hash]));
  const entry = {
    at: new Date().toISOString(),
    bench: await benchVersion(),
    from: from === header.settings.from ? undefined : from,
    toolchains: {},
    ...provision,
  };
  run.writeHeader({
    ...header,
    options,
    items: header.items.map((item) => ({ ...item, hash: hashes.get(item.id) ?? item.hash })),
    regrades: [...(header.regrades ?? []), entry],
  });
}

/** Grades every stored attempt again, with the items as they are now. It needs no model. */
export async function regrade(call: RegradeOptions): Promise<RunResult> {
  const { instrument, out = DEFAULT_OUTPUT_DIRECTORY } = call;
  using run = new StoredRun(findRun(out, call.run, instrument.name, createLogger(call)), "write");
  const { header } = run;
  const settings = {
    ...header.settings,
    // A control's run has no endpoint, and its judge may need one.
    endpoint: restoreEndpoint(header.settings.endpoint, [call.endpoint]) ?? call.endpoint,
    sandbox: call.sandbox ?? header.settings.sandbox,
    registry: call.registry ?? header.settings.registry,
    from: call.from ?? header.settings.from,
  };
  const options = resolveInstrumentOptions(instrument, call, header.options);
  const storedHashes = new Map(header.items.map(({ id, askedHash }) => [id, askedHash]));
  const items = refuseBroken(
    (await instrument.items(settings.from, options)).filter(({ id }) => storedHashes.has(id)),
  );
  const currentHashes = new Map(items.map(({ id, askedHash }) => [id, askedHash]));
  const changed = [...storedHashes.keys()].filter((id) => currentHashes.get(id) !== storedHashes.get(id));
  if (changed.length > 0) {
    throw new UsageError(
      `Cannot regrade ${displayPath(run.folder)}: what the model was shown has changed, or is gone, for ` +
        `${listSome(changed)}. Give --from the items as they were, or start a new run.`,
    );
  }

  return await withContext(call, { settings, options }, async (context) => {
    await recordRegrade(
      run,
      { from: settings.from, options },
      items,
      await instrument.provision?.(items, context),
    );
    const toGrade = run.slots().filter((slot) => run.standing(slot)?.hasFault === false);
    return executeRun({ instrument, items, run, context }, { toAttempt: [], toGrade });
  });
}
