import { ItemSkipped, RunHalted, UsageError } from "../../src/base/errors.ts";
import { imageName, parseRegistry } from "../image-name.ts";
import { type Backend, DEFAULT_LIMITS, type Recipe, type StartOptions, setupCommandOf } from "../sandbox.ts";
import { connect } from "./cluster.ts";
import { isolatedPods } from "./isolation.ts";
import { removeLeftovers } from "./leftovers.ts";
import { MissingImage } from "./start-pod.ts";

const REMINDER_MS = 5 * 60_000;

function howToSupply(recipe: Recipe, registry: string | undefined): string {
  const push = `${setupCommandOf(recipe)} --push`;
  return registry
    ? `Run: ${push} ${registry}. If it is there, give the namespace's default service account an image pull secret.`
    : `Run: ${push} REGISTRY, and then add --registry REGISTRY.`;
}

export async function openKubernetes(options: { registry?: string }): Promise<Backend> {
  const registry = options.registry && parseRegistry(options.registry);
  const cluster = await connect();
  const pods = isolatedPods(cluster);
  const lastSaid = new Map<string, number>();

  return {
    name: "kubernetes",
    version: cluster.version,
    caps: ["memory", "processes", "disk", "time", "output"],
    isCluster: true,

    async provide(recipe, { log, signal }) {
      const image = imageName(recipe, registry);
      async function start({ limits, env, makeRoom }: StartOptions) {
        function onFull(why: string) {
          if (Date.now() - (lastSaid.get(why) ?? 0) > REMINDER_MS) {
            lastSaid.set(why, Date.now());
            log(`Waiting for room in the namespace "${cluster.namespace}": ${why}`);
          }
          return makeRoom?.() ?? false;
        }
        const plan = { image, mayPull: Boolean(registry), limits, env: { ...recipe.env, ...env } };
        return pods.start({ role: "sandbox", ...plan }, { signal, onFull }).catch((error) => {
          if (error instanceof MissingImage) error.message += ` ${howToSupply(recipe, registry)}`;
          throw error;
        });
      }

      // Only a pod can tell whether the image is there and the network is shut.
      const { sandbox, imageId } = await start({ limits: DEFAULT_LIMITS, env: {} }).catch((error) => {
        if (error instanceof MissingImage && recipe.onRequest)
          throw new ItemSkipped("no_toolchain", error.message);
        throw error instanceof RunHalted ? new UsageError(error.message, { cause: error }) : error;
      });
      await sandbox.stop();
      return { id: imageId, start: async (startOptions) => (await start(startOptions)).sandbox };
    },

    describe: async (recipe) => `needs the image ${imageName(recipe, registry)}`,
    removeLeftovers: () => removeLeftovers(cluster),
    close: pods.close,
  };
}
