import { UsageError } from "../base/errors.ts";
import { hasSecret } from "../base/secrets.ts";
import { shellQuote } from "../base/text.ts";
import { findLocalEndpoints, LOCAL_PORTS } from "../model/choose.ts";
import { type Connection, connectModel } from "../model/connect.ts";
import { type Deployment, isIdentified } from "../model/deployment.ts";
import { isLoopback, normalizeEndpoint } from "../model/endpoint.ts";
import {
  assertDistinctServers,
  assertReplicasMatch,
  getPortableModelName,
  listReplicaDifferences,
} from "../model/replicas.ts";
import { requestOneToken } from "../model/warm-up.ts";
import type { RunContext } from "./context.ts";
import { controlSubject, isControl } from "./controls.ts";
import type { Instrument } from "./instrument.ts";
import { describeThisMachine } from "./provenance.ts";
import { UNKNOWN_HARDWARE } from "./records.ts";
import { endpointsOf, isEndpointExplicit } from "./settings.ts";
import type { ModelProvider } from "./trial.ts";

export type OpenedModel = {
  subject: ModelProvider;
  deployment: Deployment;
  endpoint?: string;
  /** Only where several share the run. */
  endpoints?: string[];
  hardware: string;
};

export const NO_LOCAL_SERVER = `No model server answers on this machine's ports ${LOCAL_PORTS.join(", ")}.`;

/** Probes the local ports for a server. If several answer, `askUser` asks the user to choose. */
export async function findEndpoint({ askUser }: Pick<RunContext, "askUser">): Promise<string | undefined> {
  const found = await findLocalEndpoints();
  if (found.length < 2) return found[0];
  const list = `Several servers answer:\n${found.map((url, index) => `  ${index + 1}. ${url}\n`).join("")}`;
  const chosen = found[Number(await askUser?.(`${list}Which one? `)) - 1];
  if (!chosen) throw new UsageError(`${list}Choose one with --endpoint.`);
  return chosen;
}

type ModelRequirements = Pick<Instrument, "window" | "needsTools">;

async function resolveEndpoints(context: RunContext): Promise<string[]> {
  const { settings } = context;
  const named = endpointsOf({ ...settings, endpoint: settings.endpoint ?? (await findEndpoint(context)) });
  if (named.length === 0)
    throw new UsageError(`${NO_LOCAL_SERVER} Start one, or give its address with --endpoint.`);
  const addresses = named.map(normalizeEndpoint);
  if (addresses.length > 1) await assertDistinctServers(addresses);
  return addresses;
}

/** A key in `extraBody` cannot be withheld without changing the request, so the run is refused. */
export function assertNoKeyInBody(probedEndpoint: string, extraBody: object | undefined): void {
  if (hasSecret({ extraBody }))
    throw new UsageError(`--extra-body holds a key. ${formatProbedEndpointNotice(probedEndpoint)}`);
}

export function formatProbedEndpointNotice(endpoint: string): string {
  return `No key is sent to ${endpoint}, which was found by probing ports. If it is your server, pass --endpoint ${endpoint}`;
}

/** Connects to `model` at `endpoint` and loads it. It is released when `context` closes. */
async function connectEndpoint(
  endpoint: string,
  model: string | undefined,
  context: RunContext,
  requirements: ModelRequirements,
) {
  const { settings, signal, secret, defer } = context;
  const isExplicit = isEndpointExplicit(settings);
  if (!isExplicit) {
    assertNoKeyInBody(endpoint, settings.extraBody);
    if (secret("API_KEY")) context.log(formatProbedEndpointNotice(endpoint));
  }
  const connection = await connectModel({
    ...settings,
    endpoint,
    model,
    apiKey: isExplicit ? secret("API_KEY") : undefined,
    apiKeySource: context.apiKeySource,
    context: settings.context ?? requirements.window,
    isContextExact: settings.context !== undefined,
    needsTools: requirements.needsTools && settings.toolFormat === "native",
    signal,
    log: context.log,
  });
  defer(connection.release);
  return connection;
}

