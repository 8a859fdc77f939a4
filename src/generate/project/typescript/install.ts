import { stringify as toYaml } from "yaml";
import { z } from "zod";
import { shellQuote } from "../../../base/text.ts";
import { filterTree, type Tree, textFile } from "../../../base/tree.ts";
import { inFolder, isInside, joinPath, pathFrom } from "../folders.ts";
import type { Plan, Site } from "../language.ts";
import { copiesOf, readManifest, script, textOf } from "../manifests.ts";
import { localDependencies, packageIn, packageSchema, pnpmWorkspaceSchema } from "./packages.ts";

export type Manager = { name: "npm" | "pnpm" | "yarn" | "bun"; major: number };

const LOCKS = {
  pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};

/** All that an install reads. Scripts are left out: the project's own need its source. */
const INSTALL_KEYS =
  `name workspaces private dependencies devDependencies optionalDependencies peerDependencies
  peerDependenciesMeta dependenciesMeta overrides resolutions pnpm trustedDependencies patchedDependencies
  catalog catalogs installConfig`.split(/\s+/);

function pnpmMajor({ files, home }: Site): number {
  const lockVersion = /^lockfileVersion: '?(\d+)/m.exec(textOf(files, joinPath(home, "pnpm-lock.yaml")))?.[1];
  if (lockVersion === "5" || lockVersion === "6") return Number(lockVersion) + 2;
  // 9 and 10 share a lock file, but only 10 has these settings, and without them it runs no install script.
  const workspace = readManifest(files, joinPath(home, "pnpm-workspace.yaml"), pnpmWorkspaceSchema);
  const hasSettings = Object.keys(workspace).some((key) => !/^(packages|catalogs?)$/.test(key));
  return hasSettings || textOf(files, joinPath(home, "package.json")).includes("BuiltDependencies") ? 10 : 9;
}

export function managerOf(site: Site): Manager {
  const { files, home } = site;
  const names = Object.keys(LOCKS) as Manager["name"][];
  const [declared, version = ""] = packageIn(files, home).packageManager?.split("@") ?? [];
  const name =
    names.find((each) => each === declared) ??
    names.find((each) => LOCKS[each].some((lock) => files.has(joinPath(home, lock)))) ??
    "npm";
  const major = name === declared ? Number.parseInt(version, 10) : undefined;
  // Older ones do not run on a current Node.
  if (name === "pnpm") return { name, major: Math.max(7, major || pnpmMajor(site)) };
  const isBerry = textOf(files, joinPath(home, "yarn.lock")).includes("\n__metadata:");
  return { name, major: name === "yarn" && (isBerry || (major ?? 1) > 1) ? 4 : 1 };
}

/** Each falls back on resolving what a stale or missing lock file leaves open. */
function commandsOf({ name, major }: Manager): { tool?: string; install: string } {
  if (name === "npm")
    return { install: "npm ci 2>/dev/null || npm install || npm install --legacy-peer-deps" };
  if (name === "bun") return { tool: "bun@1", install: "bun install" };
  if (name === "pnpm") {
    const install = "pnpm install --store-dir /tmp/store --reporter append-only";
    return {
      tool: `pnpm@${major}`,
      install: `${install} --frozen-lockfile || ${install} --no-frozen-lockfile`,
    };
  }
  return major > 1
    ? { tool: "@yarnpkg/cli-dist@4", install: script("yarn-berry.sh").trimEnd() }
    : { tool: "yarn@1", install: script("yarn-classic.sh").trimEnd() };
}

function reducedManifest({ files, packages }: Site, folder: string): string {
  const manifest = readManifest(files, joinPath(folder, "package.json"), packageSchema);
  // A release changes the version, which matters only to other packages.
  const kept = [...INSTALL_KEYS, ...(packages.length > 1 ? ["version"] : [])].map((key) => [
    key,
    manifest[key],
  ]);
  const patches = Object.values(manifest.scripts).some((command) => /\bpatch-package\b/.test(command));
  const scripts = patches ? { postinstall: "patch-package" } : undefined;
  return `${JSON.stringify({ ...Object.fromEntries(kept), scripts }, null, 2)}\n`;
}

/** Variables are not set, and the project's own copy of Yarn is not run. */
function settingsOf({ files, home }: Site): [string, string][] {
  const unwanted = /\$\{|^\s*(yarn-?path|plugins)/i;
  const lines = (name: string) =>
    textOf(files, joinPath(home, name))
      .split("\n")
      .filter((line) => /^\s*[^\s#;]/.test(line) && !unwanted.test(line))
      .join("\n");
  const berry = readManifest(files, joinPath(home, ".yarnrc.yml"), z.looseObject({}));
  const isUnwanted = (key: string, value: unknown) =>
    unwanted.test(typeof value === "string" ? `${key} ${value}` : key);
  const yarnrc = toYaml(berry, (key, value) => (isUnwanted(String(key), value) ? undefined : value));
  return [
    [joinPath(home, ".npmrc"), lines(".npmrc")],
    [joinPath(home, ".yarnrc"), lines(".yarnrc")],
    [joinPath(home, ".yarnrc.yml"), Object.keys(berry).length > 0 ? yarnrc : ""],
  ];
}

function manifestsOf(site: Site, manager: Manager): Tree {
  const { files, home, packages } = site;
  const archives = new Set(packages.flatMap((folder) => localDependencies(files, folder)));
  const isVerbatim = (path: string) =>
    archives.has(path) ||
    (isInside(home, path) && /(^|\/)patches\/.*\.(patch|diff)$|^bun\.lockb$/.test(pathFrom(home, path)));
  const texts = [
    ...packages.map((folder) => [joinPath(folder, "package.json"), reducedManifest(site, folder)] as const),
    ...settingsOf(site).filter(([, text]) => text),
  ];
  return new Map([
    ...copiesOf(
      files,
      [...LOCKS[manager.name], ".pnpmfile.cjs"].map((name) => joinPath(home, name)),
    ),
    ...filterTree(files, (path, { kind }) => kind !== "link" && isVerbatim(path)),
    ...texts.map(([path, text]) => [path, textFile(text)] as const),
  ]);
}

/** Installs into a skeleton of the project, from which each sandbox gets links. */
export function installPlan(site: Site, manager: Manager): NonNullable<Plan["setup"]> {
  const { tool, install } = commandsOf(manager);
  const steps = [
    script("node.sh").trimEnd(),
    tool &&
      `[[ -e /opt/bench/bin/${manager.name} ]] || (cd / && npm install --global --prefix /opt/bench ${tool})`,
    `(\n${inFolder(site.home, site.overrides.setup ?? install)}\n)`,
    `node "$toolchain/link-packages.cjs" ${site.packages.map(shellQuote).join(" ")}`,
  ];
  return {
    script: steps.filter(Boolean).join("\n"),
    manifests: manifestsOf(site, manager),
    helpers: new Map([["link-packages.cjs", textFile(script("link-packages.cjs"))]]),
  };
}
