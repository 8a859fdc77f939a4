import { messageOf, UsageError } from "../../src/base/errors.ts";
import { redactSettings } from "../../src/base/secrets.ts";
import { getContextAdvice } from "../../src/model/advice.ts";
import { chooseModel, findLocalEndpoints } from "../../src/model/choose.ts";
import { type Connection, connectModel } from "../../src/model/connect.ts";
import { Endpoint, normalizeEndpoint } from "../../src/model/endpoint.ts";
import { probeServer } from "../../src/model/probe.ts";
import { ADAPTERS } from "../../src/model/servers/registry.ts";
import type { Context } from "../../src/run/instrument.ts";
import { endpointsOf, isEndpointExplicit } from "../../src/run/settings.ts";
import { type Options, WINDOW } from "./options.ts";

/** The client's advice names the flags of the model under test. Here the judge's are meant. */
export function adviceForJudge(error: unknown): string {
  return messageOf(error)
    .replace(/(?<=^|\s)--(model|endpoint|context|max-tokens)\b/g, "--judge-$1")
    .replace(/(?<!\[)\bAPI_KEY\b/g, "JUDGE_API_KEY");
}

/** API_KEY is for the endpoints of the model under test, and goes nowhere else. No key goes to a probed endpoint. */
async function addressOf({ options, settings, secret }: Context<Options>) {
  const found = settings.endpoint || options.judgeEndpoint ? [] : await findLocalEndpoints();
  const own = found.length === 1 ? found : endpointsOf(settings);
  const given = options.judgeEndpoint ?? own[0];
  if (!given) throw new UsageError("Give the address of its server with --endpoint.");
  const endpoint = normalizeEndpoint(given);
  const isExplicit = isEndpointExplicit(settings);
  if (!isExplicit && !options.judgeEndpoint) return { endpoint, apiKey: undefined };
  // Compared in redacted form, since a regrade has only the stored endpoints.
  const redacted = redactSettings({ endpoint, endpoints: own.map(normalizeEndpoint) });
  const isOwn = isExplicit && redacted.endpoints.includes(redacted.endpoint);
  return { endpoint, apiKey: secret("JUDGE_API_KEY") ?? (isOwn ? secret("API_KEY") : undefined) };
}

function windowOf({ options, settings }: Context<Options>): number {
  return options.judgeContext ?? settings.context ?? WINDOW;
}

/** Finds a dead server, a wrong key, a mistyped name or a small window, and loads no model. */
export async function checkJudge(name: string, context: Context<Options>): Promise<void> {
  try {
    const { endpoint, apiKey } = await addressOf(context);
    const patience = { loadSeconds: context.settings.httpTimeout, log: context.log, signal: context.signal };
    const server = await probeServer(new Endpoint(endpoint, apiKey), patience);
    const { window } = chooseModel(server, endpoint, name);
    const needed = windowOf(context);
    if (!ADAPTERS[server.kind].hasDynamicContext && window !== undefined && window < needed) {
      throw new UsageError(
        `Its context window is ${window} tokens, and it needs ${needed}. ` +
          `${getContextAdvice(server.kind, needed)} To use it as it is, pass --context ${window}.`,
      );
    }
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`Cannot use the judge ${name}. ${adviceForJudge(error)}`, { cause: error });
  }
}

/** Loads the judge. It takes none of the sampling settings of the model under test. */
export async function connectJudge(name: string, context: Context<Options>): Promise<Connection> {
  const { options, settings, signal, log, defer } = context;
  const connection = await connectModel({
    ...(await addressOf(context)),
    model: name,
    maxTokens: options.judgeMaxTokens,
    temperature: 0,
    httpTimeout: settings.httpTimeout,
    noThink: false,
    extraBody: {},
    context: windowOf(context),
    signal,
    log,
  });
  defer(connection.release);
  return connection;
}
