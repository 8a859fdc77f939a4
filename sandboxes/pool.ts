import { setMaxListeners } from "node:events";
import { ItemSkipped } from "../src/base/errors.ts";
import { memoize } from "../src/base/memoize.ts";
import type { Tree } from "../src/base/tree.ts";
import { type BackendName, type BackendOptions, openBackend } from "./backends.ts";
import { execOrThrow, upload } from "./files.ts";
import { type InstalledRuntime, readRuntimes } from "./runtimes/runtime.ts";
import {
  type Backend,
  DEFAULT_LIMITS,
  type Recipe,
  type Sandbox,
  SandboxError,
  type StartOptions,
} from "./sandbox.ts";
import { createSpares } from "./spare.ts";

export type PoolOptions = BackendOptions & { backend?: BackendName; log?: (line: string) => void };

/** The sandboxes of one command. Nothing is opened or built until it is needed, and `close` stops them all. */
export interface SandboxPool {
  backend(): Promise<Backend>;
  /** Whether a back end is open whose sandboxes run on other machines. */
  isCluster(): boolean;
  /** Builds the toolchain if need be. Throws ItemSkipped if this machine cannot have it. */
  provide(recipe: Recipe): Promise<{ id: string; version: string; runtimes: InstalledRuntime[] }>;
  start(recipe: Recipe, files: Tree, options?: Partial<StartOptions>): Promise<Sandbox>;
  close(): Promise<void>;
}

export function createPool({
  backend: name,
  log = () => {},
  ...backendOptions
}: PoolOptions = {}): SandboxPool {
  const live = new Set<Promise<Sandbox>>();
  const builds: Promise<unknown>[] = [];
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const spares = createSpares();
  const running = new Set<Sandbox>();
  let opened: Backend | undefined;

  const backend = memoize<void, Backend>(async () => {
    opened = await openBackend(name, backendOptions);
    await opened.removeLeftovers();
    return opened;
  });

  // A missing toolchain is remembered too, so that the user is asked about it once.
  const environmentOrSkip = memoize(async (recipe: Recipe) => {
    const build = (await backend()).provide(recipe, { log, signal: closing.signal });
    builds.push(build);
    return build.catch((error) => {
      if (error instanceof ItemSkipped) return error;
      throw error;
    });
  });

  async function environment(recipe: Recipe) {
    const found = await environmentOrSkip(recipe);
    if (found instanceof ItemSkipped) throw found;
    return found;
  }

  function makeRoom() {
    spares.giveUpOne();
    return running.size > 0;
  }

  async function launch(recipe: Recipe, options?: Partial<StartOptions>): Promise<Sandbox> {
    const ready = await environment(recipe);
    if (closing.signal.aborted) throw new SandboxError("The run is ending.");
    const starting = ready.start({ limits: DEFAULT_LIMITS, env: {}, makeRoom, ...options });
    live.add(starting);
    const sandbox = await starting;
    running.add(sandbox);
    async function stop() {
      await sandbox.stop();
      live.delete(starting);
      running.delete(sandbox);
    }
    return { ...sandbox, stop, [Symbol.asyncDispose]: stop };
  }

  async function launchWithFiles(recipe: Recipe, files: Tree, options?: Partial<StartOptions>) {
    const sandbox = await launch(recipe, options);
    try {
      await execOrThrow(sandbox, `set -e; mkdir -p "$HOME"\n${recipe.boot}`);
      await upload(sandbox, files);
      return sandbox;
    } catch (error) {
      await sandbox.stop();
      throw error;
    }
  }

  return {
    backend,
    isCluster: () => opened?.isCluster ?? false,

    provide: memoize(async (recipe: Recipe) => {
      const sandbox = await launch(recipe);
      const [version, runtimes] = await Promise.all([
        execOrThrow(sandbox, recipe.version),
        readRuntimes(sandbox),
      ]).finally(() => void sandbox.stop());
      const { id, emulates } = await environment(recipe);
      return {
        id,
        version: version.toString().trim() + (emulates ? ` (emulated ${emulates})` : ""),
        runtimes,
      };
    }),

    start: (recipe, files, options) => spares.hold(() => launchWithFiles(recipe, files, options)),

    async close() {
      closing.abort();
      await Promise.allSettled([...builds, ...[...live].map(async (starting) => (await starting).stop())]);
      await opened?.close?.();
    },
  };
}
