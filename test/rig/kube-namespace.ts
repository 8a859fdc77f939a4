import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { V1Pod } from "@kubernetes/client-node";
import { execa } from "execa";
import { ROLE_FILE } from "../../sandboxes/kubernetes/cluster.ts";

/** For the tests that run inside the test cluster. */
export const clusterFolder = process.env.TEST_CLUSTER ?? "";

/**
 * A new namespace that enforces the restricted Pod Security Standard, where the user of `env` has only the Role
 * that we ship. kube-policies.ts reads the start of its name.
 */
export async function createNamespace(prefix: "shut" | "late" | "open" | "node" = "shut") {
  const name = `${prefix}-${randomBytes(4).toString("hex")}`;
  const admin = [
    "--kubeconfig",
    join(clusterFolder, "admin.json"),
    "--cache-dir",
    join(clusterFolder, "kubectl"),
  ];
  async function kubectl(command: string, manifest?: object) {
    const input = JSON.stringify(manifest ?? "");
    return (await execa("kubectl", [...admin, "--namespace", name, ...command.split(" ")], { input })).stdout;
  }
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  const binding = {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "RoleBinding",
    metadata: { name: "bench" },
    roleRef: { kind: "Role", name: "bench" },
    subjects: [{ kind: "User", name: "tester" }],
  };
  const items = [{ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } }, binding];
  await kubectl(`create --validate=false -f - -f ${ROLE_FILE}`, { apiVersion: "v1", kind: "List", items });

  const kubeconfig = JSON.parse(readFileSync(join(clusterFolder, "tester.json"), "utf8"));
  kubeconfig.contexts[0].context.namespace = name;
  const env = { KUBECONFIG: join(clusterFolder, `${name}.json`) };
  writeFileSync(env.KUBECONFIG, JSON.stringify(kubeconfig));

  async function pods(role?: "sandbox" | "listener"): Promise<V1Pod[]> {
    return JSON.parse(await kubectl(`get pods -o json -l bench.role${role ? `=${role}` : ""}`)).items;
  }
  return { name, env, kubectl, pods };
}
