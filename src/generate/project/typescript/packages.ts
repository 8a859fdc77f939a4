import { posix } from "node:path";
import picomatch from "picomatch";
import { z } from "zod";
import type { Tree } from "../../../base/tree.ts";
import { foldersWith, isInside, joinPath, nearest, pathFrom, reachedFrom } from "../folders.ts";
import type { Unit } from "../language.ts";
import { skimManifest } from "../manifests.ts";

const strings = z.record(z.string(), z.string()).catch({});
const globs = z.array(z.string());

export const packageSchema = z.looseObject({
  name: z.string().optional(),
  packageManager: z.string().optional(),
  workspaces: z.union([globs, z.looseObject({ packages: globs.default([]) })]).optional(),
  scripts: strings,
  engines: strings,
  dependencies: strings,
  devDependencies: strings,
  optionalDependencies: strings,
});
export type Package = z.infer<typeof packageSchema>;

export const pnpmWorkspaceSchema = z.looseObject({ packages: globs.catch([]) });

export const packageIn = (files: Tree, folder: string): Package =>
  skimManifest(files, joinPath(folder, "package.json"), packageSchema);

export function dependenciesOf(manifest: Package): Record<string, string> {
  return { ...manifest.dependencies, ...manifest.devDependencies, ...manifest.optionalDependencies };
}

/** The folders and archives that a package depends on by path. */
export function localDependencies(files: Tree, folder: string): string[] {
  return Object.values(dependenciesOf(packageIn(files, folder))).flatMap((range) => {
    const path = /^(?:file:|link:|portal:|(?=\.\.?\/))(.+)/.exec(range)?.[1];
    return path ? joinPath(folder, path) : [];
  });
}

function membersOf(files: Tree, home: string, all: string[]): string[] {
  const { workspaces = [] } = packageIn(files, home);
  const patterns = [
    ...(Array.isArray(workspaces) ? workspaces : workspaces.packages),
    ...skimManifest(files, joinPath(home, "pnpm-workspace.yaml"), pnpmWorkspaceSchema).packages,
  ];
  const matcher = (chosen: string[]) => picomatch(chosen.map((glob) => joinPath(glob.replace(/^!/, ""))));
  const isWanted = matcher(patterns.filter((glob) => !glob.startsWith("!")));
  const isUnwanted = matcher(patterns.filter((glob) => glob.startsWith("!")));
  return all.filter((folder) => {
    const path = pathFrom(home, folder);
    return (
      folder !== home &&
      isInside(home, folder) &&
      isWanted(path) &&
      !isUnwanted(`${path}/`) &&
      !isUnwanted(path)
    );
  });
}

export function findUnits(files: Tree): Unit[] {
  const all = [...files.keys()]
    .filter((path) => posix.basename(path) === "package.json" && !path.includes("node_modules/"))
    .map(posix.dirname);
  const homes = foldersWith(files, /^(package\.json|pnpm-workspace\.yaml)$/);
  const members = new Map(homes.map((home) => [home, membersOf(files, home, all)]));
  const taken = new Set([...members.values()].flat());
  // Inside a package, a package.json may only say what kind of modules a folder holds.
  const standsAlone = (home: string) => {
    const manifest = packageIn(files, home);
    const isNested =
      nearest(
        homes.filter((other) => other !== home),
        home,
      ) !== undefined;
    return !isNested || manifest.scripts.test || Object.keys(dependenciesOf(manifest)).length > 0;
  };
  return homes
    .filter((home) => !taken.has(home) && standsAlone(home))
    .map((home) => ({
      home,
      packages: reachedFrom([home, ...(members.get(home) ?? [])], (folder) =>
        localDependencies(files, folder).filter((other) => all.includes(other)),
      ),
    }));
}
