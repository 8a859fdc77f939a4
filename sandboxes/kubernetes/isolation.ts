import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { RunHalted } from "../../src/base/errors.ts";
import { shellQuote } from "../../src/base/text.ts";
import { SandboxError } from "../sandbox.ts";
import type { Cluster } from "./cluster.ts";
import { findReachableTarget, probeTargets } from "./network-probe.ts";
import { type PodPlan, resourcesOf } from "./pod-spec.ts";
import { applyDenyAll } from "./policy.ts";
import { type RunningPod, startPod, type Waiting } from "./start-pod.ts";

const PORT = 8000;
/** A network plugin may take a moment to apply a policy to a new pod. */
const GRACE_MS = 15_000;
/** The kubelet's API and kube-proxy's health check, which listen on a node's own addresses. */
const NODE_PORTS = [10250, 10256];

const ISOLATION_ERRORS = {
  pod:
    "This cluster does not enforce NetworkPolicy: a sandbox could reach a second pod, so no model's code " +
    "will run in it. Install a network plugin that does, such as Calico or Cilium, or use --sandbox docker.",
  node:
    "This cluster's network plugin lets a sandbox reach its own node despite the deny-all NetworkPolicy, so no " +
    "model's code will run in it. Have the plugin apply egress policies to the node, or use --sandbox docker.",
};

const LISTENER = { role: "listener", limits: { memoryMb: 64, diskMb: 1, processes: 64 }, env: {} } as const;

/** Every image that starts from Debian has this much Perl. */
const PERL_SERVER = `$s = IO::Socket::IP->new(LocalHost => shift, LocalPort => ${PORT}, Listen => 1024) or die;
  $s->accept while 1`;

const listenOn = (address: string) => `address=${shellQuote(address)}
  { perl -MIO::Socket::IP -e '${PERL_SERVER}' $address || python3 -m http.server ${PORT} --bind $address; } &
  until : </dev/tcp/$address/${PORT}; do kill -0 $! || exit; sleep 0.05; done`;

/**
 * Starts sandbox pods that are shown to have no network, each on its own node and from its own first moment.
 * They try a second pod of ours, which is outside the policy so that only their own confinement can stop them,
 * and their own node, which a network plugin may exempt from policies.
 */
export function isolatedPods(cluster: Cluster) {
  const inTurn = pLimit(1);
  let current: RunningPod | undefined;

  async function startListener(plan: PodPlan, waiting: Waiting): Promise<RunningPod> {
    const pod = await startPod(cluster, { ...plan, ...LISTENER }, waiting);
    const { exit } = await pod.sandbox.exec(listenOn(pod.address));
    if (exit === 0) return pod;
    await pod.sandbox.stop();
    throw new RunHalted("sandbox", `The isolation check needs perl or python3 in ${plan.image}. Add one.`);
  }

  /** Silence proves something only if the listener was there to be reached. Once it is not, it never is again. */
  async function stillListens(listener: RunningPod): Promise<boolean> {
    const target = { address: listener.address, port: PORT };
    const [outcome] = await probeTargets(listener.sandbox, [target]).catch(() => []);
    if (outcome === "connected") return true;
    if (current === listener) current = undefined;
    await listener.sandbox.stop();
    return false;
  }

  async function waitUntilIsolated(pod: RunningPod, listener: RunningPod, signal: AbortSignal) {
    const deadline = Date.now() + GRACE_MS;
    const targets = [
      { address: listener.address, port: PORT },
      ...pod.nodeAddresses.flatMap((address) => NODE_PORTS.map((port) => ({ address, port }))),
    ];
    // A lost listener's address may be someone else's by now.
    while (await stillListens(listener)) {
      const [podOutcome, ...nodeOutcomes] = await probeTargets(pod.sandbox, targets);
      const reachable = findReachableTarget(podOutcome, nodeOutcomes);
      if (!reachable) return;
      if (signal.aborted) throw new SandboxError("The run is ending.");
      if (Date.now() > deadline) throw new RunHalted("sandbox", ISOLATION_ERRORS[reachable]);
      await sleep(200);
    }
  }

  async function start(plan: PodPlan, waiting: Waiting, tries = 3): Promise<RunningPod> {
    await applyDenyAll(cluster);
    // The listener comes first, or the pods that wait for it could take all of its room.
    const listener = await inTurn(async () => (current ??= await startListener(plan, waiting)));
    const pod = await startPod(cluster, plan, { ...waiting, beside: resourcesOf(LISTENER) });
    try {
      await waitUntilIsolated(pod, listener, waiting.signal);
      if (await stillListens(listener)) return pod;
      if (tries === 1) throw new SandboxError("The pod that the isolation check aims at keeps being lost.");
    } catch (error) {
      await pod.sandbox.stop();
      throw error;
    }
    await pod.sandbox.stop();
    return start(plan, waiting, tries - 1);
  }

  return { start, close: () => inTurn(async () => current?.sandbox.stop()) };
}
