import { generateKeyPairSync, randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The kubelet rewrites these at its start, and they are not namespaced. */
export const KERNEL_SETTINGS = [
  "vm/overcommit_memory",
  "vm/panic_on_oom",
  "kernel/panic",
  "kernel/panic_on_oops",
  "kernel/keys/root_maxkeys",
  "kernel/keys/root_maxbytes",
];

export const PAUSE_IMAGE = "bench-test-pause:1";

const kubeconfig = (folder: string, token: string) => ({
  apiVersion: "v1",
  kind: "Config",
  "current-context": "test",
  contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
  clusters: [
    {
      name: "test",
      cluster: { server: "https://127.0.0.1:6443", "certificate-authority": `${folder}/certs/apiserver.crt` },
    },
  ],
  users: [{ name: "test", user: { token } }],
});

const containerd = (folder: string) => `version = 2
root = "${folder}/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[grpc]
address = "${folder}/containerd.sock"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "docker.io/library/${PAUSE_IMAGE}"
restrict_oom_score_adj = true
disable_apparmor = true
[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "/usr/lib/cni"
conf_dir = "${folder}/cni"
`;

const kubelet = (folder: string) => ({
  apiVersion: "kubelet.config.k8s.io/v1beta1",
  kind: "KubeletConfiguration",
  // As on a real node, so that the isolation check has a port to probe. The network namespace is private.
  address: "0.0.0.0",
  authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
  authorization: { mode: "AlwaysAllow" },
  containerRuntimeEndpoint: `unix://${folder}/containerd.sock`,
  volumePluginDir: `${folder}/volume-plugins`,
  cgroupsPerQOS: false,
  enforceNodeAllocatable: [],
  // Without those cgroups, its resizing code can crash the kubelet when a pod is deleted as it starts.
  featureGates: { InPlacePodVerticalScaling: false },
  failSwapOn: false,
  makeIPTablesUtilChains: false,
  resolvConf: "",
  // A test machine's disk may be nearly full, and imported images cannot be pulled again.
  evictionHard: { "memory.available": "100Mi" },
  imageGCHighThresholdPercent: 100,
});

const network = {
  cniVersion: "0.4.0",
  name: "pods",
  plugins: [
    { type: "ptp", ipam: { type: "host-local", subnet: "10.88.0.0/16", routes: [{ dst: "0.0.0.0/0" }] } },
  ],
};

/** What kube-node.sh reads. The user `tester` may do nothing until a Role is bound to them. */
export function writeConfiguration(folder: string): void {
  const [admin, tester] = [randomUUID(), randomUUID()];
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const files = {
    "tokens.csv": `${admin},admin,admin,system:masters\n${tester},tester,tester\n`,
    "accounts.key": privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
    "admin.json": kubeconfig(folder, admin),
    "tester.json": kubeconfig(folder, tester),
    "containerd.toml": containerd(folder),
    "kubelet.json": kubelet(folder),
    "cni/pods.conflist": network,
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
}