/** Throws if any endpoint could give different results from the first. */
async function connectEndpoints(addresses: string[], context: RunContext, requirements: ModelRequirements) {
  const { model } = context.settings;
  // Wait for every connection, even after a failure, so that each loaded model is released.
  const settled = await Promise.allSettled(
    addresses.map((address, index) =>
      connectEndpoint(
        address,
        model && index > 0 ? getPortableModelName(model) : model,
        context,
        requirements,
      ),
    ),
  );
  const connections = settled.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
  const failed = settled.find((result) => result.status === "rejected");
  if (failed) {
    if (connections.length === 0 || !(failed.reason instanceof UsageError)) throw failed.reason;
    const workingEndpoints = connections.map(({ endpoint }) => endpoint.baseUrl);
    throw new UsageError(
      `${failed.reason.message}\nTo go on without ${addresses.filter((each) => !workingEndpoints.includes(each)).join(" and ")}, ` +
        `name only the rest: --endpoint ${shellQuote(workingEndpoints.join())}`,
      { cause: failed.reason },
    );
  }
  assertReplicasMatch(connections);
  return connections as [Connection, ...Connection[]];
}

/** Checks that all endpoints match, and returns the connection to the first. */
export async function connectToFirstEndpoint(
  context: RunContext,
  requirements: ModelRequirements,
): Promise<Connection> {
  const addresses = await resolveEndpoints(context);
  const [first] = await connectEndpoints(addresses, context, requirements);
  if (addresses.length > 1)
    context.log(
      `The ${addresses.length} endpoints could share a run. What follows is of ${addresses[0]} alone.`,
    );
  return first;
}

function createProvider(
  connection: Connection,
  context: RunContext,
  requirements: ModelRequirements,
): ModelProvider {
  const { model, isSameModel, endpoint, deployment } = connection;
  return {
    modelFor: () => model,
    isSameModel,
    connection,
    async reopen(signal) {
      const silentContext = { ...context, signal, log() {} };
      const reconnection = await connectEndpoint(
        endpoint.baseUrl,
        getPortableModelName(deployment.model),
        silentContext,
        requirements,
      );
      try {
        const found = listReplicaDifferences(connection, reconnection);
        if (found.length > 0) throw new UsageError(`${endpoint.baseUrl} has changed: ${found.join("; ")}.`);
        // `connectModel` tolerates a failed reply, and a server with a broken GPU still lists its model.
        await requestOneToken(reconnection.model, reconnection.deployment.request, signal);
        return createProvider(reconnection, context, requirements);
      } catch (error) {
        await reconnection.release();
        throw error;
      }
    },
  };
}

/** The model that the settings name, or a scripted control. */
export async function openModel(instrument: Instrument, context: RunContext): Promise<OpenedModel> {
  const { settings } = context;
  if (isControl(settings.model)) {
    return {
      subject: controlSubject(instrument, settings.model),
      deployment: { server: "control", model: settings.model, identity: {}, request: {} },
      hardware: settings.hardware ?? (await describeThisMachine()),
    };
  }
  const addresses = await resolveEndpoints(context);
  const used = instrument.runsAlone ? addresses.slice(0, 1) : addresses;
  if (used.length < addresses.length)
    context.log(`${instrument.name} measures time, so it runs on the first endpoint alone.`);
  const connections = await connectEndpoints(used, context, instrument);
  const [first] = connections;
  const replicas = connections.map((connection) => createProvider(connection, context, instrument));
  const isShared = used.length > 1;
  if (isShared && !isIdentified(first.deployment))
    context.log(
      "These servers do not identify their weights, so the model is known to be the same by its name only.",
    );
  const paths = new Set(connections.map(({ deployment }) => deployment.model));
  if (paths.size > 1) context.log(`Taking ${[...paths].join(" and ")} for copies of one file.`);
  return {
    subject: { ...createProvider(first, context, instrument), replicas },
    deployment: first.deployment,
    endpoint: used[0],
    endpoints: isShared ? used : undefined,
    hardware: settings.hardware ?? (used.every(isLoopback) ? await describeThisMachine() : UNKNOWN_HARDWARE),
  };
}
