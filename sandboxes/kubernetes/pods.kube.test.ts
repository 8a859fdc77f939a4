import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { execa } from "execa";
import pLimit from "p-limit";
import { describe, expect, type TestContext, test, vi } from "vitest";
import { textFile } from "../../src/base/tree.ts";
import { createNamespace } from "../../test/rig/kube-namespace.ts";
import { loadToolchain } from "../../toolchains/toolchain.ts";
import { createPool } from "../pool.ts";
import { DEFAULT_LIMITS, ResourceLimitError, SandboxError } from "../sandbox.ts";
import { probeTargets } from "./network-probe.ts";

const go = { ...(await loadToolchain("go")), boot: "" };
const waitUntil = (check) => vi.waitFor(check, { timeout: 350_000, interval: 200 });
const text = async (sandbox, script) => (await sandbox.exec(script)).output.toString();

/** Concurrent tests share process.env, which a pool reads when it opens its back end. */
const withEnvironmentLock = pLimit(1);

async function setUp(context: TestContext, namespace?) {
  const { env, ...rest } = namespace ?? (await createNamespace());
  const said: string[] = [];
  const pool = createPool({ backend: "kubernetes", log: (line) => said.push(line) });
  context.onTestFinished(() => pool.close());
  await withEnvironmentLock(() => {
    vi.stubEnv("KUBECONFIG", env.KUBECONFIG);
    return pool.backend();
  });
  return { ...rest, pool, said, start: (options?) => pool.start(go, new Map(), options) };
}

/** A sandbox, and the name of its pod. */
async function startNamed(rig, name, limits = { ...DEFAULT_LIMITS, memoryMb: 256 }) {
  const sandbox = await rig.start({ limits, env: { NAME: name } });
  // Other test files share the node, and a sandbox that is still unused would give up its room.
  await sandbox.exec("true");
  const isIt = ({ spec }) => spec.containers[0].env.some(({ value }) => value === name);
  return { sandbox, pod: (await rig.pods("sandbox")).find(isIt).metadata.name };
}

const lossOf = (sandbox, script = "sleep 300") =>
  sandbox.exec(script, { timeoutSeconds: 300 }).then(
    () => expect.fail("The sandbox lived."),
    (error) => [error.constructor, error.message],
  );

test.concurrent("a pod holds nothing of the cluster's, is bounded, and is gone once the pool is closed", async (context) => {
  const { start, pods, pool, kubectl } = await setUp(context);
  await expect(kubectl("run plain --image none")).rejects.toThrow('violates PodSecurity "restricted');
  await kubectl("create service clusterip database --tcp 5432");
  const sandbox = await start({ env: { PRICE: "$(HOME) $$ $5" } });
  expect(await text(sandbox, 'echo "$PRICE"; hostname; cat /etc/resolv.conf; ls /run/secrets')).toMatch(
    /^\$\(HOME\) \$\$ \$5\nsandbox\nnameserver 127.0.0.1\nls: .*No such file/,
  );
  expect(await text(sandbox, "env; cat /proc/1/environ")).not.toMatch(/KUBERNETES|DATABASE|10\.96/);
  const writable = "find / /dev -xdev \\( -type f -o -type d \\) -writable 2>/dev/null | sort -u";
  expect(await text(sandbox, writable)).toBe("/dev/mqueue\n/dev/shm\n/run/bench\n/tmp\n/workspace\n");

  const [{ spec }] = await pods("sandbox");
  expect(spec.activeDeadlineSeconds).toBe(43_200);
  expect(spec.containers[0].resources).toMatchObject({
    requests: { cpu: "250m", memory: "2Gi" },
    limits: { cpu: "4", memory: "2Gi" },
  });
  await pool.close();
  expect(await pods()).toEqual([]);
});

