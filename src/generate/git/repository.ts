import { basename, resolve } from "node:path";
import { execa } from "execa";
import { UsageError } from "../../base/errors.ts";
import { displayPath, isFolder } from "../../base/paths.ts";
import { oneLine } from "../../base/text.ts";

/** Runs git. Give it only plumbing that reads objects, which runs no hook, filter or diff driver. */
export type Git = (args: string[], input?: string) => Promise<Buffer>;

export type Repository = {
  git: Git;
  /** The top of the work tree, or the bare repository. */
  top: string;
  name: string;
  /** Where in the work tree the user pointed, or ".". */
  folder: string;
  isShallow: boolean;
};

export class GitError extends UsageError {}

/** A hook or an alias that starts bench leaves these set, and they would name another repository. */
const LOCATION = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

function gitIn(folder: string): Git {
  const inherited = Object.entries(process.env).filter(([name]) => !LOCATION.test(name));
  // A partial clone would otherwise fetch what it lacks, and store it.
  const offline = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };
  const env = { ...Object.fromEntries(inherited), ...offline, GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
  return async (args, input = "") => {
    const { stdout, stderr, failed, code, shortMessage } = await execa(
      "git",
      ["-c", "core.fsmonitor=false", ...args],
      {
        cwd: folder,
        env,
        extendEnv: false,
        input,
        encoding: "buffer",
        stripFinalNewline: false,
        maxBuffer: 2 ** 29,
        reject: false,
      },
    );
    if (code === "ENOENT") throw new UsageError("git is not installed. Install it, and try again.");
    if (failed) {
      const cause = oneLine(Buffer.from(stderr).toString() || (shortMessage ?? "")).replace(/^fatal: /, "");
      throw new GitError(`git cannot read ${displayPath(folder)}: ${cause}`);
    }
    return Buffer.from(stdout.buffer, stdout.byteOffset, stdout.length);
  };
}

/** The id of the commit that a name stands for, if it does. */
export async function findCommit(git: Git, name: string): Promise<string | undefined> {
  const answer = await git(["cat-file", "--batch-check"], `${oneLine(name)}^{commit}\n`);
  return /^(\w+) commit \d+\n$/.exec(answer.toString())?.[1];
}

/** `path` is a work tree, a folder in one, or a bare repository. */
export async function openRepository(path: string): Promise<Repository> {
  const start = resolve(path);
  if (!isFolder(start))
    throw new UsageError(
      `${oneLine(path)} is not a folder. Clone the repository, and give the clone's path.`,
    );
  const ask = async (flag: string) => (await gitIn(start)(["rev-parse", flag])).toString().slice(0, -1);
  const isWorkTree = await ask("--is-inside-work-tree").catch((error) => {
    if (!/not a git repository/.test(error.message)) throw error;
    throw new UsageError(
      `${displayPath(start)} is not in a git repository. For a project with no history, use: bench tasks mutate`,
    );
  });
  const top = await ask(isWorkTree === "true" ? "--show-toplevel" : "--absolute-git-dir");
  const git = gitIn(top);
  if (!(await findCommit(git, "HEAD"))) {
    throw new UsageError(
      `${displayPath(top)} has no commit at HEAD. Check out a branch that has some, or use: bench tasks mutate`,
    );
  }
  return {
    git,
    top,
    name: basename(top.replace(/\/?\.git$/, "")),
    folder: (await ask("--show-prefix")).replace(/\/$/, "") || ".",
    isShallow: (await ask("--is-shallow-repository")) === "true",
  };
}
