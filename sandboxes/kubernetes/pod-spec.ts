import { randomBytes, randomInt } from "node:crypto";
import type { V1Pod } from "@kubernetes/client-node";
import { containerEnvironment, type Limits, SPOOL, scratchFolders } from "../sandbox.ts";
import { CONTAINER } from "./cluster.ts";
import { OWNER_LABELS } from "./leftovers.ts";
import { buildSandboxCommand, RELAY_CONTAINER, RELAY_INIT_COMMAND } from "./relay.ts";

/** What the deny-all policy selects. */
export const SANDBOX_LABELS = { "bench.role": "sandbox" };

const DEADLINE_SECONDS = 12 * 3600;

export type PodPlan = {
  role: "sandbox" | "listener";
  image: string;
  /** Without a registry, a bare name must not be looked up on Docker Hub. */
  mayPull: boolean;
  limits: Limits;
  env: Record<string, string>;
};

/** A sandbox mostly waits for the model, so it reserves little processor time, but all of its memory. */
export function resourcesOf({ role, limits }: Pick<PodPlan, "role" | "limits">) {
  const memory = `${limits.memoryMb}Mi`;
  const [cpu, mostCpu] = role === "sandbox" ? ["250m", "4"] : ["50m", "1"];
  return {
    // The scratch folders are memory. Only the container's log is on the node's disk.
    requests: { cpu, memory, "ephemeral-storage": "64Mi" },
    limits: { cpu: mostCpu, memory, "ephemeral-storage": "1Gi" },
  };
}

export const RELAY_RESOURCES = {
  requests: { cpu: "10m", memory: "32Mi", "ephemeral-storage": "1Mi" },
  limits: { cpu: "1", memory: "32Mi", "ephemeral-storage": "1Mi" },
};

/** Kubernetes would put its own values in place of `$(NAME)`, and one `$` in place of two. */
const verbatim = (text: string) => text.replaceAll("$", () => "$$");

export function podSpec(plan: PodPlan): V1Pod & { metadata: { name: string } } {
  const { role, image, mayPull, limits, env } = plan;
  const folders = scratchFolders(limits).map(([path, size], index) => ({
    name: `scratch-${index}`,
    path,
    size,
  }));
  // A pod has no process limit, and the kernel's counts each user's processes on the whole node.
  const user = randomInt(1_000_000, 1_000_000_000);
  const volumeMounts = folders.map(({ name, path }) => ({ name, mountPath: path }));
  const containerDefaults = {
    image,
    imagePullPolicy: mayPull ? "IfNotPresent" : "Never",
    // This file is on the node's disk, and anyone who can reach it may write to it without limit.
    terminationMessagePath: "/root/termination-log",
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    },
  };
  return {
    metadata: {
      name: `bench-${role}-${randomBytes(6).toString("hex")}`,
      labels: { "bench.role": role, ...OWNER_LABELS },
    },
    spec: {
      restartPolicy: "Never",
      activeDeadlineSeconds: DEADLINE_SECONDS,
      terminationGracePeriodSeconds: 0,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      hostname: "sandbox",
      dnsPolicy: "None",
      dnsConfig: { nameservers: ["127.0.0.1"] },
      securityContext: {
        runAsNonRoot: true,
        runAsUser: user,
        runAsGroup: user,
        seccompProfile: { type: "RuntimeDefault" },
      },
      volumes: folders.map(({ name, size }) => ({
        name,
        emptyDir: { medium: "Memory", sizeLimit: `${size}Mi` },
      })),
      containers: [
        {
          ...containerDefaults,
          name: CONTAINER,
          command: buildSandboxCommand(limits).map(verbatim),
          env: containerEnvironment(env).map(([name, value]) => ({ name, value: verbatim(value) })),
          resources: resourcesOf(plan),
          volumeMounts,
        },
        {
          ...containerDefaults,
          name: RELAY_CONTAINER,
          command: RELAY_INIT_COMMAND.map(verbatim),
          resources: RELAY_RESOURCES,
          volumeMounts: volumeMounts.filter(({ mountPath }) => mountPath === SPOOL),
        },
      ],
    },
  };
}
