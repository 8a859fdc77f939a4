import { posix } from "node:path";
import { z } from "zod";
import { groupBy } from "../../base/group-by.ts";
import type { Tree } from "../../base/tree.ts";
import { joinPath, pathFrom, reachedFrom } from "./folders.ts";
import { readManifest, textOf } from "./manifests.ts";

const list = z.array(z.string()).default([]);
const strings = z.record(z.string(), z.string()).default({});
const poetryTable = z.record(z.string(), z.unknown()).default({});
const groupEntry = z.union([z.string(), z.object({ "include-group": z.string() })]);

export const pyprojectSchema = z.object({
  project: z
    .object({
      name: z.string().optional(),
      version: z.string().optional(),
      "requires-python": z.string().optional(),
      dependencies: list,
      "optional-dependencies": z.record(z.string(), list).default({}),
      scripts: strings,
      "entry-points": z.record(z.string(), strings).default({}),
    })
    .prefault({}),
  "dependency-groups": z.record(z.string(), z.array(groupEntry)).default({}),
  tool: z
    .object({
      uv: z
        .object({ "dev-dependencies": list, workspace: z.object({ members: list }).optional() })
        .prefault({}),
      poetry: z
        .object({
          name: z.string().optional(),
          version: z.string().optional(),
          dependencies: poetryTable,
          "dev-dependencies": poetryTable,
          group: z.record(z.string(), z.object({ dependencies: poetryTable })).default({}),
        })
        .prefault({}),
    })
    .prefault({}),
});

export const pyprojectIn = (files: Tree, folder: string) =>
  readManifest(files, joinPath(folder, "pyproject.toml"), pyprojectSchema);

/** The package that a requirement names, spelled as the index compares names. */
export const nameIn = (requirement: string) =>
  (/^[\w.-]*/.exec(requirement)?.[0] ?? "").toLowerCase().replace(/[-_.]+/g, "-");

/** The groups for tests if there are any, since `dev` tends to add linters and a documentation builder. */
function forTests(names: string[]): string[] {
  const tests = names.filter((name) => /(^|[-_/])test(s|ing)?($|[-_.])/i.test(name));
  return tests.length > 0 ? tests : names.filter((name) => /(^|[-_/])dev(elop(ment)?)?($|[-_.])/i.test(name));
}

/** Poetry's own way to write versions, in pip's. */
function fromPoetry(table: Record<string, unknown>): string[] {
  const schema = z.object({ version: z.string(), extras: list, markers: z.string().optional() });
  return Object.entries(table).flatMap(([name, value]) => {
    const given = schema.safeParse(typeof value === "string" ? { version: value } : value).data;
    if (name === "python") return [];
    if (!given) return Array.isArray(value) ? name : [];
    const range = given.version
      .replace(/^\^((?:0\.)*\d+)(.*)/, ">=$1$2,==$1.*")
      .replace(/^~(\d+(?:\.\d+)?)(.*)/, ">=$1$2,==$1.*")
      .replace(/^\*$|^.*\|.*/, "")
      .replace(/^\d/, "==$&");
    return `${name}${given.extras.length > 0 ? `[${given.extras}]` : ""}${range}${given.markers ? `; ${given.markers}` : ""}`;
  });
}

