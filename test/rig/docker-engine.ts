import { existsSync, mkdirSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { findEngine } from "../../sandboxes/docker-engine.ts";
import { RIG_CACHE } from "./cached-install.ts";
import { installRequirements } from "./system-packages.ts";

export const BASE_IMAGE = "debian:trixie-slim";

const answers = () =>
  findEngine().then(
    () => true,
    () => false,
  );

/** Where no image registry can be reached, Debian's own packages make the same base. */
async function provideBaseImage(folder: string): Promise<void> {
  const { docker } = await findEngine();
  if ((await docker.listImages({ filters: { reference: [BASE_IMAGE] } })).length > 0) return;
  await installRequirements("mmdebstrap");
  const archive = join(folder, "base.tar");
  await execa("mmdebstrap", ["--variant=minbase", "trixie", archive]);
  const [repo, tag] = BASE_IMAGE.split(":");
  const progress = await docker.importImage(archive, { repo, tag });
  await new Promise((resolve, reject) =>
    docker.modem.followProgress(progress, (error) => (error ? reject(error) : resolve(undefined))),
  );
  rmSync(archive);
}

/** An engine at `folder`/docker.sock that keeps all it has in `folder`, and leaves the host's network alone. */
export function spawnDockerd(folder: string, cgroup: string, ...more: string[]) {
  const log = openSync(`${folder}/dockerd.log`, "a") as 1;
  const flags = [
    `--host=unix://${folder}/docker.sock`,
    `--data-root=${folder}/data`,
    `--exec-root=${folder}/exec`,
    `--pidfile=${folder}/docker.pid`,
    `--cgroup-parent=${cgroup}`,
    "--bridge=none",
    ...["iptables", "ip6tables", "ip-forward", "ip-masq"].map((flag) => `--${flag}=false`),
  ];
  return execa("dockerd", [...flags, ...more], {
    stdio: ["ignore", log, log],
    reject: false,
    forceKillAfterDelay: 60_000,
  });
}

export function usesPrivateEngine(): boolean {
  return !process.env.DOCKER_HOST && process.platform === "linux" && process.getuid?.() === 0;
}

/**
 * Makes a Docker engine answer for this process and its children, and returns the way to stop it.
 * As root on Linux, with no DOCKER_HOST, that is a private engine.
 */
export async function provideDockerEngine(folder = join(RIG_CACHE, "docker")): Promise<() => Promise<void>> {
  if (!usesPrivateEngine()) {
    await findEngine().catch((error) => {
      throw new Error(
        `${error.message}\nStart Docker, or run the tests as root so that they start their own.`,
      );
    });
    return async () => {};
  }

  process.env.DOCKER_HOST = `unix://${folder}/docker.sock`;
  if (await answers()) return provideBaseImage(folder).then(() => async () => {});
  await installRequirements("docker");
  mkdirSync(folder, { recursive: true });
  // After a crash, the id in it may belong to any process.
  if (existsSync(`${folder}/docker.pid`)) rmSync(`${folder}/docker.pid`);
  rmSync(`${folder}/exec/containerd/containerd.pid`, { force: true });
  const engine = spawnDockerd(folder, "bench");
  const stop = async () => {
    engine.kill();
    await engine;
  };
  try {
    for (let tries = 0; !(await answers()); tries++) {
      if (tries > 240 || engine.nodeChildProcess.exitCode !== null)
        throw new Error(`dockerd did not start. See ${folder}/dockerd.log`);
      await sleep(250);
    }
    await provideBaseImage(folder);
  } catch (error) {
    await stop();
    throw error;
  }
  return stop;
}
