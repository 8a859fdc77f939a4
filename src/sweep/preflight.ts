import { UsageError } from "../base/errors.ts";
import { assertNoPlaceholder } from "../base/secrets.ts";
import { isLoopback } from "../model/endpoint.ts";
import type { RunContext } from "../run/context.ts";
import { isControl } from "../run/controls.ts";
import { resolveSettings } from "../run/resolve-options.ts";
import type { Plan } from "./create-plan.ts";
import { createJudgeContext } from "./grade.ts";
import { evictModel, type LocatedModel, listUnrelatedModels, locateModel } from "./hosts.ts";
import { awaitOrphans } from "./orphans.ts";
import type { Suite } from "./plan.ts";
import { excludeIfTooLarge, rejectJobs } from "./run-contender.ts";
import { createPortInUseError, isListening } from "./started-server.ts";
import type { SweepState } from "./state.ts";

/** Builds the images before any model is loaded, so that a failure is reported early. */
async function provisionSuite(
  suite: Suite,
  { common }: Plan,
  { judgeAssignments }: SweepState,
  base: RunContext,
) {
  const assignment = judgeAssignments.find((each) => each.suite === suite);
  const settings = resolveSettings(suite.instrument, common, suite.settings);
  // A judge with a `start` command is not running yet, so it cannot be checked.
  const { judgeModel, judgeEndpoint, ...optionsWithoutJudge } = suite.options;
  const context = assignment?.host.start
    ? { ...base, settings, options: optionsWithoutJudge }
    : assignment
      ? createJudgeContext(assignment, base)
      : { ...base, settings, options: suite.options };
  await suite.instrument.provision?.(suite.items, context);
}

/** Runs the checks that need no loaded model. Rejects each contender that fails, and throws if all do. */
export async function checkContenders(
  plan: Plan,
  state: SweepState,
  context: RunContext,
): Promise<LocatedModel[]> {
  const { contenderStates, judgeAssignments } = state;
  await awaitOrphans(context.signal);
  for (const { host } of [...contenderStates, ...judgeAssignments])
    if (host.start && (await isListening(host.endpoint))) throw createPortInUseError(host.endpoint);
  const found: LocatedModel[] = [];
  for (const contenderState of contenderStates.filter(({ host }) => !isControl(host.model))) {
    try {
      const { endpoint, extraBody } = contenderState.contender.settings;
      assertNoPlaceholder({ endpoint, extraBody }, "Give it again, as a flag or in a --contenders file");
      if (contenderState.host.start) continue;
      const located = await locateModel(contenderState.host);
      found.push(located);
      excludeIfTooLarge(contenderState, located.served.identity.bytes, plan.rules, context);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      rejectJobs(contenderState, contenderState.jobs, error, context);
    }
  }
  if (
    contenderStates.every(
      ({ jobs, exclusionReason }) => exclusionReason || jobs.every(({ rejectionReason }) => rejectionReason),
    )
  )
    throw new UsageError("No contender can run. Put right what is said above.");
  for (const suite of plan.suites) await provisionSuite(suite, plan, state, context);
  for (const { host } of judgeAssignments) if (!host.start) found.push(await locateModel(host));
  return found;
}

/** Unloads the sweep's models that are already in memory, and logs every model that stays loaded. */
export async function unloadSweepModels(
  found: LocatedModel[],
  { contenderStates, judgeAssignments }: SweepState,
  { settings, signal, log }: RunContext,
) {
  const unloadable: LocatedModel[] = [];
  const fixed: LocatedModel[] = [];
  for (const located of found)
    ((await evictModel(located, { seconds: settings.httpTimeout, signal })) ? unloadable : fixed).push(
      located,
    );
  const servers = new Set(
    [...contenderStates, ...judgeAssignments]
      .map(({ host }) => host.endpoint)
      .filter((each) => each && isLoopback(each)),
  );
  const residentModels = fixed
    .filter(({ endpoint }) => servers.size > 1 && servers.has(endpoint.baseUrl))
    .map(({ served, endpoint }) => `${served.id} at ${endpoint.baseUrl}`);
  for (const name of new Set(residentModels))
    log(
      `bench cannot unload ${name}, so it may slow the others. To have it stopped, give it a start command.`,
    );
  for (const name of await listUnrelatedModels(unloadable))
    log(
      `${name} is loaded and is no part of this sweep, so it is left alone. It may slow the others: unload it.`,
    );
}
