import { dirname } from "node:path";
import { messageOf, RunHalted } from "../base/errors.ts";
import { withContext } from "../run/context.ts";
import { assertDiskSpace } from "../run/disk-space.ts";
import { createLogger } from "../run/events.ts";
import { lockRun } from "../run/lock.ts";
import { DEFAULT_OUTPUT_DIRECTORY, settingsSchema } from "../run/settings.ts";
import { keepAwake } from "./awake.ts";
import { planSweep } from "./create-plan.ts";
import { gradePendingAttempts } from "./grade.ts";
import { checkContenders, unloadSweepModels } from "./preflight.ts";
import { createSweepDirectory, writeSweep } from "./record.ts";
import { resolveRequest, type SweepOptions } from "./request.ts";
import { collectResult, logPlan, type SweepResult } from "./result.ts";
import { runContender } from "./run-contender.ts";
import { Schedule } from "./schedule.ts";
import { createSweepState } from "./state.ts";

/** Measures each contender on each instrument, loading one model at a time. */
export async function sweep(call: SweepOptions): Promise<SweepResult> {
  const { out: givenOut = DEFAULT_OUTPUT_DIRECTORY } = call;
  const { directory: resumed, record } = await resolveRequest(call, givenOut);
  // The runs of a sweep are stored next to its directory.
  const out = resumed ? dirname(resumed) : givenOut;
  const log = createLogger(call);
  const plan = await planSweep(record, { out, log });
  if (plan.contenders.length === 0) {
    log("The ledger shows nothing to backfill.");
    const summary = { sweep: null, shortlist: [], runs: [], leftOut: [], problems: [] };
    return { status: "complete", summary, boards: [], hasRemainingWork: false };
  }
  const settings = settingsSchema.parse(plan.common);
  const itemPaths = plan.suites.flatMap((suite) => suite.settings.from ?? []);

  assertDiskSpace(resumed ?? out);

  return withContext({ ...call, out }, { settings, itemPaths }, async (context) => {
    function lockDirectory(directory: string) {
      const unlock = lockRun(directory);
      context.defer(async () => unlock());
      return directory;
    }
    // Lock before contacting a server, since another process may still be running this sweep.
    if (resumed) lockDirectory(resumed);
    const state = await createSweepState(plan, context, call.getNamedSecret ?? context.secret, resumed);
    const found = await checkContenders(plan, state, context);
    context.signal.throwIfAborted();
    const directory = resumed ?? lockDirectory(createSweepDirectory(out, record.startedAt));
    writeSweep(directory, { ...record, backfill: plan.backfill });
    context.defer(keepAwake(log));

    const activeSweep = { directory, state, rules: plan.rules, context };
    const schedule = new Schedule(state.contenderStates, plan.rules, context);
    let isHalted = false;
    try {
      schedule.reopen();
      logPlan(activeSweep, schedule);
      await unloadSweepModels(found, state, context);
      await schedule.run((contenderState, batches) => runContender(activeSweep, contenderState, batches));
      await gradePendingAttempts(activeSweep);
    } catch (error) {
      if (!context.signal.aborted && !(error instanceof RunHalted)) throw error;
      if (!context.signal.aborted) log(`\nThe sweep stopped early. ${messageOf(error)}`);
      isHalted = true;
    }
    return collectResult(activeSweep, isHalted);
  });
}
