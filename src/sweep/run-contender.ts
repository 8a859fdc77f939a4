import { ItemError, ItemSkipped, messageOf, RunHalted, UsageError } from "../base/errors.ts";
import { memoize } from "../base/memoize.ts";
import { plural } from "../base/text.ts";
import { NO_TOOLS_ADVICE } from "../model/advice.ts";
import { ModelChoiceError } from "../model/choose.ts";
import { ContextTooSmallError } from "../model/connect.ts";
import { supportsTools } from "../model/probe.ts";
import { ADAPTERS } from "../model/servers/registry.ts";
import { requestOneToken } from "../model/warm-up.ts";
import { decimal } from "../report/format.ts";
import type { RunContext } from "../run/context.ts";
import { isControl } from "../run/controls.ts";
import { executeRun } from "../run/execute.ts";
import type { Instrument } from "../run/instrument.ts";
import { createManifest, getModelMemory, openWritableRun } from "../run/manifest.ts";
import { type OpenedModel, openModel } from "../run/model-provider.ts";
import { hashSetup } from "./backfill.ts";
import { type HostHandle, withHost } from "./hosts.ts";
import type { SweepJob } from "./job.ts";
import { getJudgeModel, type Suite, type SweepLimits } from "./plan.ts";
import { recordRun } from "./record.ts";
import type { AttemptBatch, ContenderState } from "./schedule.ts";
import type { SweepState } from "./state.ts";

/** The state and context of a running sweep. */
export type ActiveSweep = { directory: string; state: SweepState; rules: SweepLimits; context: RunContext };

/** Excludes `jobs` from the rest of the sweep. `cause` is an error or a message. */
export function rejectJobs(
  { contender }: ContenderState,
  jobs: SweepJob[],
  cause: unknown,
  { log }: RunContext,
): void {
  const rejectionReason =
    cause instanceof ModelChoiceError ? `${cause.problem} It has: ${cause.choices}` : messageOf(cause);
  for (const job of jobs) job.rejectionReason = rejectionReason;
  if (jobs.length > 0)
    log(`${contender.name} cannot run ${jobs.map(({ suite }) => suite.name).join(", ")}. ${rejectionReason}`);
}

/** Excludes the contender if `bytes` exceeds --vram, and returns whether it did. */
export function excludeIfTooLarge(
  contenderState: ContenderState,
  bytes: number | undefined,
  { vramBytes }: SweepLimits,
  { log }: RunContext,
): boolean {
  if (!bytes || !vramBytes || bytes <= vramBytes) return false;
  const formatGigabytes = (size: number) => decimal(size / 2 ** 30, 2);
  contenderState.exclusionReason = `It needs at least ${formatGigabytes(bytes)} GB, and --vram is ${formatGigabytes(vramBytes)}.`;
  log(`${contenderState.contender.name} is left out. ${contenderState.exclusionReason}`);
  return true;
}

/** Rethrows an abort, a full disk or a failed unload. Any other error affects only one contender. */
export function rethrowIfFatal(error: unknown, { signal }: RunContext): void {
  signal.throwIfAborted();
  if (error instanceof RunHalted && ["storage", "unload"].includes(error.reason)) throw error;
}

/** Defers grading by a judge until every contender has answered. */
function withoutJudge(suite: Suite): Instrument {
  if (!getJudgeModel(suite)) return suite.instrument;
  const grade = () => Promise.reject(new ItemSkipped("no_judge", "The judge is loaded last."));
  return { ...suite.instrument, provision: undefined, grade };
}

const createJobContext = ({ settings, suite }: SweepJob, base: RunContext): RunContext => ({
  ...base,
  settings,
  options: suite.options,
});
const getContextTokens = ({ settings, suite }: SweepJob) => settings.context ?? suite.instrument.window;
const listActiveJobs = ({ jobs }: ContenderState) => jobs.filter(({ rejectionReason }) => !rejectionReason);

/** Loads the model with one context size for all its jobs, and rejects the jobs that need more than the maximum. */
async function loadModel(
  contenderState: ContenderState,
  job: SweepJob,
  base: RunContext,
): Promise<OpenedModel> {
  const window = Math.max(...listActiveJobs(contenderState).map(getContextTokens));
  // Keep the context size of the existing runs, even if the job that needed it has been rejected since.
  const storedContextTokens = [job, ...contenderState.jobs]
    .map(({ run }) => run?.header.deployment.window)
    .find((each = 0) => each >= window);
  const settings = { ...job.settings, context: job.settings.context ?? storedContextTokens };
  try {
    const opened = await openModel(
      { ...job.suite.instrument, window, needsTools: false },
      { ...createJobContext(job, base), settings },
    );
    // `connectModel` tolerates a failed reply, and a server may list a model that it cannot load.
    // A dynamic context size is reported only for a loaded model, so it proves the load.
    const { connection } = opened.subject;
    const isLoaded =
      connection?.deployment.window !== undefined && ADAPTERS[connection.deployment.server].hasDynamicContext;
    if (connection && !isLoaded)
      await requestOneToken(connection.model, connection.deployment.request, base.signal);
    return opened;
  } catch (error) {
    if (!(error instanceof ContextTooSmallError)) throw error;
    const oversizedJobs = listActiveJobs(contenderState).filter(
      (each) => getContextTokens(each) > error.window,
    );
    if (oversizedJobs.length === 0 || oversizedJobs.length === listActiveJobs(contenderState).length)
      throw error;
    rejectJobs(contenderState, oversizedJobs, error, base);
    return loadModel(contenderState, job, base);
  }
}

