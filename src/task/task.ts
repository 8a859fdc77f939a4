import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { DEFAULT_LIMITS, type StartOptions } from "../../sandboxes/sandbox.ts";
import { loadToolchain, type Toolchain } from "../../toolchains/toolchain.ts";
import { messageOf, UsageError } from "../base/errors.ts";
import { fingerprint } from "../base/hash.ts";
import { displayPath, isFolder } from "../base/paths.ts";
import { hashTree, readTree, type Tree } from "../base/tree.ts";
import { readUserText, readUserYaml } from "../base/user-files.ts";
import type { Item } from "../run/instrument.ts";
import { DEFAULT_GATES, type Gates, loadGates, TEST_GATE } from "./gates.ts";
import { baseReader, deletedSchema, findBase, type Layer, lay, layerOf, requireDeletable } from "./layer.ts";

const word = z
  .union([z.string().trim().min(1), z.number()])
  .transform((value) => String(value).toLowerCase());
const positive = z.coerce.number().int().positive();

const manifestSchema = z.strictObject({
  toolchain: z.string().trim().min(1),
  base: z.string().trim().optional(),
  difficulty: word.optional(),
  starter_builds: z.boolean().default(true),
  reference_builds: z.boolean().default(true),
  optional_tests: z.array(z.string()).default([]),
  deleted: z
    .strictObject({ starter: deletedSchema, reference: deletedSchema, hidden: deletedSchema })
    .prefault({}),
  tags: z.union([z.array(word), z.string()]).optional(),
  env: z
    .record(
      z.string().regex(/^[A-Za-z_]\w*$/),
      z.union([z.string(), z.number(), z.boolean()]).transform(String),
    )
    .default({}),
  limits: z
    .strictObject({
      memory_mb: positive.min(64).default(DEFAULT_LIMITS.memoryMb),
      disk_mb: positive.default(DEFAULT_LIMITS.diskMb),
      processes: positive.min(16).default(DEFAULT_LIMITS.processes),
      gate_seconds: positive.max(86_400).default(120),
    })
    .prefault({}),
});

export type Task = Item & {
  toolchain: Toolchain;
  sandbox: StartOptions;
  gateSeconds: number;
  /** False for a stub, of which `validate` asks only that it fails. It changes no grade, and so no hash. */
  starterBuilds: boolean;
  prompt: string;
  /** The base with starter/ laid over it. Made on request, since many tasks may share one large base. */
  starter(): Tree;
  reference: Layer;
  hidden: Layer;
  /** Tests that fail or are flaky with the reference, and so count for nothing. */
  optionalTests: string[];
  decoys: Map<string, Tree>;
  gates: Gates;
};

/** A task's parts by their usual names, in whatever letter case they were typed. */
export function partsOf(folder: string): (name: string) => string {
  const names = readdirSync(folder);
  return (name) => {
    const matches = names.filter((each) => each.toLowerCase().replace(/\.yml$/, ".yaml") === name);
    if (matches.length > 1)
      throw new UsageError(`${displayPath(folder)} has ${matches.join(" and ")}. Keep one.`);
    return join(folder, matches[0] ?? name);
  };
}

/** `readBase` lets tasks share the tree of one base. */
export async function loadTask(folder: string, readBase = baseReader()): Promise<Task> {
  const part = partsOf(folder);
  const manifestPath = displayPath(part("task.yaml"));
  const manifest = readUserYaml(part("task.yaml"), manifestSchema);
  const toolchain = await loadToolchain(manifest.toolchain, folder).catch((error) => {
    throw new UsageError(`${manifestPath}: ${messageOf(error)}`, { cause: error });
  });
  const prompt = readUserText(part("prompt.md"), 2 ** 20).trim();
  if (!prompt)
    throw new UsageError(`${displayPath(part("prompt.md"))} is empty. Say in it what the model is to do.`);

  const baseFolder = manifest.base && findBase(manifest.base, folder, manifestPath);
  const readPart = (name: keyof typeof manifest.deleted) =>
    layerOf(isFolder(part(name)) ? readTree(part(name)) : new Map(), manifest.deleted[name]);
  const [base, own] = [baseFolder ? readBase(baseFolder) : new Map(), readPart("starter")];
  const [reference, hidden] = [readPart("reference"), readPart("hidden")];
  if (base.size + own.size === 0) {
    throw new UsageError(
      `${displayPath(part("starter"))} has no files. Put the project there, or name a base.`,
    );
  }
  if (reference.size === 0 && !reference.deleted) {
    throw new UsageError(
      `${displayPath(part("reference"))} has no files. Put the files that solve the task there.`,
    );
  }
  const decoyFolders = isFolder(part("decoys")) ? readdirSync(part("decoys")).sort() : [];
  const decoys = decoyFolders.map((name) => join(part("decoys"), name)).filter(isFolder);

  const { memory_mb, disk_mb, processes, gate_seconds } = manifest.limits;
  const sandbox = { env: manifest.env, limits: { memoryMb: memory_mb, diskMb: disk_mb, processes } };
  const hasGates = existsSync(part("gates.ts"));
  if (hasGates && !manifest.reference_builds) {
    throw new UsageError(
      `${manifestPath}: reference_builds has no effect beside gates.ts. Leave out the build gate there instead.`,
    );
  }
  const starter = () => lay(base, own);
  const files = starter();
  requireDeletable(base, own, `${manifestPath}: deleted.starter`);
  requireDeletable(files, reference, `${manifestPath}: deleted.reference`);
  requireDeletable(files, hidden, `${manifestPath}: deleted.hidden`);
  const askedHash = fingerprint([prompt, hashTree(files), toolchain.name, sandbox]);
  const optionalTests = manifest.optional_tests.toSorted();
  const rare = [
    reference.deleted,
    hidden.deleted,
    optionalTests[0] && optionalTests,
    !manifest.reference_builds,
  ];
  const grading = [
    hashTree(reference),
    hashTree(hidden),
    gate_seconds,
    hasGates && readUserText(part("gates.ts")),
    // Only where used, so that other tasks keep the hashes that stored runs know them by.
    ...(rare.some(Boolean) ? rare : []),
  ];
  const defaultGates = manifest.reference_builds ? DEFAULT_GATES : TEST_GATE;
  return {
    id: basename(folder),
    askedHash,
    hash: fingerprint([askedHash, ...grading]),
    groups: {
      ...(manifest.difficulty && { difficulty: manifest.difficulty }),
      ...(baseFolder && { codebase: basename(baseFolder) }),
      toolchain: toolchain.family,
    },
    toolchain,
    sandbox,
    gateSeconds: gate_seconds,
    starterBuilds: manifest.starter_builds,
    prompt,
    starter,
    reference,
    hidden,
    optionalTests,
    decoys: new Map(decoys.map((path) => [basename(path), readTree(path)])),
    gates: hasGates ? await loadGates(part("gates.ts")) : defaultGates,
  };
}
