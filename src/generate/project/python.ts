import { posix } from "node:path";
import picomatch from "picomatch";
import bundled from "../../../toolchains/python/toolchain.ts";
import { shellQuote } from "../../base/text.ts";
import { type Tree, textFile } from "../../base/tree.ts";
import { foldersWith, inFolder, joinPath, nearest, pathFrom, reachedFrom } from "./folders.ts";
import type { Language, Plan, Site } from "./language.ts";
import { copiesOf, script, skimManifest, textOf } from "./manifests.ts";
import {
  lockedVersions,
  nameIn,
  pyprojectIn,
  pyprojectSchema,
  requirementFiles,
  requirementsOf,
} from "./python-requirements.ts";
import { generatedVersionFile, writeVersionFile } from "./python-version-file.ts";

const PACKAGE_MANIFEST = /^(pyproject\.toml|setup\.(py|cfg))$/;

const membersOf = (files: Tree, folder: string, all: string[]) => {
  const { workspace } = skimManifest(files, joinPath(folder, "pyproject.toml"), pyprojectSchema).tool.uv;
  const isMember = picomatch((workspace?.members ?? []).map((glob) => joinPath(glob)));
  return all.filter((other) => other !== folder && isMember(pathFrom(folder, other)));
};

/** The packages that it depends on by path, as uv, Poetry or pip writes that. */
function localDependencies(files: Tree, folder: string, all: string[]): string[] {
  const text = [joinPath(folder, "pyproject.toml"), ...requirementFiles(files, folder)].map((path) =>
    textOf(files, path),
  );
  const paths = text.join("\n").matchAll(/\bpath\s*=\s*"(.+?)"|^(?:-e\s+)?(\.[^\s[]*)/gm);
  return [...paths]
    .map(([, quoted, bare]) => joinPath(folder, quoted ?? bare ?? ""))
    .filter((path) => all.includes(path));
}

/** The folder that a package's modules are imported from. */
function importFolder(files: Tree, folder: string): string {
  const paths = [...files.keys()];
  const holdsModules = (path: string) =>
    !files.has(`${path}/__init__.py`) &&
    paths.some((each) => each.startsWith(`${path}/`) && each.endsWith(".py"));
  return ["src", "lib", "python"].map((name) => joinPath(folder, name)).find(holdsModules) ?? folder;
}

function identityOf(files: Tree, folder: string) {
  const { project, tool } = pyprojectIn(files, folder);
  const find = (file: string, pattern: RegExp) => pattern.exec(textOf(files, joinPath(folder, file)))?.[1];
  const name =
    project.name ??
    tool.poetry.name ??
    find("setup.cfg", /^name\s*[=:] *([\w.-]+)/im) ??
    find("setup.py", /\bname\s*=\s*["']([\w.-]+)["']/i);
  const entryPoints = { console_scripts: project.scripts, ...project["entry-points"] };
  return {
    name: nameIn(name ?? ""),
    version: project.version ?? tool.poetry.version ?? "0.0.0",
    entryPoints,
  };
}

/** The project is never built, so each sandbox gets stand-ins for the version files that a build would write. */
function versionFiles(files: Tree, packages: string[]) {
  const missing = packages.flatMap((folder) => {
    const path = generatedVersionFile(files, folder, importFolder(files, folder));
    return path ? { path, version: identityOf(files, folder).version } : [];
  });
  if (missing.length === 0) return undefined;
  return {
    boot: missing.map(({ path, version }) => writeVersionFile(path, version)).join("\n"),
    ignore: [...bundled.ignore, ...missing.map(({ path }) => `/${path}`)],
  };
}

function plan({ files, home, packages, scope, overrides }: Site): Plan {
  const own = packages.map((folder) => identityOf(files, folder)).filter(({ name }) => name);
  const isOthers = (line: string) => !own.some(({ name }) => name === nameIn(line));
  const asText = (lines: string[]) =>
    textFile([...new Set(lines.filter(isOthers))].map((line) => `${line}\n`).join(""));
  const requirements = asText(packages.flatMap((folder) => requirementsOf(files, folder)));
  const roots = packages.map((folder) => importFolder(files, folder));

  const version = /(?:>=|~=|==)\s*(\d+\.\d+)/.exec(
    pyprojectIn(files, home).project["requires-python"] ?? "",
  )?.[1];
  const need = version ? { version, file: joinPath(home, "pyproject.toml") } : undefined;
  // pytest starts where its configuration is.
  const start = nearest(packages, scope) ?? home;
  const only = start === scope ? "" : shellQuote(`./${pathFrom(start, scope)}`);
  const test = overrides.test
    ? inFolder(
        scope,
        script("pytest.sh").replace("@TEST@", () => overrides.test ?? ""),
      )
    : inFolder(
        start,
        bundled.test.replace(" -qq ", () => ` ${only}${only && " "}-qq `),
      );
  const commands = {
    ...(test !== bundled.test && { build: inFolder(start, bundled.build), test }),
    ...versionFiles(files, packages),
  };
  const isPlain = own.length === 0 && requirements.bytes.length === 0 && roots.join() === start;
  if (isPlain && !overrides.setup) return { need, definition: { extends: "python", ...commands } };

  const install = "pip install --quiet -r /workspace/requirements.txt -c /workspace/constraints.txt";
  const standIns = roots.map((root) =>
    joinPath(root, "{pytest,_pytest,sitecustomize,usercustomize}{.py,/**}"),
  );
  return {
    need,
    definition: {
      extends: "python",
      ...commands,
      testSupport: [...bundled.testSupport, ...standIns, "**/*.dist-info/**", "**/{uv,poetry,pdm}.lock"],
    },
    setup: {
      script: `(\n${overrides.setup ? `mkdir -p ${shellQuote(`./${home}`)}\n${inFolder(home, overrides.setup)}` : install}\n)\npython /workspace/link-packages.py /workspace/packages.json`,
      manifests: overrides.setup
        ? copiesOf(
            files,
            packages.flatMap((folder) => [
              joinPath(folder, "pyproject.toml"),
              ...requirementFiles(files, folder),
            ]),
          )
        : new Map(),
      helpers: new Map([
        ["requirements.txt", requirements],
        ["constraints.txt", asText(lockedVersions(files, home))],
        ["packages.json", textFile(`${JSON.stringify({ roots, packages: own }, null, 2)}\n`)],
        ["link-packages.py", textFile(script("link-packages.py"))],
      ]),
    },
  };
}

export const python: Language = {
  name: "python",
  marker: "pyproject.toml, setup.py, requirements.txt",
  words: /\b(pytest|pip3?|python3?|uv|poetry)\b/,
  runtime: { name: "python", image: "python", range: bundled.runtimes.python, printVersion: "python3 -V" },
  source: /^(?!(.*\/)?(docs?|examples)\/).*\.py$/,
  manifest: /(^|\/)(pyproject\.toml|setup\.(py|cfg)|[^/]*requirements[^/]*\.txt|requirements\/[^/]+\.txt)$/,
  lock: /(^|\/)(uv|poetry|pdm)\.lock$/,
  testFiles: bundled.testFiles,
  testSupport: bundled.testSupport,
  findUnits(files) {
    const packaged = foldersWith(files, PACKAGE_MANIFEST);
    const loose = foldersWith(files, /^(requirements.*\.txt|pytest\.ini|tox\.ini)$/);
    const isInner = (folder: string) =>
      nearest([...packaged, ...loose.filter((other) => other !== folder)], folder) !== undefined ||
      /^(docs?|tests?|requirements)$/.test(posix.basename(folder));
    const found = [...packaged, ...loose.filter((folder) => !isInner(folder))];
    // Scripts with tests beside them need no manifest.
    const isTest = picomatch(bundled.testFiles);
    const all = found.length === 0 && [...files.keys()].some((path) => isTest(path)) ? ["."] : found;
    const members = all.flatMap((folder) => membersOf(files, folder, all));
    return all
      .filter((home) => !members.includes(home))
      .map((home) => ({
        home,
        packages: reachedFrom([home], (folder) => [
          ...membersOf(files, folder, all),
          ...localDependencies(files, folder, all),
        ]),
      }));
  },
  plan,
};
