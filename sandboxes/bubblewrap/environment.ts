import { cpSync } from "node:fs";
import { ItemSkipped, messageOf } from "../../src/base/errors.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { memoize } from "../../src/base/memoize.ts";
import { installSystemPackages } from "../../src/base/system-packages.ts";
import { hashTree } from "../../src/base/tree.ts";
import { listRanges, type RuntimeName } from "../runtimes/runtime.ts";
import { type Recipe, setupCommandOf, type Watch } from "../sandbox.ts";
import { runSetup } from "../setup.ts";
import { buildCacheDirectory, getCacheDirectory } from "./cache.ts";
import { assertHomeIsHidden, runLocateScript } from "./host-installation.ts";
import { type Bubblewrap, type LaunchOptions, launch, type MountedRuntime } from "./launch.ts";
import { findHostRuntime, provideRuntime } from "./runtimes.ts";

/** All that a toolchain's sandboxes are launched with. `toolchainHome` may not be filled yet. */
export type ResolvedToolchain = {
  id: string;
  options: Required<Pick<LaunchOptions, "env" | "runtimes" | "hostDirectories">>;
  toolchainHome: string;
  /** Why the sandboxes have no C compiler. */
  compilerProblem?: string;
};

type ResolveOptions = {
  /** Whether system packages may be installed. */
  mayInstall?: boolean;
  /** Missing runtimes are installed only if this is given. */
  watch?: Watch;
  requiresCompiler?: boolean;
};

/** Go's race detector is built on cgo. */
export function requiresCgo({ CGO_ENABLED, GOFLAGS = "" }: Record<string, string>): boolean {
  return CGO_ENABLED === "1" || /(^|\s)--?race(\s|$)/.test(GOFLAGS);
}

function createUnavailableError(recipe: Recipe, reason: string): ItemSkipped {
  return new ItemSkipped("no_toolchain", `${reason} Or start Docker and run: ${setupCommandOf(recipe)}`);
}

/** The directories that the toolchain's own `host.locate` prints. */
async function locateHostDirectories(recipe: Recipe, mayInstall = false): Promise<string[]> {
  const { name, host, runtimes } = recipe;
  if (!host) {
    if (listRanges(runtimes).length > 0) return [];
    const reason = `The ${name} toolchain has neither \`runtimes\` nor \`host\`, which bubblewrap needs. Add one.`;
    throw createUnavailableError(recipe, reason);
  }
  const locate = () => runLocateScript(host.locate).catch(() => undefined);
  let lines = await locate();
  if (!lines && mayInstall) {
    await installSystemPackages(`The ${name} toolchain is not installed.`, host.packages).catch((error) => {
      throw createUnavailableError(recipe, `${messageOf(error)}\n`);
    });
    lines = await locate();
  }
  if (!lines) throw createUnavailableError(recipe, `The ${name} toolchain is not on the PATH. Install it.`);
  const directories = [...new Set(lines)].filter((line) => line.startsWith("/"));
  try {
    assertHomeIsHidden(directories);
  } catch (error) {
    throw createUnavailableError(
      recipe,
      `The ${name} toolchain cannot be used: ${messageOf(error)}. Move it.`,
    );
  }
  return directories;
}

/** Resolves and builds toolchains. The host is inspected once for each runtime. */
export function createToolchainBuilder(bubblewrap: Bubblewrap) {
  type Request = { name: RuntimeName; range: string; prerequisites: MountedRuntime[] };
  const findOnHost = memoize(
    ({ name, range, prerequisites }: Request) => findHostRuntime(bubblewrap, name, range, prerequisites),
    fingerprint,
  );
  const selectRuntime = memoize(
    async ({ watch, ...request }: Request & { watch?: Watch }) => {
      const found = await findOnHost(request);
      if (typeof found !== "string") return found;
      return provideRuntime(bubblewrap, { ...request, hostProblem: found }, watch);
    },
    ({ watch, ...request }) => fingerprint([request, Boolean(watch)]),
  );

  async function resolve(
    recipe: Recipe,
    { mayInstall, watch, requiresCompiler }: ResolveOptions,
  ): Promise<ResolvedToolchain> {
    const hostDirectories = await locateHostDirectories(recipe, mayInstall);
    // Only Rust cannot link without a C compiler. For the others it serves cgo and native packages.
    const compilerRequest: Request = { name: "c", range: "*", prerequisites: [] };
    const compiler = await (requiresCompiler || recipe.runtimes.rust || requiresCgo(recipe.env)
      ? selectRuntime({ ...compilerRequest, watch })
      : findOnHost(compilerRequest));
    const prerequisites = typeof compiler === "string" ? [] : [compiler];
    const languages = await Promise.all(
      listRanges(recipe.runtimes).map(([name, range]) =>
        selectRuntime({ name, range, prerequisites, watch }),
      ),
    );
    // Go enables cgo whenever a `gcc` is on the PATH, even one that does not work.
    const env = { ...(prerequisites.length === 0 && { CGO_ENABLED: "0" }), ...recipe.env };
    const options = { env, runtimes: [...languages, ...prerequisites], hostDirectories };

    await using sandbox = launch(bubblewrap, options);
    const { exit, output } = await sandbox.exec(recipe.version);
    if (exit !== 0) throw createUnavailableError(recipe, output.toString().trim());
    const id = fingerprint([hashTree(recipe.files), options, output.toString()]);
    const compilerProblem = typeof compiler === "string" ? compiler : undefined;
    return { id, options, toolchainHome: getCacheDirectory(`${recipe.name}-${id}`), compilerProblem };
  }

  /** Runs the toolchain's setup.sh, on a copy of its parent's home if that uses the same programs. */
  async function build(recipe: Recipe, { options, toolchainHome }: ResolvedToolchain, watch: Watch) {
    const { layer, host, version } = recipe;
    const parent = layer?.parent.host?.locate === host?.locate && layer?.parent.version === version && layer;
    await buildCacheDirectory(toolchainHome, async (draft) => {
      if (parent) {
        const resolvedParent = await resolve(parent.parent, { watch });
        await build(parent.parent, resolvedParent, watch);
        // Python's bytecode and Cargo's caches are validated by modification time.
        const copyOptions = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
        cpSync(resolvedParent.toolchainHome, draft, copyOptions);
      }
      await using sandbox = launch(bubblewrap, { ...options, toolchainHome: draft, writable: "toolchain" });
      await runSetup(sandbox, parent ? { ...recipe, files: parent.files } : recipe, watch.signal);
    });
  }

  return { resolve, build };
}
