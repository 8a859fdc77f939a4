import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { imageName } from "../../sandboxes/image-name.ts";
import { packageRoot } from "../../src/base/paths.ts";
import { loadToolchain } from "../../toolchains/toolchain.ts";
import { installPackage } from "./cached-install.ts";
import { KERNEL_SETTINGS, PAUSE_IMAGE, writeConfiguration } from "./kube-config.ts";
import { serveRegistry } from "./kube-registry.ts";
import { freePort } from "./server-process.ts";
import { installRequirements } from "./system-packages.ts";

const VERSION = "1.34.3";

/** Returns the folders that hold the cluster's programs. */
export async function installClusterPrograms(): Promise<string> {
  const server = await installPackage("kubernetes-server", VERSION);
  const client = await installPackage("kubernetes-client", VERSION);
  return [server, client, await installPackage("etcd", "3.4.16")].join(":");
}

const readKernelSettings = () =>
  KERNEL_SETTINGS.map((name) => readFileSync(`/proc/sys/${name}`, "utf8")).join();

/** A cgroup of the cluster's own in each hierarchy, beneath ours, so that our limits still hold for it. */
function createCgroups(name: string): string[] {
  const hierarchies = readFileSync("/proc/self/cgroup", "utf8").trim().split("\n");
  return hierarchies.map((line) => {
    const [, controller = "", path = ""] = line.split(":");
    const parent = join("/sys/fs/cgroup", controller.replace("name=", "") || "unified", path);
    const cgroup = join(parent, name);
    mkdirSync(cgroup);
    for (const file of controller === "cpuset" ? ["cpuset.cpus", "cpuset.mems"] : [])
      writeFileSync(join(cgroup, file), readFileSync(join(parent, file)));
    // The weight of its six servers, were they not in one group.
    if (existsSync(join(cgroup, "cpu.shares"))) writeFileSync(join(cgroup, "cpu.shares"), String(6 * 1024));
    return cgroup;
  });
}

/**
 * A real one-node Kubernetes that holds the images of these toolchains, which Docker must have built.
 * It lives in namespaces of its own, and so does whatever is run with `enter` in front and `env` set.
 */
export async function startCluster(toolchains: string[]) {
  if (process.getuid?.() !== 0 || !existsSync("/sys/fs/cgroup/memory"))
    throw new Error("The test cluster needs root, on Linux with cgroup v1.");
  await installRequirements("kubernetes");
  const programs = await installClusterPrograms();
  const folder = mkdtempSync(join(tmpdir(), "bench-cluster-"));
  writeConfiguration(folder);
  const port = await freePort();
  const stopRegistry = await serveRegistry(folder, port);
  const env = {
    PATH: `${programs}:${process.env.PATH}`,
    TEST_CLUSTER: folder,
    TEST_REGISTRY_PORT: String(port),
  };
  const settingsBefore = readKernelSettings();
  const cgroups = createCgroups(basename(folder));
  const log = { file: join(folder, "cluster.log"), append: true };
  const node = execa(
    "bash",
    [
      ...["-ec", 'for cgroup in $CGROUPS; do echo $$ >"$cgroup/cgroup.procs"; done; exec "$@"', "bash"],
      ..."unshare --net --mount --cgroup --pid --fork --kill-child --mount-proc".split(" "),
      ...["bash", join(packageRoot, "test/rig/kube-node.sh"), ...KERNEL_SETTINGS],
    ],
    // It ends when its input does, so it cannot outlive this process.
    {
      cwd: packageRoot,
      env: { ...env, CGROUPS: cgroups.join(" ") },
      stdio: ["pipe", log, log],
      reject: false,
    },
  );

  async function stop() {
    node.stdin.end();
    const [{ failed }] = await Promise.all([node, stopRegistry()]);
    const lastWords = readFileSync(log.file, "utf8");
    await execa("find", [...cgroups, "-depth", "-type", "d", "-delete"], { reject: false });
    await execa("rm", ["-rf", folder]);
    if (failed) throw new Error(`The cluster broke down:\n${lastWords}`);
    if (readKernelSettings() !== settingsBefore)
      throw new Error("The cluster changed the host's kernel settings.");
  }

  async function until(file: string) {
    for (let tries = 0; !existsSync(join(folder, file)); tries++) {
      if (tries > 3000 || node.nodeChildProcess.exitCode !== null)
        throw new Error(`The cluster did not start: it made no ${file}.`);
      await sleep(100);
    }
  }

  try {
    await execa("docker", ["build", "--quiet", "--tag", PAUSE_IMAGE, "-"], {
      input: 'FROM debian:trixie-slim\nENTRYPOINT ["sleep", "infinity"]',
    });
    const images = await Promise.all(toolchains.map(async (name) => imageName(await loadToolchain(name))));
    await until("containerd.sock");
    await execa("docker", ["save", PAUSE_IMAGE, ...images], { buffer: { stdout: false } }).pipe(
      "ctr",
      `--address ${folder}/containerd.sock --namespace k8s.io images import -`.split(" "),
    );
    await until("ready");
  } catch (error) {
    await stop();
    throw error;
  }
  const namespaces = ["net", "mnt", "cgroup", "pid_for_children"].map(
    (name) => `--${name.replace("mnt", "mount").replace("_for_children", "")}=/proc/${node.pid}/ns/${name}`,
  );
  return { enter: ["nsenter", ...namespaces, `--wdns=${packageRoot}`], env, folder, stop };
}
