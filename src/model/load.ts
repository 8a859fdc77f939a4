import { ownerState, ownerTag } from "../base/owner.ts";
import type { Endpoint } from "./endpoint.ts";
import type { ServerInfo } from "./probe.ts";
import type { ServedModel } from "./servers/adapter.ts";
import { ADAPTERS } from "./servers/registry.ts";

const ALIAS_PREFIX = "bench-context:";
let aliasCount = 0;
const createAlias = () => `${ALIAS_PREFIX}${ownerTag}-${aliasCount++}`;

export function isContextAlias(id: string): boolean {
  return id.startsWith(ALIAS_PREFIX);
}

/** `id` is the name to send in requests. `release` deletes the alias, if one was created. */
export type LoadedModel = { id: string; release(): Promise<void> };

/** Removes the aliases of killed runs, even from a server that was not recognised this time. */
export async function removeOrphanedAliases(endpoint: Endpoint, server: ServerInfo): Promise<void> {
  for (const { id } of server.models ?? []) {
    if (!isContextAlias(id) || ownerState(id.slice(ALIAS_PREFIX.length)) !== "dead") continue;
    for (const adapter of Object.values(ADAPTERS)) await adapter.deleteAlias?.(endpoint, id);
  }
}

/** Requests a context size of `tokens`. Undefined if the server does not support that, or the request failed. */
export async function loadWithContext(
  endpoint: Endpoint,
  server: ServerInfo,
  model: ServedModel,
  options: { tokens: number; seconds: number },
): Promise<LoadedModel | undefined> {
  const adapter = ADAPTERS[server.kind];
  const id = await adapter.loadWithContext?.(endpoint, model, { ...options, createAlias }).catch(() => {});
  if (!id) return undefined;
  return { id, release: async () => (isContextAlias(id) ? adapter.deleteAlias?.(endpoint, id) : undefined) };
}
