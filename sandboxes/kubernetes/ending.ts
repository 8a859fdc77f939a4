import type { V1Pod } from "@kubernetes/client-node";
import type { Blame } from "../channel.ts";
import { containerOf } from "./cluster.ts";

/** The kubelet's three messages for a pod over its own storage limit. One about the node's disk matches none. */
const OWN_STORAGE =
  /^(Usage of EmptyDir volume .* exceeds|Pod ephemeral local storage usage exceeds|Container \S+ exceeded its local ephemeral)/;
const KILLED = 137;

export const hasEnded = ({ status }: V1Pod) => status?.phase === "Failed" || status?.phase === "Succeeded";

/** Whose fault it is that a pod stopped answering. Undefined where its status does not say. */
export function blameFor(pod: V1Pod | undefined): Blame | undefined {
  if (!pod) return { fault: "Its pod was deleted." };
  const { reason, message = "", conditions = [] } = pod.status ?? {};
  if (reason === "Evicted" && OWN_STORAGE.test(message)) return { cap: "disk" };
  if (reason) return { fault: `Its pod was ended (${reason}). ${message}`.trim() };
  const disruption = conditions.find(({ type, status }) => type === "DisruptionTarget" && status === "True");
  if (disruption)
    return { fault: `Its pod was ended (${disruption.reason}). ${disruption.message ?? ""}`.trim() };
  if (pod.metadata?.deletionTimestamp) return { fault: "Its pod was deleted." };

  const ended = containerOf(pod)?.state?.terminated;
  if (!ended) return undefined;
  // The reason stays OOMKilled if any command ever was, however the container ends later.
  if (ended.exitCode === KILLED && ended.reason === "OOMKilled") return { cap: "memory" };
  if (ended.exitCode === 0) return { fault: "The stream to its pod was dropped." };
  // The loop itself gives up with 254 when it cannot fork, and its own last words tell why.
  if (ended.exitCode === 254) return undefined;
  return { fault: `Its container ended with ${ended.exitCode} (${ended.message ?? ended.reason}).` };
}
