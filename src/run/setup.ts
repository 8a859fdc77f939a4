import { parseRegistry } from "../../sandboxes/image-name.ts";
import { pushImage } from "../../sandboxes/push.ts";
import { setupCommandOf } from "../../sandboxes/sandbox.ts";
import { listBundledToolchains } from "../../toolchains/bundled.ts";
import { loadToolchain } from "../../toolchains/toolchain.ts";
import { ItemSkipped } from "../base/errors.ts";
import { oneLine } from "../base/text.ts";
import { type CallOptions, withContext } from "./context.ts";
import { settingsSchema } from "./settings.ts";

export type SetupOptions = CallOptions & {
  /** Empty for every bundled toolchain that is not built on request only. */
  toolchainNames: string[];
  /** The registry to push the images to. */
  push?: string;
  onResult(line: string): void;
};

/** Builds the toolchains. Returns false if any is not available. */
export async function setUpToolchains(call: SetupOptions): Promise<boolean> {
  const { toolchainNames: names, push, onResult } = call;
  const toolchains = await Promise.all(
    (names.length > 0 ? names : listBundledToolchains()).map((name) => loadToolchain(name)),
  );

  const registry = push === undefined ? undefined : parseRegistry(push);
  const settings = settingsSchema.parse({ ...call, ...(registry && { sandbox: "docker" }) });

  return withContext(call, { settings }, async ({ sandboxes, signal, log }) => {
    const backend = await sandboxes.backend();
    let isComplete = true;
    for (const toolchain of toolchains) {
      if (toolchain.onRequest && names.length === 0) {
        onResult(
          `${toolchain.name} is large, so it is left out. For its tasks, run: ${setupCommandOf(toolchain)}${registry ? ` --push ${registry}` : ""}`,
        );
        continue;
      }
      try {
        const { version } = await sandboxes.provide({ ...toolchain, onRequest: false });
        onResult(oneLine(`${toolchain.name} is ready in ${backend.name}: ${version}`));
        if (!registry) continue;
        log(`Pushing the ${toolchain.name} image.`);
        onResult(`${toolchain.name} is pushed: ${await pushImage(toolchain, registry, signal)}`);
      } catch (error) {
        if (!(error instanceof ItemSkipped)) throw error;
        onResult(oneLine(`${toolchain.name} is not available: ${error.message}`));
        isComplete = false;
      }
    }
    if (registry) onResult(`To use them, add: --sandbox kubernetes --registry ${registry}`);
    return isComplete;
  });
}