async function runBatch(
  { job, slots, hasEnough }: AttemptBatch,
  opened: OpenedModel,
  base: RunContext,
  directory: string,
) {
  const { contender, suite } = job;
  const instrument = withoutJudge(suite);
  const context = createJobContext(job, base);
  const header = await createManifest(instrument, suite.items, context, opened);
  context.signal.throwIfAborted();
  using run = openWritableRun(header, context.out, job.run?.folder);
  if (!job.run) recordRun(directory, contender.name, suite.name, run.folder);
  job.run = run;
  context.log(`\n${suite.name}: ${run.header.label}, ${plural(slots.length, "attempt")}`);
  const started = performance.now();
  const pendingCount = job.unattempted().length;
  const work = {
    toAttempt: slots,
    toGrade: getJudgeModel(suite) ? [] : job.toGrade(),
    subject: opened.subject,
  };
  const { haltError } = await executeRun({ instrument, items: suite.items, run, context, hasEnough }, work);
  job.clock((performance.now() - started) / 1000, pendingCount - job.unattempted().length);
  return haltError;
}

async function rejectJobsNeedingTools(
  contenderState: ContenderState,
  { endpoint, server, served }: HostHandle["located"],
  context: RunContext,
) {
  const toolJobs = listActiveJobs(contenderState).filter(
    ({ suite, settings }) => suite.instrument.needsTools && settings.toolFormat === "native",
  );
  if (toolJobs.length > 0 && (await supportsTools(endpoint, server, served)) === false)
    rejectJobs(
      contenderState,
      toolJobs,
      `It makes no native tool calls on ${server.kind}. ${NO_TOOLS_ADVICE}`,
      context,
    );
}

/** Returns the total duration of `batches` in seconds. */
async function runBatches(
  contenderState: ContenderState,
  batches: AttemptBatch[],
  { directory, rules, context }: ActiveSweep,
  hostHandle?: HostHandle,
) {
  const { apiKey, apiKeySource } = contenderState.host;
  const secret = (name: string) => (name === "API_KEY" ? apiKey : context.secret(name));
  const base = { ...context, secret, apiKeySource, defer: hostHandle?.defer ?? context.defer };
  // One connection for each value of `noThink`. A control is scripted for each instrument, so it is not shared.
  const openJobModel = memoize(
    (job: SweepJob) => loadModel(contenderState, job, base),
    (job) => (hostHandle ? job.settings.noThink : job),
  );
  let seconds = 0;
  for (const batch of batches) {
    const { job } = batch;
    job.halt = hostHandle?.getExitMessage();
    if (job.rejectionReason || job.halt) continue;
    const opened = await openJobModel(job);
    const { identity } = opened.deployment;
    const bytes = (await getModelMemory(opened))?.bytes ?? identity.bytes;
    if (excludeIfTooLarge(contenderState, bytes, rules, context)) break;
    if ((contenderState.contender.setup ?? hashSetup(opened)) !== hashSetup(opened))
      throw new UsageError(
        "Its weights, server or hardware are not those of its other runs. Measure it as a new contender, without --backfill.",
      );
    if (job.rejectionReason) continue;
    const started = performance.now();
    try {
      const halt = await runBatch(batch, opened, base, directory);
      rethrowIfFatal(halt, context);
      job.halt = halt ? (hostHandle?.getExitMessage() ?? messageOf(halt)) : undefined;
    } catch (error) {
      rethrowIfFatal(error, context);
      rejectJobs(contenderState, [job], error, context);
    }
    seconds += (performance.now() - started) / 1000;
    if (job.halt) context.log(`${contenderState.contender.name} stopped early. ${job.halt}`);
  }
  return seconds;
}

/** Loads a contender, runs its batches and unloads it. A non-fatal error rejects its jobs and is not thrown. */
export async function runContender(
  sweep: ActiveSweep,
  contenderState: ContenderState,
  batches: AttemptBatch[],
): Promise<void> {
  const { state, context } = sweep;
  const { contender, host, jobs } = contenderState;
  if (isControl(host.model)) return void (await runBatches(contenderState, batches, sweep));
  context.log(`\nLoading ${contender.name} at ${host.endpoint}.`);
  const started = performance.now();
  const timeout = {
    seconds: Math.max(...jobs.map(({ settings }) => settings.httpTimeout)),
    signal: context.signal,
  };
  let batchSeconds = 0;
  try {
    await withHost(host, state.keys, timeout, async (hostHandle) => {
      await rejectJobsNeedingTools(contenderState, hostHandle.located, context);
      batchSeconds = await runBatches(contenderState, batches, sweep, hostHandle).catch((error) => {
        const exitMessage =
          error instanceof ItemError || error instanceof UsageError ? hostHandle.getExitMessage() : undefined;
        throw exitMessage && !context.signal.aborted ? new UsageError(exitMessage, { cause: error }) : error;
      });
    });
  } catch (error) {
    rethrowIfFatal(error, context);
    rejectJobs(
      contenderState,
      listActiveJobs(contenderState).filter((job) => !job.isDropped && job.toAttempt().length > 0),
      error,
      context,
    );
  }
  contenderState.loadSeconds = (performance.now() - started) / 1000 - batchSeconds;
}