test.concurrent("a pod's logs hold no file content or command output, even if a command writes to PID 1's descriptors", async (context) => {
  const { pool, pods, kubectl } = await setUp(context);
  const sandbox = await pool.start(go, new Map([["source.go", textFile("canary-source")]]));
  expect(await text(sandbox, "cat source.go; cat source.go >&2")).toBe("canary-sourcecanary-source");
  await sandbox.exec("for fd in 1 2 4; do cat source.go >/proc/1/fd/$fd; done; sleep 0.2");
  const [{ metadata }] = await pods("sandbox");
  expect(await kubectl(`logs ${metadata.name} --all-containers`)).toBe("");
});

describe.concurrent("whose fault", () => {
  test("a pod that is deleted, drained or past its deadline is ours; one over its memory or disk is the model's", async (context) => {
    const rig = await setUp(context);
    const { kubectl, name } = rig;
    const [deleted, drained, late, hog, litterer] = await Promise.all([
      ...["deleted", "drained", "late"].map((each) => startNamed(rig, each)),
      startNamed(rig, "hog", { memoryMb: 64, diskMb: 256, processes: 64 }),
      startNamed(rig, "litterer"),
    ]);
    // What the model did earlier, and survived, does not make a later loss its own.
    await deleted.sandbox.exec("echo 'fork: retry' >/proc/1/fd/2");
    const losses = Promise.all([
      ...[deleted, drained, late, litterer].map(({ sandbox }) => lossOf(sandbox)),
      lossOf(
        hog.sandbox,
        "echo 0 >/proc/self/oom_score_adj; head -c 200M /dev/zero >big; kill -9 $PPID; sleep 300",
      ),
    ]);
    // The log is all that a pod has on the node's disk. This is quicker than writing a gigabyte into it.
    await execa("bash", [
      "-c",
      `cd /var/log/pods/${name}_${litterer.pod}_*/sandbox && fallocate -l 1100M 0.log.1`,
    ]);
    await kubectl(`delete pod ${deleted.pod} --wait=false`);
    await kubectl(`create --raw /api/v1/namespaces/${name}/pods/${drained.pod}/eviction -f -`, {
      apiVersion: "policy/v1",
      kind: "Eviction",
      metadata: { name: drained.pod },
    });
    await kubectl(`patch pod ${late.pod} -p {"spec":{"activeDeadlineSeconds":1}}`);
    expect(await losses).toEqual([
      [SandboxError, "The sandbox ended. Its pod was deleted."],
      [SandboxError, expect.stringMatching(/was deleted|EvictionByEvictionAPI/)],
      [SandboxError, expect.stringContaining("DeadlineExceeded")],
      [ResourceLimitError, "The sandbox ended at its disk cap."],
      [ResourceLimitError, "The sandbox ended at its memory cap."],
    ]);
  });

  test("a dropped stream is ours, even after a command ran out of memory, and the next sandbox works", async (context) => {
    const sockets = new Set<Socket>();
    const relay = createServer((client) => {
      const server = connect(6443, "127.0.0.1");
      for (const socket of [client, server]) sockets.add(socket.on("error", () => {}));
      client.pipe(server).pipe(client);
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    context.onTestFinished(() => void relay.close());
    const namespace = await createNamespace();
    const file = namespace.env.KUBECONFIG;
    writeFileSync(file, readFileSync(file, "utf8").replace(":6443", `:${relay.address().port}`));
    const { start, pods } = await setUp(context, namespace);

    const sandbox = await start({ limits: { ...DEFAULT_LIMITS, memoryMb: 64 } });
    expect((await sandbox.exec("dd if=/dev/zero of=/dev/null bs=200M count=1 iflag=fullblock")).exit).toBe(
      137,
    );
    const [first] = await pods("listener");
    for (const socket of sockets) socket.destroy();
    expect(await lossOf(sandbox)).toEqual([
      SandboxError,
      "The sandbox ended. The stream to its pod was dropped.",
    ]);

    // The listener went with it, and a silent one must not pass for isolation.
    expect(await text(await start(), "echo again")).toBe("again\n");
    const listeners = await pods("listener");
    expect(listeners.map(({ metadata }) => metadata.name === first.metadata.name)).toEqual([false]);
  });
});

describe.concurrent("the network", () => {
  test("is shut before the first command, where the policy takes effect late, and only for our sandboxes", async (context) => {
    const { start, pods, kubectl } = await setUp(context, await createNamespace("late"));
    const sandbox = await start();
    const { podIP } = JSON.parse(await kubectl("get pods -l bench.role=listener -o json")).items[0].status;
    const knock = `timeout 2 bash -c ': </dev/tcp/${podIP}/8000'`;
    expect((await sandbox.exec(knock)).exit).toBe(124);
    expect((await execa("bash", ["-c", knock])).exitCode).toBe(0);
    const [{ status }] = await pods("sandbox");
    expect(await probeTargets(sandbox, [{ address: status.hostIP, port: 10250 }])).toEqual(["unreachable"]);
    expect(JSON.parse(await kubectl("get networkpolicy bench-deny-all -o json")).spec).toEqual({
      podSelector: { matchLabels: { "bench.role": "sandbox" } },
      policyTypes: ["Ingress", "Egress"],
    });
    expect(await pods()).toHaveLength(2);
  });

  test("a plugin that leaves the node reachable is refused", async (context) => {
    const { start, pods } = await setUp(context, await createNamespace("node"));
    await expect(start()).rejects.toThrow("lets a sandbox reach its own node");
    expect(await pods("sandbox")).toEqual([]);
  });

  test("another policy that lets sandboxes out is refused by name", async (context) => {
    const { start, kubectl, pods } = await setUp(context);
    await kubectl("create -f -", {
      apiVersion: "networking.k8s.io/v1",
      kind: "NetworkPolicy",
      metadata: { name: "allow-dns" },
      spec: {
        podSelector: {},
        policyTypes: ["Egress"],
        egress: [{ ports: [{ port: 53, protocol: "UDP" }] }],
      },
    });
    await expect(start()).rejects.toThrow('The NetworkPolicy "allow-dns" lets sandboxes out.');
    expect(await pods()).toEqual([]);
  });
});

describe.concurrent("room", () => {
  test("a full quota takes a spare's place, waits for a sandbox in use, and can be interrupted", async (context) => {
    const { start, kubectl, said, pool, pods } = await setUp(context);
    await kubectl("create quota small --hard pods=2");
    const spare = await start({ env: { WHO: "spare" } });
    const busy = await start();
    await busy.exec("touch mine");

    const waiting = text(spare, "echo $WHO");
    await waitUntil(() => expect(said.join("\n")).toMatch(/^Waiting for room in .*exceeded quota: small/m));
    expect(await text(busy, "sleep 2; ls")).toBe("mine\n");
    await busy.stop();
    expect(await waiting).toBe("spare\n");

    const interrupted = expect(start()).rejects.toThrow(SandboxError);
    await spare.exec("sleep 1");
    await pool.close();
    await interrupted;
    expect(await pods()).toEqual([]);
  });

  test.for(["pods=1", "limits.memory=2Gi"])(
    "a quota of %s, which can never do, is refused",
    async (hard, context) => {
      const { start, kubectl } = await setUp(context);
      await kubectl(`create quota tiny --hard ${hard}`);
      await expect(start()).rejects.toThrow(/can never hold a sandbox .*quota: tiny.*Have it raised/);
    },
  );

  test("a pod that no node takes says why", async (context) => {
    const { start, said, pool, pods } = await setUp(context);
    const interrupted = expect(start({ limits: { ...DEFAULT_LIMITS, memoryMb: 2 ** 24 } })).rejects.toThrow();
    await waitUntil(() =>
      expect(said.join()).toMatch(/no node takes the pod: 0\/1 nodes .*Insufficient memory/),
    );
    await pool.close();
    await interrupted;
    expect(await pods()).toEqual([]);
  });
});
