import { existsSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import type { V1Pod } from "@kubernetes/client-node";
import { fingerprint } from "../../src/base/hash.ts";
import { ownerState, ownerTag } from "../../src/base/owner.ts";
import { withDeadline } from "../deadline.ts";
import { OWNER_LABEL, SandboxError } from "../sandbox.ts";
import { type Cluster, deletePod, reasonOf } from "./cluster.ts";
import { hasEnded } from "./ending.ts";

const BOOT_ID = "/proc/sys/kernel/random/boot_id";
/** Long enough for a live run to have read why its pod ended. */
const SETTLED_MS = 10 * 60_000;

// An owner's tag tells machines apart by name, and two that share a cluster may well both be called "ubuntu".
const machine = fingerprint(
  existsSync(BOOT_ID)
    ? readFileSync(BOOT_ID, "utf8")
    : Object.values(networkInterfaces()).map((addresses) => addresses?.[0]?.mac),
);

export const OWNER_LABELS = { [OWNER_LABEL]: ownerTag, "bench.machine": machine };

/** Whether a run elsewhere is alive cannot be known, but its pods end by themselves when it dies. */
export function isLeftover(pod: V1Pod, now = Date.now()): boolean {
  const labels = pod.metadata?.labels ?? {};
  const owner = labels["bench.machine"] === machine ? ownerState(labels[OWNER_LABEL] ?? "") : "elsewhere";
  if (owner !== "elsewhere") return owner === "dead";
  const changes = (pod.status?.conditions ?? []).map(({ lastTransitionTime }) => lastTransitionTime);
  const times = [pod.metadata?.creationTimestamp, ...changes].map((time) => time?.getTime() ?? 0);
  return hasEnded(pod) && now - Math.max(...times) > SETTLED_MS;
}

export async function removeLeftovers(cluster: Cluster): Promise<number> {
  const { core, namespace } = cluster;
  const { items } = await withDeadline(
    core.listNamespacedPod({ namespace, labelSelector: OWNER_LABEL }),
  ).catch((cause) => {
    throw new SandboxError(`Kubernetes could not list the pods: ${reasonOf(cause)}`, { cause });
  });
  const removals = items
    .filter((pod) => isLeftover(pod))
    .map(({ metadata }) => deletePod(cluster, metadata?.name ?? ""));
  // Another run may be removing the same ones.
  return (await Promise.allSettled(removals)).filter(({ status }) => status === "fulfilled").length;
}
