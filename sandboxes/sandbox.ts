import { ItemError } from "../src/base/errors.ts";
import type { SystemPackages } from "../src/base/system-packages.ts";
import type { Tree } from "../src/base/tree.ts";
import type { BackendName } from "./backends.ts";
import type { RegistryName } from "./host-network.ts";
import type { RuntimeRanges } from "./runtimes/runtime.ts";

export const WORKSPACE = "/workspace";
/** What a toolchain's setup.sh left for its sandboxes: caches and dependencies, read-only. */
export const TOOLCHAIN_HOME = "/opt/bench";
/** Output is spooled outside the workspace's quota, so that a full disk does not blank it. */
export const SPOOL = "/run/bench";
export const SPOOL_MEGABYTES = 64;

/** On each container and pod, with the tag of the process that started it. */
export const OWNER_LABEL = "bench.owner";

export type Limits = { memoryMb: number; diskMb: number; processes: number };
export const DEFAULT_LIMITS: Limits = { memoryMb: 2048, diskMb: 512, processes: 512 };

export type Cap = "memory" | "memory_per_process" | "processes" | "disk" | "time" | "output";

export type ExecOptions = { input?: Uint8Array; timeoutSeconds?: number; maxOutputBytes?: number };

export type ExecResult = {
  exit: number | "timeout";
  /** Standard output and error, as written. Past the limit, its first and last halves. */
  output: Buffer;
  /** How many bytes were cut from the middle of `output`. */
  omitted: number;
};

/** A command that fails is an ordinary result. Only a sandbox that is gone throws. */
export interface Sandbox extends AsyncDisposable {
  /** Runs a bash script in the workspace. Background jobs outlive it, unless it times out. */
  exec(script: string, options?: ExecOptions): Promise<ExecResult>;
  /** Ends every process but the command loop. */
  killAll(): Promise<void>;
  /** Never throws, and may be called twice. */
  stop(): Promise<void>;
}

/** The sandbox failed through no doing of the code in it. */
export class SandboxError extends ItemError {
  constructor(message: string, options?: ErrorOptions) {
    super("sandbox", message, options);
  }
}

/** The code in the sandbox brought it down at one of its own caps. That is the model's failure. */
export class ResourceLimitError extends Error {}

/** What a back end needs to know of a toolchain. */
export type Recipe = {
  name: string;
  /** Holds a Dockerfile and, optionally, a setup.sh that fills TOOLCHAIN_HOME. */
  files: Tree;
  /** The same in two steps, for a toolchain that extends another: the parent, and then only its own files. */
  layer?: { parent: Recipe; files: Tree };
  env: Record<string, string>;
  /** Runs in each new sandbox, to give it private copies of the warm caches. */
  boot: string;
  /** Prints the toolchain's version, or fails if it is too old. */
  version: string;
  runtimes: RuntimeRanges;
  /** Those of `runtimes` that an image does not get from its Dockerfile. */
  imageRuntimes: RuntimeRanges;
  /** The package registries whose settings and logins setup.sh gets. */
  registries: RegistryName[];
  /** The host's programs, other than `runtimes`, for bubblewrap. */
  host?: { locate: string; packages: SystemPackages };
  /** Its image is too large to build unasked. */
  onRequest?: boolean;
  /** The command that builds it. */
  setupCommand?: string;
};

export function setupCommandOf({ name, setupCommand }: Recipe): string {
  return setupCommand ?? `bench setup ${name}`;
}

export type StartOptions = {
  limits: Limits;
  env: Record<string, string>;
  /** For a back end that is full. Gives up a spare sandbox, and says whether any of ours holds room. */
  makeRoom?(): boolean;
};

/** A toolchain, built and ready. */
export interface Environment {
  /** Changes whenever what runs in the sandbox might. */
  id: string;
  /** The processor that it was built for, if that is not the one it runs on. */
  emulates?: string;
  start(options: StartOptions): Promise<Sandbox>;
}

/** The means to follow and to interrupt a long build. */
export type Watch = { log(line: string): void; signal: AbortSignal };

export interface Backend {
  name: BackendName;
  version: string;
  caps: Cap[];
  /** Its sandboxes run on other machines, so this one's cores do not limit their number. */
  isCluster?: boolean;
  /** Builds the toolchain if need be. Throws ItemSkipped if this machine cannot have it. */
  provide(recipe: Recipe, watch: Watch): Promise<Environment>;
  /** Whether the toolchain can run here, in a few words. It installs and builds nothing. */
  describe(recipe: Recipe): Promise<string>;
  /** Removes what killed runs left behind, and says how many sandboxes that was. */
  removeLeftovers(): Promise<number>;
  /** Ends what it keeps beside its sandboxes. */
  close?(): Promise<void>;
}

export function baseEnvironment(programFolders: string[] = []): Record<string, string> {
  const system = ["/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"];
  return {
    PATH: [`${TOOLCHAIN_HOME}/bin`, ...programFolders, ...system].join(":"),
    HOME: "/tmp/home",
    LANG: "C.UTF-8",
    TZ: "UTC",
    TERM: "dumb",
    NO_COLOR: "1",
  };
}

/** The image's own PATH stays: it is how a Dockerfile says where its programs are. */
export function containerEnvironment(env: Record<string, string>): [string, string][] {
  const { PATH: _, ...base } = baseEnvironment();
  return Object.entries({ ...base, ...env });
}

/** The writable folders of a sandbox, with their sizes in megabytes. */
export function scratchFolders({ diskMb }: Limits): [string, number][] {
  return [
    [WORKSPACE, diskMb],
    ["/tmp", diskMb],
    [SPOOL, SPOOL_MEGABYTES],
  ];
}
