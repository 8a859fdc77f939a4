import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import semver from "semver";
import { isWithin, packageRoot } from "../../src/base/paths.ts";
import type { RuntimeName } from "../runtimes/runtime.ts";

const LOCATE_TIMEOUT_MS = 60_000;

/** Where a runtime is on the host, as its own programs report it. */
export type HostInstallation = {
  version: string;
  /** By name on the sandbox's PATH: the target of a symbolic link. */
  programs: Record<string, string>;
  /** By name on the sandbox's PATH: the command line that a script executes. */
  scripts: Record<string, string[]>;
  /** Files and directories to mount. */
  paths: string[];
  /** Directories inside those that hold the user's own packages. */
  hiddenPaths: string[];
};

/** Runs outside any project, where a version manager selects the user's default. Throws with its output. */
export async function runLocateScript(script: string, args: string[] = []): Promise<string[]> {
  const { failed, stdout, stderr, exitCode } = await execa("bash", ["-ec", script, "locate", ...args], {
    cwd: "/",
    reject: false,
    stdin: "ignore",
    timeout: LOCATE_TIMEOUT_MS,
  });
  if (!failed) return stdout.split("\n");
  const output = stderr.replace(/^locate: line \d+: /gm, "").trim();
  throw new Error(output.slice(-500) || (exitCode ? `exit code ${exitCode}` : "it did not answer"));
}

/** Throws if mounting one of `paths` would expose the home directory, or a directory that many programs share. */
export function assertHomeIsHidden(paths: string[]): void {
  const privatePaths = ["", ".local/share", ".config", ".cache"]
    .map((path) => join(homedir(), path))
    .filter(existsSync)
    .map((path) => realpathSync(path));
  const exposing = paths
    .filter(existsSync)
    .find((path) => privatePaths.some((each) => isWithin(realpathSync.native(path), each)));
  if (exposing) throw new Error(`mounting ${exposing} would expose the home directory`);
}

/** Asks the runtime itself where it is, since what is on the PATH is often a shim. Throws if it does not answer. */
export async function locateOnHost(name: RuntimeName, args: string[]): Promise<HostInstallation> {
  const script = readFileSync(join(packageRoot, "sandboxes/runtimes/locate", `${name}.sh`), "utf8");
  const lines = await runLocateScript(`report() { local IFS=$'\\t'; printf '%s\\n' "$*"; }\n${script}`, args);
  const records = Map.groupBy(
    lines.map((line) => line.split("\t")),
    ([kind]) => kind,
  );
  const exists = (path = "") => path.startsWith("/") && existsSync(path);
  const listPaths = (kind: string) => (records.get(kind) ?? []).map(([, path = ""]) => path).filter(exists);
  const listCommands = (kind: string) =>
    (records.get(kind) ?? []).flatMap(([, name = "", path = "", ...flags]) =>
      exists(path) ? [{ name, path, flags }] : [],
    );
  const programs = listCommands("program");
  const scripts = listCommands("script");
  const paths = [...new Set([...listPaths("path"), ...[...programs, ...scripts].map(({ path }) => path)])];
  assertHomeIsHidden(paths);
  return {
    version: semver.coerce(records.get("version")?.[0]?.[1])?.version ?? "0.0.0",
    programs: Object.fromEntries(programs.map(({ name, path }) => [name, path])),
    scripts: Object.fromEntries(scripts.map(({ name, path, flags }) => [name, [path, ...flags]])),
    paths,
    hiddenPaths: listPaths("hide"),
  };
}

/** The shared libraries that the programs among `paths` load, and all that those in a Nix store refer to. */
export async function findDependencies(paths: string[]): Promise<string[]> {
  const files = paths.filter((path) => statSync(path).isFile());
  const storePaths = paths
    .map((path) => realpathSync.native(path))
    .filter((path) => path.startsWith("/nix/store/"));
  const listOutput = async (program: string, flags: string[], operands: string[]) =>
    operands.length === 0
      ? ""
      : ((await execa(program, [...flags, ...operands], { reject: false })).stdout ?? "");
  // ldd fails for a script or a static program, and still lists the others.
  const libraries = (await listOutput("ldd", [], files)).matchAll(/^\t(?:\S+ => )?(\/.*) \(0x\w+\)$/gm);
  const closure = await listOutput("nix-store", ["--query", "--requisites"], storePaths);
  return [...new Set([...libraries.map(([, path = ""]) => path), ...closure.split("\n").filter(Boolean)])];
}
