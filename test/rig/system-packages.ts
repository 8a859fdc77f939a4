import { existsSync } from "node:fs";
import { installSystemPackages, isOnPath, type SystemPackages } from "../../src/base/system-packages.ts";

type Requirement = { programs: string[]; files?: string[]; packages: SystemPackages };

const REQUIREMENTS = {
  docker: {
    programs: ["dockerd"],
    packages: { "apt-get": "docker.io", dnf: "moby-engine", pacman: "docker" },
  },
  mmdebstrap: { programs: ["mmdebstrap"], packages: { "apt-get": "mmdebstrap debian-archive-keyring" } },
  bubblewrap: {
    programs: ["bwrap"],
    packages: { "apt-get": "bubblewrap", dnf: "bubblewrap", pacman: "bubblewrap" },
  },
  chromium: {
    programs: ["chromium"],
    packages: { "apt-get": "chromium", dnf: "chromium", pacman: "chromium" },
  },
  ccache: { programs: ["ccache"], packages: { "apt-get": "ccache", dnf: "ccache", pacman: "ccache" } },
  ip: { programs: ["ip"], packages: { "apt-get": "iproute2" } },
  kubernetes: {
    programs: ["containerd", "ip", "pgrep", "nft", "docker-registry", "htpasswd"],
    files: ["/usr/lib/cni/ptp"],
    packages: {
      "apt-get":
        "containerd containernetworking-plugins iproute2 procps nftables docker-registry apache2-utils",
    },
  },
} satisfies Record<string, Requirement>;

export type RequirementName = keyof typeof REQUIREMENTS;

function isInstalled({ programs, files = [] }: Requirement): boolean {
  return programs.every(isOnPath) && files.every((file) => existsSync(file));
}

/** Installs those of `names` that are missing, in one transaction of the package manager. */
export async function installRequirements(...names: RequirementName[]): Promise<void> {
  const missingNames = names.filter((name) => !isInstalled(REQUIREMENTS[name]));
  if (missingNames.length === 0) return;
  const entries = missingNames.flatMap((name) => Object.entries(REQUIREMENTS[name].packages));
  const packages = [...Map.groupBy(entries, ([manager]) => manager)].map(([manager, group]) => [
    manager,
    group.map(([, packageNames]) => packageNames).join(" "),
  ]);
  await installSystemPackages(`The tests need ${missingNames.join(", ")}.`, Object.fromEntries(packages));
}
