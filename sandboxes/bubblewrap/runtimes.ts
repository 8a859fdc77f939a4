import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { z } from "zod";
import { ItemSkipped, messageOf } from "../../src/base/errors.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { isOnPath } from "../../src/base/system-packages.ts";
import { shellQuote } from "../../src/base/text.ts";
import { installRuntime } from "../runtimes/install.ts";
import { identifyInstall, LANGUAGES } from "../runtimes/languages.ts";
import { probeRuntime } from "../runtimes/probe.ts";
import { formatRecord, RECORD_FILE, type RuntimeName } from "../runtimes/runtime.ts";
import type { Watch } from "../sandbox.ts";
import { buildCacheDirectory, getCacheDirectory } from "./cache.ts";
import { findDependencies, type HostInstallation, locateOnHost } from "./host-installation.ts";
import { type Bubblewrap, launch, type MountedRuntime } from "./launch.ts";

const DEPENDENCIES_FILE = "dependencies.json";

/** Throws with the cause unless the last of `runtimes` works in a sandbox that has them all. */
async function assertWorks(bubblewrap: Bubblewrap, runtimes: [...MountedRuntime[], MountedRuntime]) {
  await using sandbox = launch(bubblewrap, { runtimes });
  const problem = await probeRuntime(sandbox, (runtimes.at(-1) as MountedRuntime).name);
  if (problem) throw new Error(`it cannot build and run a program in a sandbox: ${problem}`);
}

function writeHostRuntime(directory: string, name: RuntimeName, installation: HostInstallation): void {
  function writeFile(path: string, text: string) {
    writeFileSync(join(directory, path), text);
    chmodSync(join(directory, path), 0o755);
  }
  mkdirSync(join(directory, "bin"));
  chmodSync(join(directory, "bin"), 0o755);
  for (const [program, path] of Object.entries(installation.programs))
    symlinkSync(path, join(directory, "bin", program));
  for (const [program, command] of Object.entries(installation.scripts))
    writeFile(`bin/${program}`, `#!/bin/sh\nexec ${command.map(shellQuote).join(" ")} "$@"\n`);
  writeFile(RECORD_FILE, formatRecord({ language: name, version: installation.version, source: "host" }));
}

/** A directory of links to the host's programs. It is probed once, and again when one of those changes. */
async function mountHostRuntime(
  bubblewrap: Bubblewrap,
  name: RuntimeName,
  installation: HostInstallation,
  prerequisites: MountedRuntime[],
): Promise<MountedRuntime> {
  const { paths, hiddenPaths } = installation;
  const fileTimes = paths
    .map((path) => statSync(path))
    .flatMap((stats) => (stats.isFile() ? stats.mtimeMs : []));
  const directory = getCacheDirectory(
    `host-${name}-${fingerprint([installation, fileTimes, prerequisites])}`,
  );
  function describe(directory: string): MountedRuntime {
    const dependencies = z
      .array(z.string())
      .parse(JSON.parse(readFileSync(join(directory, DEPENDENCIES_FILE), "utf8")));
    return { name, directory, hostPaths: [...paths, ...dependencies], hiddenPaths };
  }
  await buildCacheDirectory(directory, async (draft) => {
    writeHostRuntime(draft, name, installation);
    writeFileSync(join(draft, DEPENDENCIES_FILE), JSON.stringify(await findDependencies(paths)));
    await assertWorks(bubblewrap, [...prerequisites, describe(draft)]);
  });
  return describe(directory);
}

/** The arguments of each run of the runtime's locate script, in order of preference. */
function listCandidates(name: RuntimeName): string[][] {
  if (name !== "c") return [[]];
  const compilers = ["cc", "gcc", "clang"].filter(isOnPath);
  return compilers.flatMap((compiler) => ["driver", "wrapper"].map((mode) => [compiler, mode]));
}

/** The host's own runtime, if it is in `range` and works in a sandbox. Otherwise, the reason why not. */
export async function findHostRuntime(
  bubblewrap: Bubblewrap,
  name: RuntimeName,
  range: string,
  prerequisites: MountedRuntime[] = [],
): Promise<MountedRuntime | string> {
  let firstProblem: string | undefined;
  for (const args of listCandidates(name)) {
    try {
      const installation = await locateOnHost(name, args);
      if (!semver.satisfies(installation.version, range))
        throw new Error(`its version ${installation.version} is not in the range ${range}`);
      return await mountHostRuntime(bubblewrap, name, installation, prerequisites);
    } catch (error) {
      firstProblem ??= messageOf(error);
    }
  }
  const title = name === "c" ? "C compiler" : LANGUAGES[name].title;
  return `The host's ${title} is not used: ${firstProblem ?? "none is on the PATH"}`;
}

/** The runtime that bench installs in its cache. With no `watch`, it throws instead of installing. */
export async function provideRuntime(
  bubblewrap: Bubblewrap,
  request: { name: RuntimeName; range: string; prerequisites: MountedRuntime[]; hostProblem: string },
  watch?: Watch,
): Promise<MountedRuntime> {
  const { name, range, prerequisites, hostProblem } = request;
  const directory = getCacheDirectory(`runtime-${name}-${identifyInstall(name, range)}`);
  const describe = (directory: string) => ({ name, directory, hostPaths: [], hiddenPaths: [] });
  if (existsSync(directory)) return describe(directory);
  if (!watch) throw new Error(`${LANGUAGES[name].title} will be installed at first use. ${hostProblem}`);

  watch.log(`${hostProblem}\nInstalling one in bench's cache. This happens once, and may take a minute.`);
  await buildCacheDirectory(directory, async (draft) => {
    await using sandbox = launch(bubblewrap, { runtimes: [describe(draft)], writable: name });
    await installRuntime(sandbox, name, range, watch);
    await assertWorks(bubblewrap, [...prerequisites, describe(draft)]);
  }).catch((error) => {
    watch.signal.throwIfAborted();
    const cause =
      error instanceof ItemSkipped ? "" : `The ${LANGUAGES[name].title} that bench installed failed: `;
    throw new ItemSkipped("no_toolchain", `${hostProblem}\n${cause}${messageOf(error)}`, { cause: error });
  });
  return describe(directory);
}
