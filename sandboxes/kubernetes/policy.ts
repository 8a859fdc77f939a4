import type { V1LabelSelector, V1NetworkPolicy } from "@kubernetes/client-node";
import { RunHalted } from "../../src/base/errors.ts";
import { withDeadline } from "../deadline.ts";
import { SandboxError } from "../sandbox.ts";
import { type Cluster, reasonOf, statusOf } from "./cluster.ts";
import { OWNER_LABELS } from "./leftovers.ts";
import { SANDBOX_LABELS } from "./pod-spec.ts";

const NAME = "bench-deny-all";
const DIRECTIONS = ["Ingress", "Egress"];

function selectsSandboxes({ matchLabels = {}, matchExpressions = [] }: V1LabelSelector = {}): boolean {
  const labels: Record<string, string> = { ...SANDBOX_LABELS, ...OWNER_LABELS };
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values }) => {
      const isThere = key in labels && (values?.includes(labels[key] ?? "") ?? true);
      return isThere === ["In", "Exists"].includes(operator);
    })
  );
}

/** Policies add up, so any other that allows something undoes ours, and perhaps not between two pods. */
export function loopholeIn(policies: V1NetworkPolicy[]): string | undefined {
  for (const { metadata, spec } of policies) {
    const selects = selectsSandboxes(spec?.podSelector);
    const governs = (direction: string) => selects && spec?.policyTypes?.includes(direction);
    if (governs("Egress") && spec?.egress?.length)
      return `The NetworkPolicy "${metadata?.name}" lets sandboxes out. Narrow it, or use another namespace.`;
    if (metadata?.name === NAME && !DIRECTIONS.every(governs))
      return `The NetworkPolicy "${NAME}" has been changed. Have it deleted, and it will be made again.`;
  }
  return undefined;
}

/** It is shared by every run in the namespace, and so is never removed. */
export async function applyDenyAll({ networking, namespace }: Cluster): Promise<void> {
  let policies: V1NetworkPolicy[];
  try {
    policies = (await withDeadline(networking.listNamespacedNetworkPolicy({ namespace }))).items;
    if (!policies.some(({ metadata }) => metadata?.name === NAME)) {
      const spec = { podSelector: { matchLabels: SANDBOX_LABELS }, policyTypes: DIRECTIONS };
      const body = { metadata: { name: NAME }, spec };
      await withDeadline(networking.createNamespacedNetworkPolicy({ namespace, body })).catch((error) => {
        // Another pod's start was quicker.
        if (statusOf(error) !== 409) throw error;
      });
    }
  } catch (cause) {
    const problem = `Kubernetes could not apply the deny-all NetworkPolicy: ${reasonOf(cause)}.`;
    if (![401, 403, 404].includes(statusOf(cause) ?? 0)) throw new SandboxError(problem, { cause });
    throw new RunHalted("sandbox", `${problem} Check your context with: kubectl config get-contexts`);
  }
  const loophole = loopholeIn(policies);
  if (loophole) throw new RunHalted("sandbox", loophole);
}
