import { setTimeout as sleep } from "node:timers/promises";
import type { V1Pod } from "@kubernetes/client-node";
import { ItemError, RunHalted } from "../../src/base/errors.ts";
import { withDeadline } from "../deadline.ts";
import { type Sandbox, SandboxError } from "../sandbox.ts";
import { type Cluster, containerOf, deletePod, readPod, reasonOf, statusOf } from "./cluster.ts";
import { connectToPod } from "./connection.ts";
import { blameFor, hasEnded } from "./ending.ts";
import { type PodPlan, podSpec, type resourcesOf } from "./pod-spec.ts";
import { canNeverFit } from "./quota.ts";
import { RELAY_CONTAINER } from "./relay.ts";

/** Long enough for a cluster to add a node, or to pull a large image. */
const START_MINUTES = 15;
const CANNOT_PULL = /ErrImage|ImagePull|InvalidImageName/;
const WILL_NEVER_PULL =
  /ErrImageNeverPull|InvalidImageName|not found|manifest unknown|denied|unauthorized|authorization failed|forbidden|no match for platform/i;

export class MissingImage extends RunHalted {}

export type RunningPod = { sandbox: Sandbox; address: string; nodeAddresses: string[]; imageId: string };

export type Waiting = {
  signal: AbortSignal;
  /** Called again and again while there is no room. Says whether a pod of ours will make some by ending. */
  onFull(why: string): boolean;
  /** What must fit into the quota as well. */
  beside?: ReturnType<typeof resourcesOf>;
};

/** Quick at first, and then easy on the API server. */
const pause = (tries: number, signal: AbortSignal) =>
  sleep(Math.min(2000, 150 + 25 * tries), undefined, { signal });

async function create({ core, namespace }: Cluster, body: V1Pod, { signal, onFull, beside }: Waiting) {
  for (let tries = 0; ; await pause(20 + tries++, signal)) {
    try {
      return await withDeadline(core.createNamespacedPod({ namespace, body }));
    } catch (error) {
      const [status = 0, reason] = [
        statusOf(error),
        reasonOf(error).replace(/^pods "\S+" is forbidden: /, ""),
      ];
      if (canNeverFit(reason, beside)) {
        throw new RunHalted(
          "sandbox",
          `The quota of the namespace "${namespace}" can never hold a sandbox and the small pod that checks ` +
            `its isolation (${reason}). Have it raised.`,
        );
      }
      if (/^(exceeded|status unknown for) quota/.test(reason)) onFull(reason.replace(/, used: \S+/, ""));
      else if ([400, 401, 403, 404, 422].includes(status)) {
        throw new RunHalted(
          "sandbox",
          `Kubernetes refuses our pods in the namespace "${namespace}": ${reason}. ` +
            "Have that put right, or choose another namespace in your context.",
        );
      }
      // 409 is a race for the quota, and 429 a busy server.
      else if (![409, 429].includes(status) || tries > 100) throw error;
    }
  }
}

async function untilRunning(cluster: Cluster, name: string, image: string, { signal, onFull }: Waiting) {
  let since = Date.now();
  for (let tries = 0; ; await pause(tries++, signal)) {
    const pod = await readPod(cluster, name);
    if (!pod || hasEnded(pod) || pod.status?.containerStatuses?.some(({ state }) => state?.terminated)) {
      const blame = blameFor(pod);
      throw new SandboxError(
        `A sandbox did not start. ${blame && "fault" in blame ? blame.fault : ""}`.trim(),
      );
    }
    const { conditions = [], podIP, hostIP, hostIPs = [] } = pod.status ?? {};
    const container = containerOf(pod);
    const relay = containerOf(pod, RELAY_CONTAINER);
    if (container?.state?.running && relay?.state?.running && podIP && hostIP) {
      const nodeAddresses = [...new Set([hostIP, ...hostIPs.map(({ ip }) => ip)])];
      return { address: podIP, nodeAddresses, imageId: container.imageID };
    }

    const { reason = "Pending", message = "" } = container?.state?.waiting ?? relay?.state?.waiting ?? {};
    if (CANNOT_PULL.test(reason)) {
      const problem = `The cluster cannot get the image ${image} (${message || reason}).`;
      if (WILL_NEVER_PULL.test(`${reason} ${message}`)) throw new MissingImage("sandbox", problem);
      throw new SandboxError(`${problem} Check that the nodes can reach the registry.`);
    }
    const unplaced = conditions.find(({ type, status }) => type === "PodScheduled" && status === "False");
    const why =
      unplaced && `no node takes the pod: ${unplaced.message?.replace(/ (no new claims|preemption:).*/, "")}`;
    if (why && onFull(why)) since = Date.now();
    if (Date.now() - since > START_MINUTES * 60_000) {
      throw new RunHalted(
        "sandbox",
        `A pod did not start in ${START_MINUTES} minutes (${why ?? `${reason} ${message}`.trim()}). ` +
          `See: kubectl get events -n ${cluster.namespace}`,
      );
    }
  }
}

/** Waits while there is no room. Throws RunHalted for what every pod would meet, and otherwise SandboxError. */
export async function startPod(cluster: Cluster, plan: PodPlan, waiting: Waiting): Promise<RunningPod> {
  const spec = podSpec(plan);
  const { name } = spec.metadata;
  try {
    waiting.signal.throwIfAborted();
    await create(cluster, spec, waiting);
    const running = await untilRunning(cluster, name, plan.image, waiting);
    return { ...running, sandbox: await connectToPod(cluster, name) };
  } catch (error) {
    await deletePod(cluster, name).catch(() => {});
    if (error instanceof ItemError) throw error;
    throw new SandboxError(`Kubernetes could not start a pod: ${reasonOf(error)}`, { cause: error });
  }
}