/** What setup.cfg and setup.py say in so many words. setup.py is not run, as it needs the source. */
function fromSetuptools(files: Tree, folder: string): string[] {
  const sections = textOf(files, joinPath(folder, "setup.cfg")).matchAll(
    /^(?:install_requires|tests_require|test(?:s|ing)?) *=(.*(?:\n[ \t]+.*)*)/gm,
  );
  const lists = textOf(files, joinPath(folder, "setup.py"))
    .replace(/#.*/g, "")
    .matchAll(
      /(?:\b(?:install_requires|tests_require)\s*=|["']test(?:s|ing)?["']\s*:)\s*\[((?:"[^"]*"|'[^']*'|[\s,])*)\]/gi,
    );
  return [
    ...[...sections].flatMap(([, text = ""]) => text.split("\n")).filter((line) => !line.includes("file:")),
    ...[...lists].flatMap(([, text = ""]) =>
      [...text.matchAll(/(["'])(.*?)\1/g)].map(([, , line = ""]) => line),
    ),
  ];
}

export function requirementFiles(files: Tree, folder: string): string[] {
  const pattern = /^(requirements\/[^/]+|(tests?\/)?[^/]*requirements[^/]*)\.txt$/;
  return [...files.keys()]
    .filter((path) => path.endsWith(".txt") && pattern.test(pathFrom(folder, path)))
    .sort();
}

function fromRequirementFiles(files: Tree, folder: string): string[] {
  const linesOf = (path: string) => textOf(files, path).replaceAll("\\\n", " ").split("\n");
  const included = (path: string) =>
    linesOf(path).flatMap((line) => {
      const other = /^\s*(?:-r|--requirement)[ =]*(\S+)/.exec(line)?.[1];
      return other ? joinPath(posix.dirname(path), other) : [];
    });
  const all = requirementFiles(files, folder).map((path) => pathFrom(folder, path));
  const chosen = ["requirements.txt", ...forTests(all.map((path) => path.replace(/^(tests?)\//, "$1/-")))];
  const paths = chosen.map((path) => joinPath(folder, path.replace(/^(tests?)\/-/, "$1/")));
  return reachedFrom(paths, included).flatMap(linesOf);
}

function fromPyproject(files: Tree, folder: string): string[] {
  const { project, tool, "dependency-groups": groups } = pyprojectIn(files, folder);
  const extras = project["optional-dependencies"];
  const { poetry } = tool;
  const entriesOf = (name: string) => [
    ...(groups[name] ?? []),
    ...(extras[name] ?? []),
    ...fromPoetry(poetry.group[name]?.dependencies ?? {}),
    ...(name === "dev" ? [...tool.uv["dev-dependencies"], ...fromPoetry(poetry["dev-dependencies"])] : []),
  ];
  // A group may include another, and an extra may name the project's own other extras.
  const included = (name: string) =>
    entriesOf(name).flatMap((entry) => {
      if (typeof entry !== "string") return entry["include-group"];
      return nameIn(entry) === nameIn(project.name ?? "")
        ? (/\[([^[\]]*)\]/.exec(entry)?.[1]?.match(/[^\s,]+/g) ?? [])
        : [];
    });
  const chosen = reachedFrom(
    forTests([...Object.keys({ ...groups, ...extras, ...poetry.group }), "dev"]),
    included,
  );
  return [
    ...project.dependencies,
    ...fromPoetry(poetry.dependencies),
    ...chosen.flatMap(entriesOf).filter((entry) => typeof entry === "string"),
  ];
}

/** All that a package needs to run its tests, as lines for pip. Paths and included files are left out. */
export function requirementsOf(files: Tree, folder: string): string[] {
  return [fromPyproject, fromSetuptools, fromRequirementFiles]
    .flatMap((read) => read(files, folder))
    .map((line) =>
      line
        .replace(/(^|\s)#.*|\s--hash[= ]\S+/g, "")
        .replace(/^\s*-e\s+(?=git\+)/, "")
        .trim(),
    )
    .filter(
      (line) => /^(\w|--(extra-)?index-url|-i\s|--trusted-host)/.test(line) && !/\bfile:|\$\{/.test(line),
    );
}

/** The versions in a lock file of uv, Poetry or PDM. A package locked at several, by platform, is left open. */
export function lockedVersions(files: Tree, folder: string): string[] {
  const schema = z.object({
    package: z.array(z.object({ name: z.string(), version: z.string().optional() })).default([]),
  });
  const lock = ["uv.lock", "poetry.lock", "pdm.lock"]
    .map((name) => joinPath(folder, name))
    .find((path) => files.has(path));
  const locked = lock ? readManifest(files, lock, schema).package : [];
  const isOpen = new Map(
    groupBy(locked, ({ name }) => name).map(([name, all]) => [
      name,
      all.some(({ version }) => version !== all[0]?.version),
    ]),
  );
  return locked
    .filter(({ name, version }) => version && !isOpen.get(name))
    .map(({ name, version }) => `${name}==${version}`);
}
