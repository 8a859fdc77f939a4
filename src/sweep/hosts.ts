import { RunHalted } from "../base/errors.ts";
import type { TimeoutOptions } from "../base/wait.ts";
import { chooseModel } from "../model/choose.ts";
import { Endpoint } from "../model/endpoint.ts";
import { removeOrphanedAliases } from "../model/load.ts";
import { probeServer } from "../model/probe.ts";
import { listOtherLoadedModels, type ModelTarget, unloadModel } from "../model/residency.ts";
import type { Host } from "./plan.ts";
import { startServer } from "./started-server.ts";

/** Finds the model on its server, and loads nothing. Whatever is wrong is a UsageError. */
export async function locateModel(host: Host) {
  const endpoint = new Endpoint(host.endpoint, host.apiKey, host.apiKeySource);
  const server = await probeServer(endpoint);
  const served = chooseModel(server, endpoint.baseUrl, host.model);
  const deployment = { server: server.kind, model: served.id, identity: served.identity };
  const target: ModelTarget = { endpoint, requestName: served.id, deployment };
  return { endpoint, server, served, target };
}
export type LocatedModel = Awaited<ReturnType<typeof locateModel>>;

/** Unloads a model that the sweep names. False if its server cannot. One that will not go would slow the next, so that halts. */
export async function evictModel(
  { endpoint, server, target }: LocatedModel,
  timeout: TimeoutOptions,
): Promise<boolean> {
  await removeOrphanedAliases(endpoint, server);
  const result = await unloadModel(target, timeout);
  if (result !== "stuck") return result === "gone";
  throw new RunHalted(
    "unload",
    `${endpoint.baseUrl} keeps ${target.requestName} loaded, so something else may be using it. Stop that.`,
  );
}

/** What stays in memory once the sweep's own models are out. It is someone else's, so it is only named. */
export async function listUnrelatedModels(unloadable: LocatedModel[]): Promise<string[]> {
  const lists = unloadable.map(async ({ endpoint, target }) =>
    (await listOtherLoadedModels(target)).map((name) => `${name} at ${endpoint.baseUrl}`),
  );
  return [...new Set((await Promise.all(lists)).flat())];
}

export type HostHandle = {
  located: LocatedModel;
  /** Why its started server is gone, if it is. */
  getExitMessage(): string | undefined;
  /** For what must be undone before the model is unloaded. */
  defer(cleanUp: () => Promise<void>): void;
};

/** The unload timeout after an abort. */
const ABORTED_UNLOAD_SECONDS = 5;

/** Has the model's server up for `work`, and the model out of memory afterwards, however that ends. */
export async function withHost(
  host: Host,
  keys: Record<string, string | undefined>,
  timeout: TimeoutOptions,
  work: (hostHandle: HostHandle) => Promise<void>,
): Promise<void> {
  const started = host.start && (await startServer(host, host.start, keys, timeout));
  const cleanUps: (() => Promise<void>)[] = [];
  let located: LocatedModel | undefined;
  try {
    located = await locateModel(host);
    await work({
      located,
      getExitMessage: () => started?.getExitMessage(),
      defer: (cleanUp) => void cleanUps.push(cleanUp),
    });
  } finally {
    await Promise.allSettled(cleanUps.map((cleanUp) => cleanUp()));
    if (started) await started.stop();
    else if (located)
      await evictModel(located, {
        seconds: timeout.signal?.aborted ? ABORTED_UNLOAD_SECONDS : timeout.seconds,
      });
  }
}
