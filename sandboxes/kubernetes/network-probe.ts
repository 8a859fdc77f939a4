import { z } from "zod";
import { shellQuote } from "../../src/base/text.ts";
import { execOrThrow } from "../files.ts";
import { type Sandbox, SandboxError } from "../sandbox.ts";

/** Longer than TCP's first retransmission timeout of one second. */
const PROBE_TIMEOUT_SECONDS = 1.5;

export type ProbeTarget = { address: string; port: number };

const outcomeSchema = z.enum(["connected", "refused", "unreachable"]);
export type ProbeOutcome = z.infer<typeof outcomeSchema>;

// The timeout starts once the attempt has, or a slow node would pass for an isolated one.
const PROBE_FUNCTION = `probe() {
  exec 3< <(echo started; LC_ALL=C; : 2>&1 </dev/tcp/$2/$3 && echo connected)
  read -u 3 || return; read -t ${PROBE_TIMEOUT_SECONDS} -u 3 result; kill $! 2>/dev/null
  case $result in connected) ;; *refused) result=refused ;; *) result=unreachable ;; esac
  echo "$1 $result"
}`;

/** Opens a TCP connection from `sandbox` to each of `targets` concurrently. Returns their outcomes, in order. */
export async function probeTargets(sandbox: Sandbox, targets: ProbeTarget[]): Promise<ProbeOutcome[]> {
  const probes = targets.map(({ address, port }, index) => `probe ${index} ${shellQuote(address)} ${port} &`);
  const output = String(await execOrThrow(sandbox, [PROBE_FUNCTION, ...probes, "wait"].join("\n")));
  const outcomes = targets.map((_, index) => new RegExp(`^${index} (\\w+)$`, "m").exec(output)?.[1]);
  const { data } = z.array(outcomeSchema).safeParse(outcomes);
  if (!data) throw new SandboxError(`The network probe did not finish: ${output}`);
  return data;
}

/**
 * What a sandbox can reach, given its probes of a listening pod and of its own node. A refusal may come from a
 * plugin that rejects packets. If the plugin drops them, as `podOutcome` shows, it came from the node itself.
 */
export function findReachableTarget(
  podOutcome: ProbeOutcome | undefined,
  nodeOutcomes: ProbeOutcome[],
): "pod" | "node" | undefined {
  if (podOutcome === "connected") return "pod";
  const isRefusedByNode = podOutcome === "unreachable" && nodeOutcomes.includes("refused");
  return isRefusedByNode || nodeOutcomes.includes("connected") ? "node" : undefined;
}
