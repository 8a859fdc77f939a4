import { release } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { UsageError } from "../base/errors.ts";
import { redactDiagnostic } from "../base/secrets.ts";
import { describeNetworkError, type Endpoint } from "./endpoint.ts";
import { parseFailure } from "./failures.ts";

import { parseModelPath } from "./identity.ts";
import type { Probe, ServedModel, ServerDescription } from "./servers/adapter.ts";
import { lenientNumber, lenientString, makeLenient } from "./servers/common.ts";
import { ADAPTERS, SERVER_KINDS, type ServerKind } from "./servers/registry.ts";

export type ServerInfo = ServerDescription & { kind: ServerKind };

const listSchema = z.object({
  data: z
    .array(
      z.object({
        id: z.string(),
        aliases: makeLenient(z.array(z.string())),
        owned_by: lenientString,
        root: lenientString,
        max_model_len: lenientNumber,
        meta: makeLenient(z.object({ n_params: lenientNumber, size: lenientNumber })),
        status: makeLenient(z.object({ value: lenientString })),
      }),
    )
    .nullable(),
});

/** How long to wait for a server that is still loading its model. */
type LoadWaitOptions = { loadSeconds?: number; log?(line: string): void; signal?: AbortSignal };

async function listModels(endpoint: Endpoint, { loadSeconds = 0, log, signal }: LoadWaitOptions) {
  for (let waitedSeconds = 0; ; waitedSeconds++) {
    const { status, body } = await endpoint.request("models").catch((error) => {
      const wslHint = /microsoft/i.test(release())
        ? " Under WSL, localhost is not Windows: use the host's address, or mirrored networking."
        : "";
      throw new UsageError(
        `Nothing answers at ${endpoint.baseUrl} (${describeNetworkError(error)}). ` +
          `Start the model server, or check --endpoint.${wslHint}`,
        { cause: error },
      );
    });
    const failure = status >= 400 ? parseFailure(status, body) : undefined;
    if (failure?.kind === "unauthorized") {
      throw new UsageError(`${endpoint.baseUrl} answered HTTP ${status}. ${endpoint.keyAdvice}`);
    }
    if (failure?.kind === "loading" && waitedSeconds < loadSeconds) {
      if (waitedSeconds === 0) log?.("Waiting for the server to load its model.");
      await sleep(1000, undefined, { signal });
      continue;
    }
    if (failure && status >= 500) {
      throw new UsageError(
        `${endpoint.baseUrl} is not ready (${redactDiagnostic(failure.message)}). Check its log.`,
      );
    }
    const list = listSchema.safeParse(body).data;
    return list && (list.data ?? []);
  }
}

/** Detects the server and lists its models. Every route except /v1/models is optional. */
export async function probeServer(endpoint: Endpoint, options: LoadWaitOptions = {}): Promise<ServerInfo> {
  const entries = await listModels(endpoint, options);
  const owner = entries?.[0]?.owned_by;
  const models = entries?.map(
    ({ id, aliases, root, meta, status, max_model_len }): ServedModel => ({
      id,
      aliases,
      identity: { ...parseModelPath(root), parameters: meta?.n_params, bytes: meta?.size },
      isChat: !/embed|rerank/i.test(id),
      isLoaded: status ? status.value === "loaded" : undefined,
      window: max_model_len,
    }),
  );
  // A long timeout, since a late response would be stored as an unknown context size and identity.
  const read: Probe["read"] = (route, schema) => endpoint.read(route, schema, { seconds: 10 });
  const findByOwner = (name?: string) => SERVER_KINDS.filter((kind) => ADAPTERS[kind].detect?.owner === name);
  const candidates = findByOwner(findByOwner(owner).length > 0 ? owner : undefined);
  const routes = candidates.map((kind) => ADAPTERS[kind].detect?.route);
  const bodies = await Promise.all(routes.map((route) => route && read(route, z.unknown())));
  for (const [index, kind] of candidates.entries()) {
    const description = await ADAPTERS[kind].describe?.({ body: bodies[index], owner, models, read });
    if (description) return { kind, ...description };
  }
  return { kind: "unknown", models };
}

/** Undefined if the server does not report it. */
export async function supportsTools(endpoint: Endpoint, server: ServerInfo, model: ServedModel) {
  return model.supportsTools ?? ADAPTERS[server.kind].supportsTools?.(endpoint, model.id);
}
