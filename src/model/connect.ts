import { UsageError } from "../base/errors.ts";
import { assertNoPlaceholder } from "../base/secrets.ts";
import { getContextAdvice, NO_TOOLS_ADVICE } from "./advice.ts";
import type { Model } from "./chat.ts";
import { chooseModel } from "./choose.ts";
import { ChatClient } from "./client.ts";
import type { Deployment } from "./deployment.ts";
import { Endpoint } from "./endpoint.ts";
import { type LoadedModel, loadWithContext, removeOrphanedAliases } from "./load.ts";
import { probeServer, supportsTools } from "./probe.ts";
import type { ServedModel } from "./servers/adapter.ts";
import { ADAPTERS, type ServerKind } from "./servers/registry.ts";
import { describeThinking, findThinkSwitch } from "./think-switch.ts";
import { warmUp } from "./warm-up.ts";

export type ConnectOptions = {
  endpoint: string;
  apiKey?: string;
  apiKeySource?: string;
  model?: string;
  maxTokens: number;
  temperature: number;
  httpTimeout: number;
  noThink: boolean;
  extraBody: Record<string, unknown>;
  /** The required context size, in tokens. */
  context: number;
  /** Whether `context` is an exact size rather than a minimum. */
  isContextExact?: boolean;
  needsTools?: boolean;
  signal?: AbortSignal;
  log(line: string): void;
};

export type Connection = {
  model: Model;
  endpoint: Endpoint;
  /** The model name in requests. It is an alias if the context size had to be set. */
  requestName: string;
  deployment: Deployment & { server: ServerKind };
  defaults?: ServedModel["defaults"];
  /** Whether a reply's `model` field refers to the requested model. */
  isSameModel(name: string): boolean;
  release(): Promise<void>;
};

export class ContextTooSmallError extends UsageError {
  constructor(
    readonly window: number,
    message: string,
  ) {
    super(message);
  }
}

const MIN_DEFAULT_CONTEXT_TOKENS = 2048;

/** Validates the endpoint, API key, model and context size. Throws UsageError if one is invalid. */
export async function connectModel(options: ConnectOptions): Promise<Connection> {
  const { context: requiredTokens, httpTimeout, log, signal } = options;
  assertNoPlaceholder({ extraBody: options.extraBody });
  const endpoint = new Endpoint(options.endpoint, options.apiKey, options.apiKeySource);
  const server = await probeServer(endpoint, { loadSeconds: httpTimeout, log, signal });
  const served = chooseModel(server, endpoint.baseUrl, options.model);
  if (options.needsTools && (await supportsTools(endpoint, server, served)) === false) {
    throw new UsageError(`${served.id} cannot make native tool calls on ${server.kind}. ${NO_TOOLS_ADVICE}`);
  }
  await removeOrphanedAliases(endpoint, server);

  // Assume the minimum default for an unreported context size, since setting one could reduce it.
  const isWindowSuitable = (window?: number) =>
    options.isContextExact
      ? window === requiredTokens
      : (window ?? MIN_DEFAULT_CONTEXT_TOKENS) >= requiredTokens;
  const createClient = (fields: Record<string, unknown>, reportedTokens?: number, prefill?: string) =>
    new ChatClient({
      endpoint,
      server: server.kind,
      fields,
      prefill,
      timeoutSeconds: httpTimeout,
      window: { needed: requiredTokens, known: reportedTokens },
    });
  async function fetchWindow(id: string) {
    const { models } = server.kind === "unknown" ? server : await probeServer(endpoint);
    const windows = new Map(models?.map((model) => [model.id, model.window]));
    // An alias is listed under its model's name if it required no reload.
    return windows.get(id) ?? windows.get(served.id);
  }

  let loaded: LoadedModel = { id: served.id, release: async () => {} };
  let fields: Record<string, unknown> = {
    max_tokens: options.maxTokens,
    temperature: options.temperature,
    top_p: 1,
    ...options.extraBody,
  };
  async function warmUpAndMeasure() {
    const noticeTimer = setTimeout(
      () => log(`Waiting for ${served.id} to load and give its first token.`),
      3000,
    );
    const createWarmUpClient = (candidateFields: Record<string, unknown>) =>
      createClient({ ...candidateFields, model: loaded.id });
    fields = await warmUp(createWarmUpClient, fields, {
      isListed: server.models !== undefined,
      signal,
    }).finally(() => clearTimeout(noticeTimer));
    return fetchWindow(loaded.id);
  }

  try {
    // A dynamic context size is reported only after a load, which an exact size does not need.
    const mustLoadFirst =
      ADAPTERS[server.kind].hasDynamicContext && !options.isContextExact && served.window === undefined;
    let window = mustLoadFirst ? await warmUpAndMeasure() : served.window;
    const resized = isWindowSuitable(window)
      ? undefined
      : await loadWithContext(endpoint, server, served, { tokens: requiredTokens, seconds: httpTimeout });
    if (resized) {
      log(
        `Setting the window to ${requiredTokens} tokens for this run${window ? `; the server's own is ${window}` : ""}.`,
      );
      loaded = resized;
    }
    if (resized || window === undefined || (window >= requiredTokens && !mustLoadFirst))
      window = await warmUpAndMeasure();
    if (window !== undefined && window < requiredTokens) {
      const advice = resized
        ? "The model was not trained for more."
        : getContextAdvice(server.kind, requiredTokens);
      throw new ContextTooSmallError(
        window,
        `${served.id} has a context window of ${window} tokens, and this work needs ${requiredTokens}. ${advice} ` +
          `To measure it as it is, pass --context ${window}.`,
      );
    }
    const thinking = options.noThink
      ? await findThinkSwitch(createClient({ ...fields, model: loaded.id }, window), server.kind, signal)
      : undefined;
    if (thinking) log(describeThinking(thinking));
    fields = { ...fields, ...thinking?.off?.fields };
    const prefill = thinking?.off?.prefill;

    const names = [served.id, loaded.id, ...(served.aliases ?? [])].map((id) => id.toLowerCase());
    const otherIds = new Set(
      server.models?.map(({ id }) => id).filter((id) => id !== served.id && !/-\d{4}-?\d\d-?\d\d$/.test(id)),
    );
    const { kind, version } = server;
    return {
      model: createClient({ ...fields, model: loaded.id }, window, prefill),
      endpoint,
      requestName: loaded.id,
      deployment: {
        server: kind,
        version,
        model: served.id,
        identity: served.identity,
        window,
        request: fields,
        prefill,
      },
      defaults: served.defaults,
      // Servers may append a date to the name, or omit its directory.
      isSameModel: (name) =>
        !otherIds.has(name) &&
        names.some((id) => name.toLowerCase().startsWith(id) || id.includes(name.toLowerCase())),
      release: loaded.release,
    };
  } catch (error) {
    await loaded.release();
    throw error;
  }
}
