import { stringify } from "yaml";
import { type Tree, textFile } from "../base/tree.ts";

export type Dropped = {
  /** A short phrase that many candidates share, since the summary counts by it. */
  dropped: string;
  detail?: string;
  /** The network or the machine may be to blame, so the next run tries again. */
  provisional?: boolean;
};

/** Ends a generation, since every candidate would fail `validate` for it. */
export const NO_CANARIES =
  "The test command does not report the tests that bench adds to catch a forged report, so no task could be graded. " +
  "Give a --test that chooses tests by file or folder, not by name.";

/** Something that may become a task. */
export type Candidate = {
  /** The name of the task's folder. It must be the same on every run. */
  id: string;
  /** The files of the task's folder. Not called if the verdict is known. Throws if the machine is at fault. */
  make(): Promise<Tree | Dropped>;
};

type Parts = {
  /** The keys of task.yaml. Those that are undefined are left out. */
  manifest: { toolchain: string } & Record<string, unknown>;
  prompt: string;
  starter: Tree;
  reference: Tree;
  hidden?: Tree;
};

export function taskFiles({ manifest, prompt, ...folders }: Parts): Tree {
  return new Map([
    ["task.yaml", textFile(stringify(manifest))],
    ["prompt.md", textFile(`${prompt.trim()}\n`)],
    ...Object.entries(folders).flatMap(([folder, tree]) =>
      [...(tree ?? [])].map(([path, entry]) => [`${folder}/${path}`, entry] as const),
    ),
  ]);
}

/** Text as part of an id: lower-case letters, digits and hyphens. */
export function slug(text: string, length = 40): string {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return (words ?? []).join("-").slice(0, length).replace(/-$/, "");
}
