import type { Tree } from "../../base/tree.ts";
import type { Dropped } from "../candidate.ts";
import { languageOf } from "../mutate/syntax.ts";
import { withoutGeneratedTasks } from "../out-folder.ts";
import { findProjects, type Project } from "../project/find-projects.ts";
import { isInside, pathFrom, subtree } from "../project/folders.ts";
import type { Overrides } from "../project/language.ts";
import { createSecretFilter, type SecretFilter, selectCredentialFiles } from "../secrets/filter.ts";
import type { Commit } from "./commits.ts";
import type { Repository } from "./repository.ts";
import { hideInlineTests } from "./rust-tests.ts";
import { addedLines, type Parts, splitCommit } from "./split.ts";
import type { TreeReader } from "./trees.ts";

/** A larger change is more than a message and some failures can describe. */
const MAX_ADDED_LINES = 300;

const NO_SOURCE = { dropped: "it changes no source" };
const NO_TEST = { dropped: "it changes no test" };

/** These seldom change behaviour, and often bring a new lock file, which is slow to install. */
const CHORE = /^(chore|style|docs|ci|build)(\(.*?\))?:/i;

const looksLikeTest = (path: string) => /test|spec|fixture|snap/i.test(path);

/** `parent` is the project as it was, on which the starter is built. It and `parts` have passed `secretFilter`. */
export type Change = { project: Project; parent: Tree; parts: Parts; secretFilter: SecretFilter };

function changeIn(project: Project, before: Tree, after: Tree): Change | Dropped {
  const unfilteredParent = subtree(before, project.root);
  const secretFilter = createSecretFilter(
    unfilteredParent,
    project.files,
    ...[before, after].map(selectCredentialFiles),
  );
  const parent = secretFilter.filterFiles(unfilteredParent);
  const split = splitCommit(parent, secretFilter.filterFiles(project.files), project);
  const parts = project.language === "rust" ? hideInlineTests(split) : split;
  if ("dropped" in parts) return parts;
  const { starter, reference, hidden } = parts;
  const isSource = (path: string) => project.roleOf(path) === "source";
  if (![...reference.keys(), ...(reference.deleted ?? [])].some(isSource)) return NO_SOURCE;
  if (![...hidden.keys()].some((path) => isInside(project.scope, path) && looksLikeTest(path)))
    return NO_TEST;
  if (![...parent.keys()].some(isSource)) return { dropped: "it starts the project" };
  if (addedLines(starter, reference).length > MAX_ADDED_LINES)
    return { dropped: `its fix adds more than ${MAX_ADDED_LINES} lines` };
  return { project, parent, parts, secretFilter };
}

/** Finds the fix and the tests in a commit, without running anything. */
export function screener(repository: Repository, overrides: Overrides, readTree: TreeReader) {
  return async ({ id, parents: [parent], paths, message }: Commit): Promise<Change | Dropped> => {
    if (!parent)
      return {
        dropped: repository.isShallow ? "the shallow clone lacks its parent" : "it is the first commit",
      };
    // Most commits end here, before their files are read.
    const own = paths.filter((path) => isInside(repository.folder, path));
    if (!own.some(languageOf)) return NO_SOURCE;
    if (!own.some((path) => looksLikeTest(path) || path.endsWith(".rs"))) return NO_TEST;
    if (CHORE.test(message)) return { dropped: "its subject marks it as a chore" };

    const after = await readTree(id);
    if ("dropped" in after) return after;
    const before = await readTree(parent);
    if ("dropped" in before) return before;
    const projects = findProjects(withoutGeneratedTasks(after), overrides, repository.folder);
    if (projects.length === 0) return { dropped: "it has no project that bench knows" };
    const changes = projects
      .filter(({ root, roleOf }) =>
        own.some((path) => isInside(root, path) && roleOf(pathFrom(root, path)) === "source"),
      )
      .map((project) => changeIn(project, withoutGeneratedTasks(before), after));
    return changes.find((change) => !("dropped" in change)) ?? changes[0] ?? NO_SOURCE;
  };
}
