import { createPool, type SandboxPool } from "../../sandboxes/pool.ts";
import { listBundledToolchains } from "../../toolchains/bundled.ts";
import { loadToolchain } from "../../toolchains/toolchain.ts";
import { ItemSkipped, messageOf } from "../base/errors.ts";
import type { Context } from "../run/instrument.ts";
import type { Check, Finding } from "./finding.ts";

/**
 * Starts a pod per toolchain, the only way to check that a cluster has an image. Starting one also verifies
 * isolation.
 */
async function checkCluster(pool: SandboxPool): Promise<Check[]> {
  const checks: Check[] = [];
  for (const toolchainName of listBundledToolchains()) {
    const name = `${toolchainName} toolchain`;
    try {
      const { version } = await pool.provide({ ...(await loadToolchain(toolchainName)), onRequest: true });
      checks.push({ name, status: "ok", detail: version });
    } catch (error) {
      if (!(error instanceof ItemSkipped))
        return [
          ...checks,
          { name: "pods", status: "fault", detail: "None can be used.", fix: messageOf(error) },
        ];
      checks.push({ name, status: "note", detail: "Its image is missing.", fix: error.message });
    }
  }
  const isolation: Finding = checks.some(({ status }) => status === "ok")
    ? { status: "ok", detail: "A sandbox cannot reach a second pod that is listening." }
    : { status: "fault", detail: "There is no image to check it with.", fix: "bench setup --push REGISTRY" };
  return [...checks, { name: "isolation", ...isolation }];
}

/** Starts each toolchain that is built. Installs and builds nothing, so an unbuilt toolchain is only a note. */
export async function checkSandbox({ settings, log, signal }: Context): Promise<Check[]> {
  const pool = createPool({ backend: settings.sandbox, registry: settings.registry, mayInstall: false, log });
  signal.addEventListener("abort", () => void pool.close());
  try {
    const backend = await pool.backend();
    const detail = `${backend.name} ${backend.version}, with caps on ${backend.caps.join(", ").replaceAll("_", " ")}`;
    const sandbox: Check = { name: "sandbox", status: "ok", detail };
    if (backend.isCluster) return [sandbox, ...(await checkCluster(pool))];
    const toolchains = listBundledToolchains().map(async (toolchainName): Promise<Check> => {
      const toolchain = await loadToolchain(toolchainName);
      const name = `${toolchainName} toolchain`;
      const fix = `bench setup ${toolchainName}`;
      const state = await backend.describe(toolchain);
      if (state !== "ready")
        return { name, status: "note", detail: state, fix: state.includes(fix) ? undefined : fix };
      return pool.provide(toolchain).then(
        ({ version }) => ({ name, status: "ok", detail: version }),
        (error) => ({
          name,
          status: "fault",
          detail: messageOf(error),
          fix: "Restart Docker, or choose another --sandbox.",
        }),
      );
    });
    return [sandbox, ...(await Promise.all(toolchains))];
  } catch (error) {
    return [
      {
        name: "sandbox",
        status: "fault",
        detail: "There is none to run a model's code in.",
        fix: messageOf(error),
      },
    ];
  } finally {
    await pool.close();
  }
}
