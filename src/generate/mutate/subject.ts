import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import type { Limits } from "../../../sandboxes/sandbox.ts";
import { loadToolchain, type Toolchain } from "../../../toolchains/toolchain.ts";
import { UsageError } from "../../base/errors.ts";
import { displayPath, isFolder, isWithin, packageRoot } from "../../base/paths.ts";
import { listSome } from "../../base/text.ts";
import { filterTree, fitsInTree, TREE_LIMIT, type Tree } from "../../base/tree.ts";
import type { OutFolder } from "../out-folder.ts";
import { findProjects, PROJECT_MARKERS, type Project } from "../project/find-projects.ts";
import type { Overrides } from "../project/language.ts";
import { PROJECT_LIMITS, writeToolchain } from "../project/write-toolchain.ts";
import { filterSecrets, selectCredentialFiles } from "../secrets/filter.ts";
import { readWorkTree } from "./work-tree.ts";

/** The project that bugs are put in. */
export type Subject = {
  name: string;
  files: Tree;
  /** The files that the secret filter omitted or redacted. */
  filteredPaths: string[];
  /** Those of its files that may get a bug. */
  sources: Tree;
  toolchain: Toolchain;
  /** Where a published copy of it would be among its dependencies. */
  releases: string[];
  hasOwnSetup: boolean;
  /** Absent if the defaults will do. */
  limits?: Limits;
  /** The keys of task.yaml that name the toolchain and the base. The base is stored on the first call. */
  routes(): { toolchain: string; base: string };
};

export type Choice = { folder: string; language?: string; overrides: Overrides };

const BUNDLED = join(packageRoot, "tasks");

/** The one with the most test files. */
function chooseProject(found: Project[], { folder, language }: Choice, log: (line: string) => void): Project {
  const tests = (project: Project) => project.pathsOf("test").length;
  const wanted = found.filter((project) => !language || project.language === language);
  const [chosen, ...others] = wanted.filter(tests).sort((a, b) => tests(b) - tests(a));
  if (wanted.length === 0) {
    throw new UsageError(
      `${displayPath(folder)} holds no ${language ? `${language} ` : ""}project. Name a folder with source code and one of: ${PROJECT_MARKERS}.`,
    );
  }
  if (!chosen) {
    throw new UsageError(
      `${displayPath(folder)} has no test files, so nothing would catch a bug. Tests inside source files do not count, since a model could edit them.`,
    );
  }
  const label = ({ language, root, scope }: Project) => `${language} in ${join(root, scope)}`;
  if (others.length > 0)
    log(`Taking ${label(chosen)}. For ${listSome(others.map(label))}, name that folder or add --language.`);
  return chosen;
}

export async function openSubject(
  choice: Choice,
  out: OutFolder,
  log: (line: string) => void,
): Promise<Subject> {
  if (!isFolder(choice.folder))
    throw new UsageError(`${displayPath(choice.folder)} is not a folder. Name the project's folder.`);
  const [folder, outPath] = [realpathSync(choice.folder), realpathSync(out.path)];
  const isBundled = dirname(folder) === join(BUNDLED, "codebases");
  const { top, files, scope } = await readWorkTree(folder, outPath, isBundled ? folder : undefined);
  const project = chooseProject(findProjects(files, choice.overrides, scope), choice, log);

  if (!fitsInTree([...project.files.values()].map(({ bytes }) => bytes.length))) {
    throw new UsageError(
      `${displayPath(join(top, project.root))} is over a task's limit of ${TREE_LIMIT}. Have Git ignore its data and build output.`,
    );
  }

  const { files: filteredFiles, findings } = filterSecrets(project.files, selectCredentialFiles(files));
  out.addSecretFindings(findings);

  const written = writeToolchain(project, outPath);
  const toolchain = await loadToolchain(written);
  const name = basename(join(top, project.root));
  const fromTask = (path: string) => relative(join(outPath, "task"), path);
  return {
    name,
    files: filteredFiles,
    filteredPaths: [...findings.keys()],
    sources: filterTree(
      filteredFiles,
      (path) => project.roleOf(path) === "source" && !toolchain.isProtected(path),
    ),
    toolchain,
    releases: project.plan().releases ?? [],
    hasOwnSetup: choice.overrides.setup !== undefined,
    limits: isAbsolute(written) ? PROJECT_LIMITS : undefined,
    routes: () => ({
      toolchain: isAbsolute(written) ? fromTask(written) : written,
      // A user's project moves on, so its tasks stand on a copy.
      base: isBundled && isWithin(BUNDLED, outPath) ? fromTask(folder) : out.share(name, filteredFiles),
    }),
  };
}
