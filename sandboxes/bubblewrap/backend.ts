import { existsSync } from "node:fs";
import { execa } from "execa";
import semver from "semver";
import which from "which";
import { messageOf, UsageError } from "../../src/base/errors.ts";
import { memoize } from "../../src/base/memoize.ts";
import { installSystemPackages, isOnPath } from "../../src/base/system-packages.ts";
import type { BackendOptions } from "../backends.ts";
import type { Backend } from "../sandbox.ts";
import { removeAbandonedDrafts } from "./cache.ts";
import { createToolchainBuilder, requiresCgo } from "./environment.ts";
import { type Bubblewrap, launch } from "./launch.ts";

/** The first release that can limit the size of a tmpfs. */
const MIN_VERSION = "0.7.0";

async function assertSandboxStarts(bubblewrap: Bubblewrap): Promise<void> {
  await using sandbox = launch(bubblewrap, {});
  await sandbox.exec("true").catch((error) => {
    const advice = /namespace|uid map|RTM_NEWADDR|not permitted/i.test(messageOf(error))
      ? "This system restricts user namespaces. On Ubuntu 24.04 and later, allow them with " +
        "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, or start Docker."
      : "Start Docker instead.";
    throw new UsageError(`bubblewrap cannot start a sandbox. ${messageOf(error)}\n${advice}`, {
      cause: error,
    });
  });
}

export async function openBubblewrap({
  concealed = [],
  mayInstall = true,
}: BackendOptions): Promise<Backend> {
  if (!isOnPath("bwrap")) {
    if (!mayInstall)
      throw new UsageError("No Docker engine answers, and bubblewrap is not installed. Run: bench setup");
    const packages = { "apt-get": "bubblewrap", dnf: "bubblewrap", pacman: "bubblewrap" };
    await installSystemPackages("The bubblewrap sandbox is not installed.", packages);
  }
  const bubblewrap = { program: which.sync("bwrap"), concealed };
  const version = (await execa(bubblewrap.program, ["--version"])).stdout.replace("bubblewrap ", "");
  if (semver.lt(semver.coerce(version) ?? MIN_VERSION, MIN_VERSION)) {
    throw new UsageError(
      `${bubblewrap.program} is bubblewrap ${version}, and bench needs ${MIN_VERSION} or later. Upgrade it, or start Docker.`,
    );
  }
  await assertSandboxStarts(bubblewrap);
  const builder = createToolchainBuilder(bubblewrap);

  return {
    name: "bubblewrap",
    version,
    caps: ["memory_per_process", "processes", "disk", "time", "output"],

    async provide(recipe, watch) {
      const prepare = memoize(async (requiresCompiler: boolean) => {
        const resolved = await builder.resolve(recipe, { mayInstall, watch, requiresCompiler });
        if (existsSync(resolved.toolchainHome)) return resolved;
        if (resolved.compilerProblem)
          watch.log(`${resolved.compilerProblem}\nGoing on without a C compiler.`);
        if (recipe.files.has("setup.sh"))
          watch.log(`Warming the ${recipe.name} caches. This happens once, and may take a minute.`);
        await builder.build(recipe, resolved, watch);
        return resolved;
      });
      const { id, compilerProblem } = await prepare(false);
      return {
        id,
        async start({ limits, env }) {
          const { options, toolchainHome } = await prepare(Boolean(compilerProblem) && requiresCgo(env));
          return launch(bubblewrap, { ...options, limits, env: { ...options.env, ...env }, toolchainHome });
        },
      };
    },

    describe: (recipe) =>
      builder
        .resolve(recipe, {})
        .then(
          ({ toolchainHome }) =>
            existsSync(toolchainHome) ? "ready" : "found; its caches are not warmed yet",
          messageOf,
        ),

    // Its sandboxes die with bench. Only a half-filled cache can be left.
    removeLeftovers: removeAbandonedDrafts,
  };
}
