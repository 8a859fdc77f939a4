import { existsSync, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { execa } from "execa";
import { withDir } from "tmp-promise";
import { UsageError } from "../../base/errors.ts";
import { displayPath, isWithin } from "../../base/paths.ts";
import { isOnPath } from "../../base/system-packages.ts";
import { type Entry, filterTree, type Tree } from "../../base/tree.ts";
import { withoutGeneratedTasks } from "../out-folder.ts";

/** Left out even where no .gitignore says so. */
const BUILT = ["node_modules/", "__pycache__/", ".venv/", ".pytest_cache/", "/target/", ".DS_Store"];

/** The files that Git does not ignore. An empty repository stands in for a folder that has none. */
function listFiles(folder: string): Promise<string[]> {
  async function list(gitFolder: string) {
    const { stdout, failed, stderr } = await execa(
      "git",
      [
        "-c",
        "core.fsmonitor=false",
        "--git-dir",
        gitFolder,
        "--work-tree",
        folder,
        "ls-files",
        "-zco",
      ].concat(
        "--exclude-standard",
        BUILT.map((name) => `--exclude=${name}`),
      ),
      { cwd: folder, reject: false, env: { GIT_INDEX_FILE: undefined } },
    );
    if (failed)
      throw new UsageError(`Git cannot list ${displayPath(folder)}. Repair the repository: ${stderr}`);
    return stdout.split("\0").filter(Boolean);
  }
  if (existsSync(join(folder, ".git"))) return list(join(folder, ".git"));
  return withDir(({ path }) => execa("git", ["init", "--bare", "--quiet", path]).then(() => list(path)), {
    unsafeCleanup: true,
  });
}

/** Read on first use, since the project may be a small part of a large repository. */
function lazyFile(file: string, kind: Entry["kind"]): Entry {
  let bytes: Buffer | undefined;
  return {
    kind,
    get bytes() {
      bytes ??= kind === "link" ? readlinkSync(file, "buffer") : readFileSync(file);
      return bytes;
    },
  };
}

async function entriesOf(folder: string, prefix = ""): Promise<[string, Entry][]> {
  const entries: [string, Entry][][] = [];
  for (const name of await listFiles(folder)) {
    const [file, path] = [join(folder, name), prefix + name.replace(/\/$/, "")];
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) entries.push([[path, lazyFile(file, "link")]]);
    if (stats?.isFile()) entries.push([[path, lazyFile(file, stats.mode & 0o100 ? "executable" : "file")]]);
    // A submodule.
    if (stats?.isDirectory()) entries.push(await entriesOf(file, `${path}/`));
  }
  return entries.flat();
}

function repositoryAround(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

/** Stored runs hold the patches that solved earlier tasks. */
function withoutRuns(files: Tree): Tree {
  const runs = [...files.keys()].flatMap((path) => /^(.+\/)attempts\.jsonl$/.exec(path)?.[1] ?? []);
  const stored = runs.filter((run) => files.has(`${run}run.json`));
  return filterTree(files, (path) => !stored.some((run) => path.startsWith(run)));
}

/**
 * The repository around `folder` as it is on disk, less what is ignored or an answer.
 * `scope` is the folder's path in it. One that the repository ignores is read alone.
 */
export async function readWorkTree(
  folder: string,
  out: string,
  top = repositoryAround(folder) ?? folder,
): Promise<{ top: string; files: Tree; scope: string }> {
  if (!isOnPath("git")) throw new UsageError("Git is needed, to tell which files are ignored. Install it.");
  const listed = new Map((await entriesOf(top)).sort(([a], [b]) => (a < b ? -1 : 1)));
  const isOut = (path: string) => !isWithin(out, folder) && isWithin(out, join(top, path));
  const files = filterTree(withoutRuns(withoutGeneratedTasks(listed)), (path) => !isOut(path));
  const scope = relative(top, folder) || ".";
  const isIgnored = scope !== "." && ![...files.keys()].some((path) => path.startsWith(`${scope}/`));
  return isIgnored ? readWorkTree(folder, out, folder) : { top, files, scope };
}
