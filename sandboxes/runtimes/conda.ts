import semver from "semver";
import { execOrThrow } from "../files.ts";
import { INSTALL_TIMEOUT_SECONDS } from "../setup.ts";
import { unpackCondaPackage } from "./conda-package.ts";
import { solveCondaSpecs } from "./conda-solver.ts";
import { download } from "./download.ts";
import { readPlatform } from "./platform.ts";
import type { InstallRequest } from "./runtime.ts";

export type CondaOptions = {
  /** The package whose version is the runtime's. */
  name: string;
  extraPackages?: string[];
  /** Matches the names of the solved packages to install. By default, all are. */
  onlyPackages?: RegExp;
  /** Runs in the runtime's directory. */
  postInstall?: string;
};

/** `^1.2 || 3.4` becomes `>=1.2.0,<2.0.0a0|>=3.4.0,<3.5.0a0`: conda orders pre-releases as semver does. */
export function toCondaRange(range: string): string {
  const formatComparator = ({ operator, value, semver: bound }: semver.Comparator) =>
    value === "" ? "*" : `${operator || "=="}${bound.version.replace(/-0$/, "a0")}`;
  return new semver.Range(range).set.map((group) => group.map(formatComparator).join(",")).join("|");
}

/** Installs a conda-forge package and its dependencies, and returns its version. */
export async function installFromConda(
  { sandbox, directory, range, signal }: InstallRequest,
  { name, extraPackages = [], onlyPackages = /./, postInstall }: CondaOptions,
): Promise<string> {
  const specs = [`${name} ${toCondaRange(range)}`, ...extraPackages];
  const packages = await solveCondaSpecs(specs, await readPlatform(sandbox), signal);
  for (const { url, sha256 } of packages.filter(({ packageName }) => onlyPackages.test(packageName))) {
    const archive = await download(url, { signal, expectedSha256: sha256 });
    await unpackCondaPackage(sandbox, archive, directory);
  }
  if (postInstall)
    await execOrThrow(sandbox, `cd ${directory} && ${postInstall}`, {
      timeoutSeconds: INSTALL_TIMEOUT_SECONDS,
    });
  return packages.find(({ packageName }) => packageName === name)?.version ?? range;
}
