import type { Tree } from "../../base/tree.ts";
import { type Candidate, type Dropped, slug } from "../candidate.ts";
import { isInside } from "../project/folders.ts";
import type { Overrides } from "../project/language.ts";
import { createSecretFilter } from "../secrets/filter.ts";
import { type Commit, listCommits, readCommits, subjectOf } from "./commits.ts";
import type { Repository } from "./repository.ts";
import { type Change, screener } from "./screen.ts";
import { type TreeReader, treeReader } from "./trees.ts";

type Search = {
  repository: Repository;
  overrides: Overrides;
  makeTask(change: Change, message: string): Promise<Tree | Dropped>;
};

/** Every value that the filter finds in files matches this. An issue reference, as in `Fix (#12)`, does not. */
const POSSIBLE_CREDENTIAL = /[!@]|[^\s(]#|#\D|(?<!#\d*)\d|#\d+[a-z]|[a-z]{16}/i;
const RANDOM_CASE = /[a-z][A-Z]{2}/;

/** The title goes into the id, which is printed and stored even for a dropped commit. */
async function getRedactedTitle({ id, parents, message }: Commit, readTree: TreeReader): Promise<string> {
  // A forge's merge has the title of the pull request in its body.
  const title = subjectOf({ message: message.replace(/^Merge pull request .*\n+/, "") });
  const trees: Tree[] = [];
  // Reading the files of every commit would be slow.
  if (POSSIBLE_CREDENTIAL.test(title) || RANDOM_CASE.test(title)) {
    for (const revision of [id, ...parents.slice(0, 1)]) {
      const tree = await readTree(revision);
      if (!("dropped" in tree)) trees.push(tree);
    }
  }
  return createSecretFilter(...trees).redactText(title);
}

/** Those of the commits that touch the repository's folder. */
export async function* candidatesOf(
  ids: string[],
  { repository, overrides, makeTask }: Search,
): AsyncGenerator<Candidate> {
  const { git, folder } = repository;
  const readTree = treeReader(repository);
  const screen = screener(repository, overrides, readTree);
  const mainLine = new Set(await listCommits(git, ["--first-parent", "HEAD"]));

  /** A branch that has its fix and its tests in separate commits counts as one change. */
  async function makeFromMerge(merge: Commit): Promise<Tree | Dropped> {
    if (!mainLine.has(merge.id)) return { dropped: "it is a merge into a side branch" };
    const change = await screen(merge);
    if ("dropped" in change) return change;
    const branch = await listCommits(git, ["--no-merges", "--reverse", merge.id, `^${merge.parents[0]}`]);
    const messages = [merge.message];
    for await (const commit of readCommits(git, branch)) {
      if (!("dropped" in (await screen(commit))))
        return { dropped: "it merges commits that are tried alone" };
      messages.push(commit.message);
    }
    return makeTask(change, [...new Set(messages.join("\n\n").split("\n\n"))].join("\n\n"));
  }

  const seen = new Set<string>();
  for await (const commit of readCommits(git, ids)) {
    if (folder !== "." && commit.parents[0] && !commit.paths.some((path) => isInside(folder, path))) continue;
    // Two tasks with one fix would count as two pieces of evidence.
    const key = [commit.authored, subjectOf(commit), ...commit.paths].join("\0");
    const isCopy = seen.has(key);
    seen.add(key);
    yield {
      id: [commit.id.slice(0, 8), slug(await getRedactedTitle(commit, readTree))].filter(Boolean).join("-"),
      async make() {
        if (isCopy) return { dropped: "it was cherry-picked, and the copy is tried" };
        if (commit.parents.length > 1) return makeFromMerge(commit);
        const change = await screen(commit);
        return "dropped" in change ? change : makeTask(change, commit.message);
      },
    };
  }
}
