import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { describeChanges } from "../base/changes.ts";
import { UsageError } from "../base/errors.ts";
import type { Connection } from "./connect.ts";
import { isLoopback } from "./endpoint.ts";

/** Strips the directory from a model that is named by its path, which may differ between machines. */
export function getPortableModelName(model: string): string {
  return model.endsWith(".gguf") ? (model.split(/[\\/]/).at(-1) ?? model) : model;
}

/** The reported settings that can affect a result, keyed by their label in error messages. */
function getConditions({ deployment, defaults }: Connection): Record<string, unknown> {
  const { server, version, model, identity, window, request, prefill } = deployment;
  // A request field overrides the server's default, so that default is irrelevant.
  const activeDefaults = Object.entries(defaults ?? {}).filter(([name]) => request[name] == null);
  return {
    "the model": getPortableModelName(model),
    "the model's weights": identity,
    "the context window": window,
    "the server": [server, version].filter(Boolean).join(" "),
    "the form of request": { ...request, prefill },
    ...Object.fromEntries(activeDefaults.map(([name, value]) => [`the server's ${name}`, value])),
  };
}

/** The differences that prevent `other` from sharing a run with `first`. */
export function listReplicaDifferences(first: Connection, other: Connection): string[] {
  return describeChanges(
    getConditions(first),
    getConditions(other),
    (name, expected, found) => `${name} is ${found}, not ${expected}`,
  );
}

export function assertReplicasMatch([first, ...others]: Connection[]): void {
  for (const other of others) {
    const found = first ? listReplicaDifferences(first, other) : [];
    if (found.length === 0) continue;
    throw new UsageError(
      `${other.endpoint.baseUrl} cannot share a run with ${first?.endpoint.baseUrl}:\n` +
        `${found.map((line) => `  ${line}\n`).join("")}Set them up alike, or leave one out of --endpoint.`,
    );
  }
}

async function resolveEndpoint(baseUrl: string) {
  const { protocol, hostname, port, pathname } = new URL(baseUrl);
  const host = isLoopback(baseUrl) && !/^127\./.test(hostname) ? "127.0.0.1" : hostname.replace(/[[\]]/g, "");
  const found = await lookup(host, { all: true }).catch(() => []);
  const route = [protocol, port, pathname.replace(/\/(v1)?$/, "")].join();
  return { baseUrl, host, route, addresses: found.map(({ address }) => address) };
}

/** A duplicate endpoint would receive twice the --concurrency, and count twice in the speed statistics. */
export async function assertDistinctServers(baseUrls: string[]): Promise<void> {
  const resolved = await Promise.all(baseUrls.map(resolveEndpoint));
  for (const current of resolved) {
    // Two hostnames with one IP address may be virtual hosts. A hostname and its own IP address are one server.
    const duplicate = resolved.find(
      (other) =>
        other !== current &&
        other.route === current.route &&
        (other.host === current.host || (isIP(other.host) && current.addresses.includes(other.host))),
    );
    if (!duplicate) continue;
    const problem =
      duplicate.baseUrl === current.baseUrl
        ? `${current.baseUrl} is named twice`
        : `${current.baseUrl} and ${duplicate.baseUrl} are the same server`;
    throw new UsageError(`${problem}. Name it once in --endpoint, and raise --concurrency to send it more.`);
  }
}
