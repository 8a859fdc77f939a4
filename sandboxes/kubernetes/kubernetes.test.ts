import { delimiter, join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { parseRegistry } from "../image-name.ts";
import { blameFor } from "./ending.ts";
import { loadKubeconfig } from "./kubeconfig.ts";
import { isLeftover, OWNER_LABELS } from "./leftovers.ts";
import { findReachableTarget } from "./network-probe.ts";
import { resourcesOf } from "./pod-spec.ts";
import { loopholeIn } from "./policy.ts";
import { canNeverFit } from "./quota.ts";

describe("endings that the test cluster cannot safely be brought to", () => {
  const killed = [{ name: "sandbox", state: { terminated: { exitCode: 137, reason: "OOMKilled" } } }];
  const blame = (status, metadata = {}) =>
    blameFor({ metadata, status: { phase: "Failed", containerStatuses: killed, ...status } });
  const disrupted = (reason) => ({ conditions: [{ type: "DisruptionTarget", status: "True", reason }] });
  const evicted = (message) => ({ reason: "Evicted", message });

  test.each([
    evicted("The node was low on resource: memory. Container sandbox was using 1Gi, request is 2Gi."),
    evicted("The node was low on resource: ephemeral-storage. Threshold quantity: 10Gi, available: 1Gi."),
    { reason: "Terminated", message: "Pod was terminated in response to imminent node shutdown." },
    disrupted("PreemptionByScheduler"),
    disrupted("DeletionByTaintManager"),
    { containerStatuses: [{ name: "sandbox", state: { terminated: { exitCode: 137, reason: "Error" } } }] },
    { containerStatuses: [{ name: "sandbox", state: { terminated: { exitCode: 255, reason: "Unknown" } } }] },
  ])("%j is not the model's fault", (status) => {
    expect(blame(status)).toEqual({ fault: expect.any(String) });
  });

  test("a pod's own limits are, unless it was being deleted", () => {
    expect(blame({})).toEqual({ cap: "memory" });
    expect(blame({}, { deletionTimestamp: new Date() })).toEqual({ fault: "Its pod was deleted." });
    for (const message of [
      'Usage of EmptyDir volume "scratch-0" exceeds the limit "512Mi". ',
      'Container sandbox exceeded its local ephemeral storage limit "1Gi". ',
    ])
      expect(blame({ ...evicted(message), ...disrupted("TerminationByKubelet") })).toEqual({ cap: "disk" });
  });
});

test("another machine's pod is a leftover only some time after it has ended, even if its owner's tag reads as dead here", () => {
  const dead = OWNER_LABELS["bench.owner"].replace(/-\d+-/, "-99999999-");
  const pod = (machine, phase, minutes) => ({
    metadata: { labels: { "bench.owner": dead, "bench.machine": machine }, creationTimestamp: new Date(0) },
    status: { phase, conditions: [{ lastTransitionTime: new Date(Date.now() - minutes * 60_000) }] },
  });
  expect(isLeftover(pod(OWNER_LABELS["bench.machine"], "Running", 0))).toBe(true);
  expect(isLeftover(pod("another", "Running", 600))).toBe(false);
  expect(isLeftover(pod("another", "Pending", 600))).toBe(false);
  expect(isLeftover(pod("another", "Failed", 1))).toBe(false);
  expect(isLeftover(pod("another", "Failed", 11))).toBe(true);
});

test("a quota can never do exactly when a sandbox and the listener outgrow it, whatever is in use", async () => {
  const listener = resourcesOf({ role: "listener", limits: { memoryMb: 64 } });
  const size = fc.integer({ min: 1, max: 8 });
  await fc.assert(
    fc.property(size, fc.nat(), fc.integer({ min: 1, max: 9000 }), (wanted, used, most) => {
      const refusal =
        `exceeded quota: q, requested: pods=1,requests.memory=${wanted}Gi, ` +
        `used: pods=9,requests.memory=${used}Ki, limited: pods=9,requests.memory=${most}Mi`;
      expect(canNeverFit(refusal, listener)).toBe(wanted * 1024 + 64 + 32 > most);
    }),
  );
  expect(canNeverFit("failed quota: q: must specify hugepages", listener)).toBe(false);
});

test.each([
  [{}, true],
  [{ matchLabels: { app: "web" } }, false],
  [{ matchExpressions: [{ key: "app", operator: "NotIn", values: ["web"] }] }, true],
  [{ matchExpressions: [{ key: "bench.role", operator: "In", values: ["sandbox"] }] }, true],
  [{ matchExpressions: [{ key: "bench.role", operator: "DoesNotExist" }] }, false],
])("a policy that lets %j out is a loophole: %s", (podSelector, isLoophole) => {
  const policy = { metadata: { name: "out" }, spec: { podSelector, policyTypes: ["Egress"], egress: [{}] } };
  expect(loopholeIn([policy]) !== undefined).toBe(isLoophole);
});

test.each([
  ["connected", ["unreachable"], "pod"],
  ["refused", ["connected", "refused"], "node"],
  ["unreachable", ["unreachable", "connected"], "node"],
  ["unreachable", ["unreachable", "refused"], "node"],
  ["refused", ["refused", "refused"], undefined],
  ["unreachable", ["unreachable", "unreachable"], undefined],
] as const)(
  "with the pod probe %s and the node probes %j, the reachable target is: %s",
  (pod, node, expected) => {
    expect(findReachableTarget(pod, [...node])).toBe(expected);
  },
);

test("our own policy is refused once it no longer selects sandboxes", () => {
  const spec = { podSelector: { matchLabels: { app: "web" } }, policyTypes: ["Ingress", "Egress"] };
  expect(loopholeIn([{ metadata: { name: "bench-deny-all" }, spec }])).toContain("has been changed");
});

describe("a kubeconfig", () => {
  const kubeconfig = (name, current = name) =>
    `current-context: "${current}"\ncontexts: [{ name: ${name}, context: { cluster: lab, user: me } }]\n` +
    `clusters: [{ name: lab, cluster: { server: "https://${name}.invalid" } }]\nusers: [{ name: me, user: {} }]\n`;
  function load(files: Record<string, string>, names = Object.keys(files)) {
    const folder = scratchFolder(files);
    return loadKubeconfig({ KUBECONFIG: names.map((name) => join(folder, name)).join(delimiter) });
  }

  test("in several files is merged as kubectl does it, with a BOM and CRLF too", () => {
    const files = { a: `\ufeff${kubeconfig("first").replaceAll("\n", "\r\n")}`, b: kubeconfig("second") };
    expect(load({ ...files, empty: "" }, ["missing", "empty", "a", "b"]).getCurrentCluster().server).toBe(
      "https://first.invalid",
    );
  });

  test("that is missing, broken or names no context is refused with the next step, and is not quoted", () => {
    expect(() => load({}, ["none"])).toThrow(/no kubeconfig at .*none\. Set KUBECONFIG/);
    expect(() => load({ a: "" }, ["a/config"])).toThrow(/no kubeconfig at .*a\/config/);
    expect(() => load({ "a/config": "" }, ["a"])).toThrow(/Cannot read .*a: it is a folder/);
    expect(() => load({ a: kubeconfig("lab", "") })).toThrow(/has no current context.*use-context/);
    expect(() => load({ a: kubeconfig("lab", "gone") })).toThrow(/context, "gone".*use-context/);
    expect(() => load({ a: "users:\n  - token: canary\n bad: [" })).toThrow(
      /^(?!.*canary).*is not a kubeconfig/s,
    );
  });
});

test("a registry may be pasted as an address, but not with a login", () => {
  expect(parseRegistry(" https://Registry.example.com:5000/team/ ")).toBe("registry.example.com:5000/team");
  expect(() => parseRegistry("me:canary@example.com")).toThrow('"example.com" is not a registry');
  expect(() => parseRegistry("--help")).toThrow("is not a registry");
});
