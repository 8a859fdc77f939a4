import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { installSystemPackages, isOnPath } from "../../src/base/system-packages.ts";
import { cached, installPackage } from "../../test/rig/cached-install.ts";

export const VERSIONS = { "Inspect AI": "0.3.299", Harbor: "0.26.0", promptfoo: "0.126.0" };

async function installFromPypi(name: string, version: string, ...more: string[]): Promise<string> {
  const python = join(await installPackage("python", "3.12"), "python");
  const installed = await cached(`${name}-${version}`, async (folder) => {
    await execa(python, ["-m", "venv", folder]);
    await execa(join(folder, "bin/pip"), ["install", `${name}==${version}`, ...more]);
  });
  return join(installed, "bin");
}

/** Inspect AI needs Docker 24 and Compose 2.21. Debian 13's builds of them run on Debian 12 too. */
async function installDocker(): Promise<string> {
  return cached("docker-trixie", async (folder) => {
    const root = join(folder, "root");
    await execa("mmdebstrap", [
      "--variant=extract",
      "--include=docker.io,docker-cli,docker-compose",
      "trixie",
      root,
    ]);
    const cliPluginsExtraDirs = [join(root, "usr/libexec/docker/cli-plugins")];
    writeFileSync(join(folder, "config.json"), JSON.stringify({ cliPluginsExtraDirs }));
    await execa("install", ["-Dt", "bin", "root/usr/sbin/dockerd", "root/usr/bin/docker"], { cwd: folder });
  });
}

/** Installs the peers outside the checkout, and puts them on this process's PATH with their telemetry off. */
export async function installPeers(): Promise<{ promptfoo: string }> {
  if (!["time", "mmdebstrap", "containerd"].every(isOnPath)) {
    await installSystemPackages("The benchmark needs GNU time, mmdebstrap and Docker.", {
      "apt-get": "time mmdebstrap debian-archive-keyring docker.io",
    });
  }
  const prependPath = (...folders: string[]) => {
    process.env.PATH = [...folders, process.env.PATH].join(delimiter);
  };
  const promptfoo = await cached(`promptfoo-${VERSIONS.promptfoo}`, async (cwd) => {
    writeFileSync(join(cwd, "package.json"), "{}");
    await execa("npm", ["install", "--ignore-scripts", `promptfoo@${VERSIONS.promptfoo}`], { cwd });
  });
  const docker = await installDocker();
  const inspect = await installFromPypi("inspect-ai", VERSIONS["Inspect AI"], "openai");
  const harbor = await installFromPypi("harbor", VERSIONS.Harbor);
  prependPath(join(docker, "bin"), join(promptfoo, "node_modules/.bin"), inspect, harbor);
  Object.assign(process.env, {
    DOCKER_CONFIG: docker,
    HARBOR_TELEMETRY: "off",
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    PROMPTFOO_DISABLE_TELEMETRY: "1",
    PROMPTFOO_DISABLE_UPDATE: "1",
  });
  return { promptfoo: join(promptfoo, "node_modules") };
}
