import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf, UsageError } from "../base/errors.ts";
import { displayPath, packageRoot } from "../base/paths.ts";
import { filterTree, hashTree, type Tree } from "../base/tree.ts";
import { lockRun } from "../run/lock.ts";
import { assertNoCredentials } from "./secrets/existing-output.ts";
import type { SecretFindings } from "./secrets/filter.ts";
import { openVerdicts, type Verdicts } from "./verdicts.ts";
import { writeTree } from "./write-tree.ts";

// Names that start with a dot are passed over in the search for tasks.
const STATE = ".generation";
const SHARED = ".shared";
const DRAFT = ".generation-draft";

/** The folder that `--out` names. Only the three hidden folders above, and new tasks, are ever written in it. */
export type OutFolder = {
  path: string;
  verdicts: Verdicts;
  /** The files that the secret filter changed during this command. */
  secretFindings: SecretFindings;
  addSecretFindings(findings: SecretFindings): void;
  /** Stores what many tasks use, such as a base, once. Returns its path from a task's folder, for task.yaml. */
  share(name: string, tree: Tree): string;
  has(id: string): boolean;
  /** Writes a task beside the others, unseen, and returns its folder. It replaces the last draft. */
  draft(files: Tree): string;
  keepDraft(id: string): void;
  close(): void;
};

/** With links followed, as far as the path exists. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

function enclosingStarter(folder: string): string | undefined {
  const isTask = ["task.yaml", "prompt.md"].every((name) => existsSync(join(folder, name)));
  const isBase = basename(folder) === SHARED || folder === join(packageRoot, "tasks/codebases");
  if (isTask || isBase) return folder;
  return dirname(folder) === folder ? undefined : enclosingStarter(dirname(folder));
}

function refusePlace(path: string, source: string | undefined): void {
  const starter = enclosingStarter(realPath(path));
  if (starter) {
    throw new UsageError(
      `--out lies in ${displayPath(starter)}, which is part of a task, so a model could see the answers. Name a folder outside it.`,
    );
  }
  if (source !== undefined && realPath(resolve(source)) === realPath(path)) {
    throw new UsageError(
      `--out is the project itself, so the answers would end up in the starters. Name a new folder, such as ${join(displayPath(path), "mine")}.`,
    );
  }
}

/** A project's files less any tasks that were generated into it, which hold answers. */
export function withoutGeneratedTasks(project: Tree): Tree {
  const marker = new RegExp(`^(.+?/)(?:\\${STATE}/verdicts\\.jsonl$|\\${SHARED}/[0-9a-f]{16}/)`);
  const folders = [...new Set([...project.keys()].flatMap((path) => marker.exec(path)?.[1] ?? []))];
  return filterTree(project, (path) => !folders.some((folder) => path.startsWith(folder)));
}

/** `source` is the project that the tasks are made from. */
export function openOutFolder(folder: string, source?: string): OutFolder {
  const path = resolve(folder);
  refusePlace(path, source);
  const [state, draft] = [join(path, STATE), join(path, DRAFT)];
  let created: string | undefined;
  try {
    created = mkdirSync(state, { recursive: true });
  } catch (error) {
    throw new UsageError(`Cannot write to ${displayPath(path)} (${messageOf(error)}). Name another --out.`);
  }
  const unlock = lockRun(state);
  const verdicts = openVerdicts(join(state, "verdicts.jsonl"));
  const keptIds = verdicts.all().flatMap(({ id, dropped }) => (dropped === undefined ? id : []));
  try {
    assertNoCredentials(path, keptIds);
  } catch (error) {
    unlock();
    throw error;
  }
  const secretFindings: SecretFindings = new Map();
  const removeDraft = () => rmSync(draft, { recursive: true, force: true });
  function writeDraft(files: Tree) {
    removeDraft();
    writeTree(draft, files);
    return draft;
  }

  return {
    path,
    verdicts,
    secretFindings,
    addSecretFindings(findings) {
      for (const [file, action] of findings) secretFindings.set(file, action);
    },
    share(name, tree) {
      const route = `${SHARED}/${hashTree(tree)}/${name}`;
      if (!existsSync(join(path, route))) {
        mkdirSync(dirname(join(path, route)), { recursive: true });
        renameSync(writeDraft(tree), join(path, route));
      }
      return `../${route}`;
    },
    has: (id) => existsSync(join(path, id)),
    draft: writeDraft,
    keepDraft: (id) => renameSync(draft, join(path, id)),
    close() {
      removeDraft();
      unlock();
      // A command that was refused leaves no folder behind.
      if (created && readdirSync(state).length === 0)
        rmSync(readdirSync(path).length === 1 && created !== state ? path : state, { recursive: true });
    },
  };
}
