// Run inside the test cluster: stands in for a network plugin that enforces deny-all policies on egress.
// It ignores namespaces named open-*. In those named late-* it is slow, and drops packets without a word.
// In those named node-* it blocks traffic to pods but not to the node, as the NetworkPolicy specification permits.
import { setTimeout as sleep } from "node:timers/promises";
import { CoreV1Api, KubeConfig, makeInformer, NetworkingV1Api, type V1Pod } from "@kubernetes/client-node";
import { execa } from "execa";

const LATE_MS = 4000;

const config = new KubeConfig();
config.loadFromFile(`${process.env.TEST_CLUSTER}/admin.json`);

await execa("nft", ["-f", "-"], {
  input: `table ip policies {
    set rejected { type ipv4_addr; }
    set dropped { type ipv4_addr; }
    set node_allowed { type ipv4_addr; }
    chain denied { ip saddr @rejected meta l4proto tcp reject with tcp reset; ip saddr @rejected drop; ip saddr @dropped drop; }
    chain to_pods { type filter hook forward priority 0; jump denied; }
    chain to_node { type filter hook input priority 0; ip saddr @node_allowed accept; jump denied; }
  }`,
});

const seen = new Set<string>();

async function enforce({ metadata: { namespace = "", labels = {} } = {}, status: { podIP } = {} }: V1Pod) {
  if (!podIP || seen.has(podIP) || namespace.startsWith("open-")) return;
  seen.add(podIP);
  const { items } = await config.makeApiClient(NetworkingV1Api).listNamespacedNetworkPolicy({ namespace });
  const isDenied = items.some(
    ({ spec }) =>
      spec?.policyTypes?.includes("Egress") &&
      !spec.egress &&
      Object.entries(spec.podSelector?.matchLabels ?? {}).every(([name, value]) => labels[name] === value),
  );
  if (!isDenied) return;
  if (namespace.startsWith("node-"))
    await execa("nft", [`add element ip policies node_allowed { ${podIP} }`]);
  const isLate = namespace.startsWith("late-");
  if (isLate) await sleep(LATE_MS);
  await execa("nft", [`add element ip policies ${isLate ? "dropped" : "rejected"} { ${podIP} }`]);
}

const pods = makeInformer(config, "/api/v1/pods", () =>
  config.makeApiClient(CoreV1Api).listPodForAllNamespaces(),
);
pods.on("add", enforce);
pods.on("update", enforce);
pods.on("error", () => setTimeout(() => pods.start(), 200));
await pods.start();
