import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  ApiException,
  AuthorizationV1Api,
  CoreV1Api,
  type KubeConfig,
  loadYaml,
  NetworkingV1Api,
  type V1Pod,
  type V1Role,
  VersionApi,
} from "@kubernetes/client-node";
import { z } from "zod";
import { messageOf, UsageError } from "../../src/base/errors.ts";
import { packageRoot } from "../../src/base/paths.ts";
import { clip, parseJson, shellQuote } from "../../src/base/text.ts";
import { withDeadline } from "../deadline.ts";
import { loadKubeconfig } from "./kubeconfig.ts";

export const ROLE_FILE = join(packageRoot, "sandboxes/kubernetes/role.yaml");

export const CONTAINER = "sandbox";

export type Cluster = {
  config: KubeConfig;
  namespace: string;
  version: string;
  core: CoreV1Api;
  networking: NetworkingV1Api;
};

export const statusOf = (error: unknown) => (error instanceof ApiException ? error.code : undefined);

/** The API server's own words, without the headers that the client adds to them. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof ApiException)) return messageOf(error);
  const body = typeof error.body === "string" ? parseJson(error.body) : error.body;
  const said = z.object({ message: z.string() }).safeParse(body).data?.message;
  return said ?? `HTTP ${error.code} ${clip(String(error.body ?? ""), 200)}`.trim();
}

/** By name, since a cluster may add containers of its own to a pod. */
export const containerOf = ({ status }: V1Pod, containerName = CONTAINER) =>
  status?.containerStatuses?.find(({ name }) => name === containerName);

/** Undefined once the pod is deleted. */
export function readPod({ core, namespace }: Cluster, name: string): Promise<V1Pod | undefined> {
  return withDeadline(core.readNamespacedPod({ namespace, name }), 30).catch((error) => {
    if (statusOf(error) === 404) return undefined;
    throw error;
  });
}

export async function deletePod({ core, namespace }: Cluster, name: string): Promise<void> {
  await withDeadline(core.deleteNamespacedPod({ namespace, name }), 30);
}

async function missingPermissions(config: KubeConfig, namespace: string): Promise<string[]> {
  const { rules = [] } = loadYaml<V1Role>(readFileSync(ROLE_FILE, "utf8"));
  const authorization = config.makeApiClient(AuthorizationV1Api);
  const asked = rules.flatMap(({ apiGroups: [group] = [], resources: [path = ""] = [], verbs }) =>
    verbs.map(async (verb) => {
      const [resource, subresource] = path.split("/");
      const resourceAttributes = { namespace, group, resource, subresource, verb };
      const { status } = await authorization.createSelfSubjectAccessReview({
        body: { spec: { resourceAttributes } },
      });
      return status?.allowed ? [] : [`${verb} ${path}`];
    }),
  );
  return (await Promise.all(asked)).flat();
}

/** The cluster and namespace of the user's current context, once they are known to answer and to let us work. */
export async function connect(): Promise<Cluster> {
  const config = loadKubeconfig();
  const namespace = config.getContextObject(config.currentContext)?.namespace || "default";
  const asking = Promise.all([
    config.makeApiClient(VersionApi).getCode(),
    missingPermissions(config, namespace),
  ]);
  // A credential plugin may wait for the user to log in.
  const [{ gitVersion }, missing] = await withDeadline(asking).catch((error) => {
    const next = statusOf(error) === 401 ? "Log in to it again." : "Check it with: kubectl version";
    throw new UsageError(
      `The cluster of the context "${config.currentContext}", at ${config.getCurrentCluster()?.server}, ` +
        `cannot be used: ${reasonOf(error)}. ${next}`,
      { cause: error },
    );
  });
  if (missing.length > 0) {
    throw new UsageError(
      `In the namespace "${namespace}" you may not ${missing.join(", ")}. Choose another in your context, ` +
        `or have this Role applied there and bound to you: ${shellQuote(ROLE_FILE)}`,
    );
  }
  const [core, networking] = [config.makeApiClient(CoreV1Api), config.makeApiClient(NetworkingV1Api)];
  return { config, namespace, version: gitVersion.replace(/^v/, ""), core, networking };
}
