import { UsageError } from "../base/errors.ts";
import { normalizeEndpoint } from "../model/endpoint.ts";
import type { RunContext } from "../run/context.ts";
import { isControl } from "../run/controls.ts";
import { toManifestItems } from "../run/manifest.ts";
import {
  assertNoKeyInBody,
  findEndpoint,
  formatProbedEndpointNotice,
  NO_LOCAL_SERVER,
} from "../run/model-provider.ts";
import { resolveSettings } from "../run/resolve-options.ts";
import { cannotResume, differences } from "../run/resume.ts";
import { isEndpointExplicit, KEY_VARIABLES, type Settings } from "../run/settings.ts";
import { StoredRun } from "../run/store.ts";
import type { Plan } from "./create-plan.ts";
import { SweepJob } from "./job.ts";
import { type Contender, getJudgeModel, type Host, type Suite } from "./plan.ts";
import { listSweepRuns } from "./record.ts";
import type { ContenderState } from "./schedule.ts";

export type JudgeAssignment = { suite: Suite; host: Host };

/** Every contender with its server and its jobs, and the judges. */
export type SweepState = {
  contenderStates: ContenderState[];
  judgeAssignments: JudgeAssignment[];
  /** Every API key that the sweep uses, by variable name. */
  keys: Record<string, string | undefined>;
};

/** The --endpoint of the sweep. Local ports are probed only if a contender or judge has no endpoint. */
async function resolveSharedEndpoint(
  { common, contenders, suites }: Plan,
  context: RunContext,
): Promise<string | undefined> {
  const isNeeded =
    contenders.some(({ settings }) => !settings.endpoint && !isControl(settings.model)) ||
    suites.some((suite) => getJudgeModel(suite) && !suite.options.judgeEndpoint);
  const endpoint = common.endpoint ?? (isNeeded ? await findEndpoint(context) : undefined);
  if (isNeeded && !endpoint)
    throw new UsageError(`${NO_LOCAL_SERVER} Start one, or give its address with --endpoint.`);
  return endpoint && normalizeEndpoint(endpoint);
}

/** Opens the run of `job` for reading. Throws before any model is loaded if its settings or items have changed. */
function openStoredRun(job: SweepJob, directory: string): StoredRun {
  const run = new StoredRun(directory, "read");
  const { header } = run;
  const { settings, suite } = job;
  const found = differences(header, {
    ...header,
    settings,
    agent: suite.instrument.agent,
    options: suite.options,
    items: toManifestItems(suite.items),
  });
  if (found.length > 0) throw cannotResume(directory, found);
  return run;
}

export async function createSweepState(
  plan: Plan,
  context: RunContext,
  getNamedSecret: RunContext["secret"],
  resumed?: string,
): Promise<SweepState> {
  const { secret, log } = context;
  const shared = await resolveSharedEndpoint(plan, context);
  const stored = resumed ? listSweepRuns(resumed) : [];
  const ownKeys = Object.fromEntries(KEY_VARIABLES.map((name) => [name, secret(name)]));
  const keyVariables = plan.contenders.flatMap(({ keyVariable }) => keyVariable ?? []);
  const keys = {
    ...ownKeys,
    ...Object.fromEntries(keyVariables.map((name) => [name, getNamedSecret(name)])),
  };

  const keylessEndpoints = new Set<string>();

  /** API_KEY goes only to the sweep's --endpoint, and no key goes to an endpoint that was found by probing ports. */
  function resolveHost(settings: Partial<Settings>, ownKey: string | undefined): Host {
    const endpoint = settings.endpoint ? normalizeEndpoint(settings.endpoint) : (shared ?? "");
    if (plan.common.endpoint && endpoint === shared) return { endpoint, apiKey: ownKey ?? ownKeys.API_KEY };
    if (isEndpointExplicit(settings)) return { endpoint, apiKey: ownKey };
    if (!isControl(settings.model)) {
      assertNoKeyInBody(endpoint, settings.extraBody ?? plan.common.extraBody);
      if (ownKey ?? ownKeys.API_KEY) keylessEndpoints.add(endpoint);
    }
    return { endpoint, isProbed: true };
  }

  function createContenderState(contender: Contender): ContenderState {
    const { name, settings, start, keyVariable, only } = contender;
    if (keyVariable && !keys[keyVariable])
      throw new UsageError(
        `The api_key_env of ${name} names a variable that is not set. Set it, or put it in .env.`,
      );
    const address = resolveHost(settings, keyVariable && keys[keyVariable]);
    const host = {
      ...address,
      apiKeySource:
        keyVariable ??
        (address.apiKey ? "API_KEY" : "API_KEY for --endpoint, or the contender's api_key_env"),
      model: settings.model,
      start,
    };
    const own = {
      ...settings,
      endpoint: isControl(settings.model) ? undefined : host.endpoint,
      isEndpointProbed: host.isProbed,
    };
    // Unscored instruments measure speed, so they run first, on a freshly loaded model.
    const suites = plan.suites.toSorted(
      (a, b) => Number(!a.instrument.isUnscored) - Number(!b.instrument.isUnscored),
    );
    const jobs = suites
      .filter((suite) => only?.includes(suite.name) ?? true)
      .map((suite) => {
        const job = new SweepJob(
          contender,
          suite,
          resolveSettings(suite.instrument, plan.common, suite.settings, own),
        );
        const directory = stored.find((entry) => entry.contender === name && entry.suite === suite.name)?.run;
        job.run = directory === undefined ? undefined : openStoredRun(job, directory);
        return job;
      });
    return { contender, host, jobs, loadSeconds: 0 };
  }

  const judgeAssignments = plan.suites.flatMap((suite) => {
    const model = getJudgeModel(suite);
    if (!model) return [];
    const address = suite.options.judgeEndpoint as string | undefined;
    return {
      suite,
      host: {
        ...resolveHost({ endpoint: address, extraBody: {} }, ownKeys.JUDGE_API_KEY),
        model,
        start: plan.judgeStart,
      },
    };
  });
  const contenderStates = plan.contenders.map(createContenderState);
  for (const endpoint of keylessEndpoints) log(formatProbedEndpointNotice(endpoint));
  return { contenderStates, judgeAssignments, keys };
}
