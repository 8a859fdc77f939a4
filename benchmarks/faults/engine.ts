import { rmdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import Docker from "dockerode";
import { execa } from "execa";
import glob from "fast-glob";
import { findEngine } from "../../sandboxes/docker-engine.ts";
import { BASE_IMAGE, spawnDockerd } from "../../test/rig/docker-engine.ts";

/** A Docker engine that nothing else uses, so that it may be restarted. It needs root. */
export async function startOwnEngine(folder: string) {
  const socketPath = join(folder, "docker.sock");
  const docker = new Docker({ socketPath, host: undefined });
  const name = basename(folder);
  // Its containers stay apart from another engine's, even where the two share a containerd.
  const spawn = () => spawnDockerd(folder, name, `--containerd-namespace=${name}`);
  let daemon = spawn();

  async function untilItAnswers() {
    while (!(await docker.ping().catch(() => false))) {
      if (daemon.nodeChildProcess.exitCode !== null || !daemon.pid)
        throw new Error("dockerd did not start. Run this as root.");
      await sleep(100);
    }
  }
  async function stop() {
    daemon.kill();
    await daemon;
  }
  async function remove() {
    await stop();
    // dockerd leaves a mount and its control groups behind.
    await execa("umount", [join(folder, "exec/netns/default")], { reject: false });
    const groups = await glob([name, `*/${name}`], {
      cwd: "/sys/fs/cgroup",
      onlyDirectories: true,
      absolute: true,
    });
    await Promise.allSettled(groups.map((group) => rmdir(group)));
  }

  try {
    await untilItAnswers();
    // From the usual engine, since this one has no network.
    const image = await (await findEngine()).docker.getImage(BASE_IMAGE).get();
    await finished((await docker.loadImage(image)).resume());
  } catch (error) {
    await remove();
    throw error;
  }
  return {
    docker,
    name,
    host: `unix://${socketPath}`,
    remove,
    async restart() {
      await stop();
      daemon = spawn();
      await untilItAnswers();
    },
  };
}

export type OwnEngine = Awaited<ReturnType<typeof startOwnEngine>>;
