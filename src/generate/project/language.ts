import type { LanguageName } from "../../../sandboxes/runtimes/runtime.ts";
import type { ToolchainExtension } from "../../../toolchains/toolchain.ts";
import type { Tree } from "../../base/tree.ts";

/** What the user says in place of what is detected. */
export type Overrides = { image?: string; setup?: string; test?: string };

/** Folders that are built together, by their paths in the tree. */
export type Unit = {
  /** Holds the main manifest. */
  home: string;
  /** The folders of all its manifests: its own, its workspace's members' and its local dependencies'. */
  packages: string[];
};

/** A unit as a sandbox sees it. `scope` is the folder whose tests run. */
export type Site = Unit & { files: Tree; scope: string; overrides: Overrides };

/** The oldest version of the language that will do, and the file that says so. */
export type Need = { version: string; file: string };

export type Plan = {
  /** Plain data. With nothing but `extends`, and no `setup`, the bundled toolchain is enough. */
  definition: ToolchainExtension;
  /** Runs among `manifests`, which never include source. */
  setup?: { script: string; manifests: Tree; helpers?: Tree };
  /** Where in the toolchain's home a published copy of the project would be, as patterns for `find -path`. */
  releases?: string[];
  need?: Need;
};

export type Language = {
  name: "go" | "rust" | "python" | "typescript";
  /** What marks a project, for a message. */
  marker: string;
  /** Words by which an override shows that it is meant for this language. */
  words: RegExp;
  /** `image` is the official image's name, for --image. `range` is the bundled toolchain's. */
  runtime: { name: LanguageName; image: string; range: string; printVersion: string };
  source: RegExp;
  manifest: RegExp;
  lock: RegExp;
  testFiles: string[];
  testSupport: string[];
  findUnits(files: Tree): Unit[];
  plan(site: Site): Plan;
};
