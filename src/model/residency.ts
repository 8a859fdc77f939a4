import { ItemError } from "../base/errors.ts";
import { redactDiagnostic } from "../base/secrets.ts";
import { type TimeoutOptions, waitUntil } from "../base/wait.ts";
import type { Connection } from "./connect.ts";
import { describeNetworkError, type Endpoint } from "./endpoint.ts";
import { parseFailure } from "./failures.ts";
import { probeServer } from "./probe.ts";
import type { ModelHandle, ServerHandle, TimingRequest } from "./servers/adapter.ts";
import { ADAPTERS } from "./servers/registry.ts";

export type ModelTarget = Pick<Connection, "endpoint" | "requestName"> & {
  deployment: Pick<Connection["deployment"], "server" | "model" | "identity">;
};
export type ReloadResult = { loadMs: number; isServerTimed: boolean } | { unknown: string };

/** A model that stays loaded this long after an unload request is in use by another client. */
const UNLOAD_TIMEOUT_SECONDS = 30;

const getAdapter = ({ deployment }: ModelTarget) => ADAPTERS[deployment.server];

function createServerHandle(endpoint: Endpoint): ServerHandle {
  return {
    api: endpoint,
    listModels: async () => (await probeServer(endpoint).catch(() => undefined))?.models,
  };
}

function createModelHandle(
  { endpoint, requestName, deployment }: ModelTarget,
  timeout: TimeoutOptions,
): ModelHandle {
  const { seconds, signal } = timeout;
  async function post(route: string, fields?: Record<string, unknown>) {
    signal?.throwIfAborted();
    const createError = (reason: string) =>
      new ItemError("endpoint", `${route} failed (${redactDiagnostic(reason)}). Check the server's log.`);
    const aborted = Promise.withResolvers<never>();
    const onAbort = () => aborted.reject(signal?.reason);
    signal?.addEventListener("abort", onAbort);
    const response = endpoint
      .request(route, { body: { ...fields, model: requestName }, seconds })
      .catch((error) => {
        throw createError(describeNetworkError(error));
      });
    const { status, body } = await Promise.race([response, aborted.promise]).finally(() =>
      signal?.removeEventListener("abort", onAbort),
    );
    if (status !== 200) throw createError(parseFailure(status, body).message);
    return body;
  }
  return { ...createServerHandle(endpoint), model: deployment.model, requestName, timeout, post };
}

/** Undefined if the server does not report them. */
export async function listLoadedModels(target: ModelTarget) {
  const { endpoint, requestName, deployment } = target;
  const loaded = await getAdapter(target).listLoaded?.(createServerHandle(endpoint));
  return loaded?.map(({ digest, ...model }) => {
    // A copy of a model is listed under the name that loaded it.
    const isCopy = digest !== undefined && digest === deployment.identity.digest;
    return { ...model, isOwn: isCopy || [deployment.model, requestName].includes(model.name) };
  });
}

/** The models that share the server's memory with `target`. */
export async function listOtherLoadedModels(target: ModelTarget): Promise<string[]> {
  return ((await listLoadedModels(target)) ?? []).filter(({ isOwn }) => !isOwn).map(({ name }) => name);
}

async function isModelLoaded(target: ModelTarget): Promise<boolean | undefined> {
  return (await listLoadedModels(target))?.some(({ isOwn }) => isOwn);
}

/** Unloads `target`, which must be loaded, and measures the time to load it again. */
export async function reloadModel(target: ModelTarget, timeout: TimeoutOptions): Promise<ReloadResult> {
  const loader = await getAdapter(target).getLoader?.(createModelHandle(target, timeout));
  if (!loader?.reload)
    return { unknown: "only Ollama and llama-server as a router can load a model again as it was" };
  if (!(await isModelLoaded(target))) return { unknown: "the server does not list the model as loaded" };
  await loader.unload();
  const isUnloaded = loader.isUnloaded ?? (async () => (await isModelLoaded(target)) === false);
  const seconds = Math.min(timeout.seconds, UNLOAD_TIMEOUT_SECONDS);
  if (!(await waitUntil(isUnloaded, { ...timeout, seconds })))
    return { unknown: "the server kept the model loaded, so something else may be using it" };
  const startMs = performance.now();
  const serverMs = await loader.reload();
  return { loadMs: serverMs ?? performance.now() - startMs, isServerTimed: serverMs !== undefined };
}

/** Unloads only `target`. Returns "fixed" if the server cannot unload, and "stuck" on timeout. */
export async function unloadModel(
  target: ModelTarget,
  timeout: TimeoutOptions,
): Promise<"gone" | "fixed" | "stuck"> {
  const loader = await getAdapter(target).getLoader?.(createModelHandle(target, timeout));
  if (!loader) return "fixed";
  if (!(await isModelLoaded(target))) return "gone";
  // A rejected request shows as a model that stays loaded.
  await loader.unload().catch(() => {});
  return (await waitUntil(async () => !(await isModelLoaded(target)), timeout)) ? "gone" : "stuck";
}

/** Times one request through the server's native API. Undefined if it has none, or reports no timings. */
export async function measureNatively(target: ModelTarget, request: TimingRequest, timeout: TimeoutOptions) {
  return getAdapter(target).measureNatively?.(createModelHandle(target, timeout), request);
}
