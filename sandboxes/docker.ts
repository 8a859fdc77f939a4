import type Docker from "dockerode";
import { ownerState } from "../src/base/owner.ts";
import { withDeadline } from "./deadline.ts";
import { startContainer } from "./docker-container.ts";
import { findEngine } from "./docker-engine.ts";
import { findImage, provideImage } from "./docker-image.ts";
import {
  type Backend,
  type Cap,
  type Limits,
  OWNER_LABEL,
  scratchFolders,
  setupCommandOf,
} from "./sandbox.ts";

function confinement(limits: Limits): Docker.HostConfig {
  const memory = limits.memoryMb * 2 ** 20;
  return {
    NetworkMode: "none",
    ReadonlyRootfs: true,
    CapDrop: ["ALL"],
    SecurityOpt: ["no-new-privileges"],
    Memory: memory,
    MemorySwap: memory,
    PidsLimit: limits.processes,
    Ulimits: [{ Name: "core", Soft: 0, Hard: 0 }],
    Tmpfs: Object.fromEntries(
      scratchFolders(limits).map(([folder, size]) => [
        folder,
        `rw,exec,nosuid,nodev,mode=1777,size=${size}m`,
      ]),
    ),
  };
}

export async function openDocker(): Promise<Backend> {
  const { docker, version } = await findEngine();
  // A rootless engine without cgroup delegation accepts these limits and ignores them.
  const { MemoryLimit, PidsLimit } = await withDeadline(docker.info());
  const enforced: Cap[] = [];
  if (MemoryLimit) enforced.push("memory");
  if (PidsLimit) enforced.push("processes");
  return {
    name: "docker",
    version,
    caps: [...enforced, "disk", "time", "output"],

    async provide(recipe, watch) {
      const image = await provideImage(docker, recipe, watch);
      const [{ Architecture }, { Arch }] = await withDeadline(
        Promise.all([docker.getImage(image).inspect(), docker.version()]),
      );
      const isEmulated = Architecture !== Arch;
      if (isEmulated) {
        watch.log(
          `The ${recipe.name} image is for ${Architecture} and the engine is ${Arch}, so tests run emulated and may time out. Base it on an image for ${Arch}.`,
        );
      }
      return {
        id: image,
        emulates: isEmulated ? Architecture : undefined,
        async start({ limits, env }) {
          const spec = {
            image,
            user: "1000:1000",
            env: { ...recipe.env, ...env },
            host: confinement(limits),
          };
          return (await startContainer(docker, spec)).sandbox;
        },
      };
    },

    async describe(recipe) {
      if (await findImage(docker, recipe)) return "ready";
      return recipe.onRequest ? `built only by: ${setupCommandOf(recipe)}` : "its image is not built yet";
    },

    async removeLeftovers() {
      const ours = await withDeadline(
        docker.listContainers({ all: true, filters: { label: [OWNER_LABEL] } }),
      );
      const removals = ours
        .filter(({ Labels }) => ownerState(Labels[OWNER_LABEL] ?? "") === "dead")
        .map(({ Id }) => withDeadline(docker.getContainer(Id).remove({ force: true, v: true })));
      // Another run may be removing the same ones.
      return (await Promise.allSettled(removals)).filter(({ status }) => status === "fulfilled").length;
    },
  };
}
