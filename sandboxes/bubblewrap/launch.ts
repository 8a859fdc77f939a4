import { randomInt } from "node:crypto";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { cachePath, packageRoot } from "../../src/base/paths.ts";
import { loopCommand, openChannel } from "../channel.ts";
import { getRuntimeDirectory, RUNTIMES_HOME, type RuntimeName } from "../runtimes/runtime.ts";
import {
  baseEnvironment,
  DEFAULT_LIMITS,
  type Limits,
  type Sandbox,
  scratchFolders,
  TOOLCHAIN_HOME,
} from "../sandbox.ts";
import { listHostMounts } from "./host-mounts.ts";

export type Bubblewrap = {
  program: string;
  /** Host paths that stay hidden even if they are inside a mounted directory. */
  concealed: string[];
};

export type MountedRuntime = {
  name: RuntimeName;
  /** The host directory that is mounted as the runtime's own. */
  directory: string;
  /** What its links lead to, mounted at the same paths as on the host. */
  hostPaths: string[];
  hiddenPaths: string[];
};

export type LaunchOptions = {
  limits?: Limits;
  env?: Record<string, string>;
  runtimes?: MountedRuntime[];
  /** From the toolchain's `host.locate`. Those named bin go on the PATH. */
  hostDirectories?: string[];
  toolchainHome?: string;
  /** Makes it a set-up sandbox, which has the network and can write to this one directory. */
  writable?: RuntimeName | "toolchain";
};

const SYSTEM_PATHS = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"],
  ...["/etc/alternatives", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d"],
];
const NETWORK_PATHS = ["/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/ssl", "/etc/pki"];

function listMounts({ concealed }: Bubblewrap, options: LaunchOptions, dropsRoot: boolean): string[] {
  const { runtimes = [], hostDirectories = [], toolchainHome, writable, limits = DEFAULT_LIMITS } = options;
  const formatTmpfs = ([directory, megabytes]: [string, number]) => [
    ...["--dir", dirname(directory)],
    ...(dropsRoot ? ["--perms", "1777"] : []),
    ...(writable ? [] : ["--size", String(megabytes * 2 ** 20)]),
    ...["--tmpfs", directory],
  ];
  const getBindFlag = (name: typeof writable) => (writable === name ? "--bind" : "--ro-bind");
  const visiblePaths = [
    ...SYSTEM_PATHS,
    ...(writable ? NETWORK_PATHS : []),
    ...hostDirectories,
    ...runtimes.flatMap(({ hostPaths }) => hostPaths),
  ];
  // A global install puts bench, with every task's answers, under /usr or under a toolchain's directory.
  const hiddenPaths = [
    ...[...concealed, packageRoot, homedir(), cachePath(), "/usr/etc", "/usr/local/etc", "/usr/src"],
    ...runtimes.flatMap((runtime) => runtime.hiddenPaths),
  ];
  return [
    ...["--proc", "/proc", "--dev", "/dev"],
    ...[...scratchFolders(limits), ["/dev/shm", 64] as [string, number]].flatMap(formatTmpfs),
    ...listHostMounts(visiblePaths, hiddenPaths),
    ...(writable ? [] : ["--ro-bind", join(packageRoot, "sandboxes/bubblewrap/hosts"), "/etc/hosts"]),
    ...["--dir", RUNTIMES_HOME],
    ...runtimes.flatMap(({ name, directory }) => [getBindFlag(name), directory, getRuntimeDirectory(name)]),
    ...(toolchainHome ? [getBindFlag("toolchain"), toolchainHome, TOOLCHAIN_HOME] : []),
    ...["--remount-ro", "/dev", "--remount-ro", "/"],
  ];
}

/**
 * A user namespace would only rename root, which the kernel exempts from the process cap.
 * So root becomes a real unprivileged user, a different one each time so that caps are not shared.
 */
function dropRoot(): { flags: string[]; command: string[] } {
  const id = randomInt(40_000, 60_000);
  return {
    flags: ["CAP_SETUID", "CAP_SETGID", "CAP_SETPCAP"].flatMap((name) => ["--cap-add", name]),
    command:
      `setpriv --reuid=${id} --regid=${id} --clear-groups --inh-caps=-all --bounding-set=-all --pdeathsig=keep`.split(
        " ",
      ),
  };
}

function killIfAlive(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has just ended.
  }
}

export function launch(bubblewrap: Bubblewrap, options: LaunchOptions): Sandbox {
  const { limits = DEFAULT_LIMITS, runtimes = [], hostDirectories = [], env } = options;
  const isSetup = options.writable !== undefined;
  const isRoot = process.getuid?.() === 0;
  const dropsRoot = isRoot && !isSetup;
  const user = dropsRoot ? dropRoot() : { flags: isRoot ? [] : ["--unshare-user"], command: [] };
  const caps = ["prlimit", "--core=0", `--nproc=${limits.processes}`, `--data=${limits.memoryMb * 2 ** 20}`];
  const getProgramDirectory = ({ name }: MountedRuntime) => `${getRuntimeDirectory(name)}/bin`;
  // A host directory such as /usr/bin must not shadow a language's version, but may choose the C compiler.
  const programDirectories = [
    ...runtimes.filter(({ name }) => name !== "c").map(getProgramDirectory),
    ...hostDirectories.filter((directory) => directory.endsWith("/bin")),
    ...runtimes.filter(({ name }) => name === "c").map(getProgramDirectory),
  ];
  const variables = { ...baseEnvironment(programDirectories), ...env };
  const subprocess = execa(
    bubblewrap.program,
    [
      ...["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--hostname", "sandbox"],
      ...(isSetup ? [] : ["--unshare-net", "--cap-drop", "ALL"]),
      ...[
        "--as-pid-1",
        "--die-with-parent",
        "--new-session",
        "--chdir",
        "/",
        "--info-fd",
        "3",
        ...user.flags,
      ],
      ...Object.entries(variables).flatMap((entry) => ["--setenv", ...entry]),
      ...listMounts(bubblewrap, options, dropsRoot),
      ...["--", ...user.command, ...(isSetup ? [] : caps), ...loopCommand()],
    ],
    // Detached, so that Ctrl-C reaches bench alone and it can tell an interruption from a fault.
    {
      env: {},
      extendEnv: false,
      buffer: false,
      reject: false,
      detached: true,
      stdio: ["pipe", "pipe", "pipe", "pipe"],
    },
  );
  let info = "";
  subprocess.stdio[3].on("data", (chunk) => {
    info += chunk;
  });
  return openChannel({
    stdin: subprocess.stdin,
    stdout: subprocess.stdout,
    stderr: subprocess.stderr,
    async close() {
      // In its first moments the child does not yet die with bubblewrap, so its whole group is killed.
      const isRunning =
        subprocess.nodeChildProcess.exitCode === null && subprocess.nodeChildProcess.signalCode === null;
      // Nor does it once it has dropped root, since bubblewrap may then not signal it.
      const child = /"child-pid": (\d+)\D/.exec(info)?.[1];
      if (subprocess.pid && isRunning) process.kill(-subprocess.pid, "SIGKILL");
      if (child && isRunning) killIfAlive(Number(child));
      subprocess.stdin.destroy();
      await subprocess;
    },
  });
}
