// `npm test`. vitest starts no test until its global set-up ends, so the rig is set up here, beside the unit tests.
import { join } from "node:path";
import { execa } from "execa";
import { messageOf } from "../../src/base/errors.ts";
import { packageRoot } from "../../src/base/paths.ts";
import { RIG_CACHE } from "./cached-install.ts";
import { provideDockerEngine, usesPrivateEngine } from "./docker-engine.ts";
import { installClusterPrograms } from "./kube-cluster.ts";
import { installSmallerWeights } from "./model-install.ts";
import { installRequirements, type RequirementName } from "./system-packages.ts";
import { buildTestToolchains } from "./toolchains.ts";

const isLinux = process.platform === "linux";
const canRunCluster = isLinux && process.getuid?.() === 0;
const stageResults: { line: string; passed: boolean }[] = [];

/** Returns whether `stage` succeeded. A failure does not stop the stages that run beside it. */
async function runStage(name: string, stage: () => Promise<unknown>): Promise<boolean> {
  const startSeconds = Math.round(process.uptime());
  let passed = true;
  try {
    await stage();
  } catch (error) {
    console.error(`${name}: ${messageOf(error)}`);
    passed = false;
  }
  const line = `${passed ? "ok    " : "FAILED"} ${name}, from ${startSeconds} s to ${Math.round(process.uptime())} s`;
  stageResults.push({ line, passed });
  return passed;
}

function runVitest(...projects: string[]) {
  return execa("vitest", ["run", ...projects.map((name) => `--project=${name}`)], {
    cwd: packageRoot,
    preferLocal: true,
    stdio: ["ignore", "inherit", "inherit"],
    env: { TEST_RIG_READY: "1" },
  });
}

function listRequirements(): RequirementName[] {
  const names: RequirementName[] = ["chromium"];
  if (isLinux) names.push("bubblewrap", "ccache", "ip");
  if (canRunCluster) names.push("kubernetes");
  if (usesPrivateEngine()) names.push("docker", "mmdebstrap");
  return names;
}

async function downloadPrograms(): Promise<void> {
  await installSmallerWeights();
  if (canRunCluster) await installClusterPrograms();
}

// The tests start the command line hundreds of times.
process.env.NODE_COMPILE_CACHE ??= join(RIG_CACHE, "node-compile-cache");

await using cleanup = new AsyncDisposableStack();
const setUpSandboxes = async () =>
  (await runStage("system packages", () => installRequirements(...listRequirements()))) &&
  (await runStage("Docker engine", async () => cleanup.defer(await provideDockerEngine()))) &&
  (await runStage("toolchains", buildTestToolchains));

const [, , hasSandboxes] = await Promise.all([
  runStage("unit tests", () => runVitest("unit")),
  runStage("conda packages and model weights", downloadPrograms),
  setUpSandboxes(),
]);
if (hasSandboxes) await runStage("sandbox and server tests", () => runVitest("sandbox", "server"));

console.error(stageResults.map(({ line }) => line).join("\n"));
process.exitCode = stageResults.every(({ passed }) => passed) ? 0 : 1;
