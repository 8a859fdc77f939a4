import type { SandboxPool } from "../../sandboxes/pool.ts";
import type { Toolchain } from "../../toolchains/toolchain.ts";
import { ItemSkipped } from "../base/errors.ts";
import { fingerprint } from "../base/hash.ts";
import type { Provision } from "../run/records.ts";

/** Builds these toolchains and says what they are. One that this machine cannot have is left to skip its items. */
export async function provideToolchains(needed: Toolchain[], sandboxes: SandboxPool): Promise<Provision> {
  if (needed.length === 0) return { toolchains: {} };
  const { name, version, caps } = await sandboxes.backend();
  const toolchains: Provision["toolchains"] = {};
  for (const toolchain of new Set(needed)) {
    try {
      const built = await sandboxes.provide(toolchain);
      toolchains[toolchain.name] = { ...built, id: fingerprint([built.id, toolchain.hash]) };
    } catch (error) {
      if (!(error instanceof ItemSkipped)) throw error;
    }
  }
  return { sandbox: { name, version, caps }, toolchains };
}
