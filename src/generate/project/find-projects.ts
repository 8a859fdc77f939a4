import picomatch from "picomatch";
import type { Tree } from "../../base/tree.ts";
import { commonFolder, isForeign, isInside, joinPath, nearest, pathFrom, subtree } from "./folders.ts";
import { go } from "./go.ts";
import type { Language, Overrides, Plan, Unit } from "./language.ts";
import { python } from "./python.ts";
import { rust } from "./rust.ts";
import { typescript } from "./typescript/language.ts";

const LANGUAGES = [go, rust, python, typescript];

/** For the message that nothing was found. */
export const PROJECT_MARKERS = LANGUAGES.map(({ marker }) => marker).join(", ");

/**
 * `source` and `test` are only what lies in the project's scope. `support` is test data, test configuration
 * and the tests outside the scope. Grading drops a fix's changes to all but `source` and `other`.
 */
export type Role = "source" | "test" | "support" | "manifest" | "lock" | "other";

export type Project = {
  /** JavaScript counts as `typescript`. */
  language: Language["name"];
  /** The folder of the tree that becomes the sandbox's workspace, or "." for all. Other paths start here. */
  root: string;
  /** The folder whose tests run. It is not "." for one package of a workspace. */
  scope: string;
  /** All that is under `root`. */
  files: Tree;
  /** The path need not exist. */
  roleOf(path: string): Role;
  pathsOf(role: Role): string[];
  overrides: Overrides;
  runtime: Language["runtime"];
  /** Throws a UsageError if a manifest cannot be read. */
  plan(): Plan;
};

function describe(
  language: Language,
  unit: Unit,
  units: Unit[],
  tree: Tree,
  folder: string,
  overrides: Overrides,
) {
  const root = commonFolder(unit.packages);
  const files = subtree(tree, root);
  const scope = pathFrom(root, isInside(unit.home, folder) ? folder : unit.home);
  const homes = units.map(({ home }) => home);
  const isTest = picomatch(language.testFiles, { dot: true });
  const isSupport = picomatch(language.testSupport, { dot: true });

  function roleOf(path: string): Role {
    const isOwn =
      isInside(scope, path) && !isForeign(path) && nearest(homes, joinPath(root, path)) === unit.home;
    if (language.lock.test(path) && !isForeign(path)) return "lock";
    if (language.manifest.test(path) && !isForeign(path)) return "manifest";
    if (isTest(path)) return isOwn ? "test" : "support";
    if (isSupport(path)) return "support";
    return isOwn && language.source.test(path) ? "source" : "other";
  }

  const home = pathFrom(root, unit.home);
  const packages = unit.packages.map((each) => pathFrom(root, each)).sort();
  return {
    language: language.name,
    root,
    scope,
    files,
    roleOf,
    pathsOf: (role) => [...files.keys()].filter((path) => roleOf(path) === role),
    overrides,
    runtime: language.runtime,
    plan: () => language.plan({ files, home, packages, scope, overrides }),
  } satisfies Project;
}

/**
 * The projects in `folder` of a repository, and those that it is a part of. Two may share a root.
 * Overrides that name a language's tools leave the other languages out.
 */
export function findProjects(files: Tree, overrides: Overrides = {}, folder = "."): Project[] {
  const wanted = joinPath(folder);
  const said = Object.values(overrides).join(" ");
  const named = LANGUAGES.filter(({ words }) => words.test(said));
  return (named.length > 0 ? named : LANGUAGES).flatMap((language) => {
    const units = language.findUnits(files);
    const around = nearest(
      units.map(({ home }) => home),
      wanted,
    );
    return units
      .filter(({ home }) => home === around || isInside(wanted, home))
      .map((unit) => describe(language, unit, units, files, wanted, overrides))
      .filter((project) => project.pathsOf("source").length + project.pathsOf("test").length > 0);
  });
}
