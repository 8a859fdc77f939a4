import { UsageError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { findCommit, type Git } from "./repository.ts";

export type Commit = {
  id: string;
  /** None for the first commit, and at the edge of a shallow clone. */
  parents: string[];
  /** When it was written, which a cherry-pick leaves as it was. */
  authored: string;
  message: string;
  /** What differs from the first parent. A rename gives both of its paths. */
  paths: string[];
};

/** So that a long history is read only as far as it is needed. */
const PAGE = 500;

/** The arguments of rev-list for `--since`. git would take any text for a date, so it is checked here. */
export async function sinceArguments(git: Git, since: string | undefined): Promise<string[]> {
  if (since === undefined) return [];
  const isDay = /^\d{4}-\d\d-\d\d$/.test(since) && new Date(since).toJSON()?.startsWith(since);
  if (isDay) return [`--max-age=${Math.max(0, Date.parse(since) / 1000)}`];
  const [, count, unit] = /^(\d+)[ .]?(day|week|month|year)s?(?:[ .]ago)?$/i.exec(since) ?? [];
  if (count) return [`--since=${count} ${unit} ago`];
  const commit = await findCommit(git, since);
  if (commit) return [`^${commit}`];
  throw new UsageError(
    `--since is "${oneLine(since)}". Give a day such as 2025-06-30, an age such as "6 months", or a tag, branch or commit of the repository.`,
  );
}

export async function listCommits(git: Git, range: string[]): Promise<string[]> {
  const ids = await git(["rev-list", "--topo-order", ...range, "--"]);
  return ids.toString().split("\n").filter(Boolean);
}

async function describe(git: Git, ids: string[]): Promise<Commit[]> {
  const format = ["--format=%x00%H%x00%P%x00%at%x00%B%x00", "--encoding=UTF-8"];
  const log = await git(["rev-list", "--no-walk=unsorted", ...format, "--stdin"], `${ids.join("\n")}\n`);
  const records = log.toString().matchAll(/\0(\w+)\0([\w ]*)\0(\d*)\0([^\0]*)\0/g);
  const commits = [...records].map(
    ([, id = "", parents = "", authored = "", message = ""]): Commit => ({
      id,
      parents: parents.split(" ").filter(Boolean),
      authored,
      message: message.trim(),
      paths: [],
    }),
  );

  const pairs = commits.flatMap(({ id, parents: [parent] }) => (parent ? `${id} ${parent}\n` : []));
  const flags = ["-r", "-z", "--raw", "--no-renames", "--ignore-submodules=all"];
  const diffs = await git(["diff-tree", "--stdin", ...flags], pairs.join(""));
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  let current: Commit | undefined;
  for (const [, path, id = ""] of diffs.toString().matchAll(/:[^\0]+\0([^\0]+)\0|(\w+)\0/g)) {
    if (path === undefined) current = byId.get(id);
    else current?.paths.push(path);
  }
  return commits;
}

export async function* readCommits(git: Git, ids: string[]): AsyncGenerator<Commit> {
  for (let start = 0; start < ids.length; start += PAGE)
    yield* await describe(git, ids.slice(start, start + PAGE));
}

export const subjectOf = ({ message }: Pick<Commit, "message">) => message.split("\n", 1)[0] ?? "";
