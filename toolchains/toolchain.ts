import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import picomatch from "picomatch";
import semver from "semver";
import { z } from "zod";
import { REGISTRY_NAMES } from "../sandboxes/host-network.ts";
import { LANGUAGE_NAMES } from "../sandboxes/runtimes/runtime.ts";
import type { Recipe } from "../sandboxes/sandbox.ts";
import { messageOf, UsageError } from "../src/base/errors.ts";
import { fingerprint } from "../src/base/hash.ts";
import { memoize } from "../src/base/memoize.ts";
import { displayPath } from "../src/base/paths.ts";
import { shellQuote } from "../src/base/text.ts";
import { filterTree, hashTree, overlay, readTree, type Tree, textFile } from "../src/base/tree.ts";
import { parseInput, readUserText } from "../src/base/user-files.ts";
import { importUserModule } from "../src/base/user-module.ts";
import { BUNDLED_DIRECTORY, listBundledToolchains } from "./bundled.ts";
import { addJestCanaries, parseJestReport } from "./jest.ts";
import { parseJUnitReport } from "./junit.ts";
import { getFormerRuntimes, migrateSetupScript } from "./migrations.ts";
import { inferRegistries } from "./registries.ts";

export type TestResult = { name: string; status: "passed" | "failed" | "skipped" };

/** `log` is what a person would want to read of the same output. */
export type TestReport = { results: TestResult[]; log: string };

export type TestFile = { path: string; text: string };

const isFunction = (value: unknown) => typeof value === "function";
const patterns = z.array(z.string().min(1, "is empty. Remove it"));

/** A function, or the name of one of ours, since a toolchain outside the package cannot import them. */
function functionOrName<Name extends string, Given>(ours: Record<Name, Given>) {
  const names = Object.keys(ours).map((name) => `"${name}"`);
  return z
    .custom<Given | Name>(
      (value) => isFunction(value) || (typeof value === "string" && Object.hasOwn(ours, value)),
      `must be a function, or ${names.join(" or ")}`,
    )
    .transform((value) => (typeof value === "string" ? ours[value as Name] : value));
}

const rangeSchema = z
  .string('must be in quotes, such as "3.10"')
  .trim()
  .refine(
    (range) => range && semver.validRange(range),
    'must be a version or range, such as "1.27" or ">=22"',
  );
const runtimesSchema = z
  .partialRecord(
    z.enum(LANGUAGE_NAMES),
    rangeSchema,
    `must be an object whose keys are among ${LANGUAGE_NAMES.join(", ")}`,
  )
  .default({});

const definitionSchema = z.strictObject({
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.string()).default({}),
  boot: z.string().default(""),
  version: z.string(),
  runtimes: runtimesSchema,
  registries: z.array(z.enum(REGISTRY_NAMES)).optional(),
  host: z
    .strictObject({
      locate: z.string(),
      packages: z.partialRecord(z.enum(["apt-get", "dnf", "pacman"]), z.string()).default({}),
    })
    .optional(),
  /** Its image is built only by `bench setup` with its name. */
  onRequest: z.boolean().default(false),
  build: z.string(),
  test: z.string(),
  parseReport: functionOrName({ junit: parseJUnitReport, jest: parseJestReport }),
  /** Files to add or replace, so that each test process has a test that fails, named by `newName`. */
  addCanaries: functionOrName({ jest: addJestCanaries }),
  /** Globs of the files that hold tests. */
  testFiles: patterns,
  /** Globs of manifests, test configuration and test data. */
  testSupport: patterns.default([]),
  /** Names left out of a patch, at any depth, or only at the top if they start with a slash. */
  ignore: patterns.default([]),
});

/** The default export of a toolchain folder's toolchain.ts. */
export type ToolchainDefinition = z.input<typeof definitionSchema>;

/** The same, for a toolchain that adds dependencies to another and changes only what it names. */
export type ToolchainExtension = Partial<ToolchainDefinition> & { extends: string };

export type Toolchain = z.output<typeof definitionSchema> &
  Recipe & {
    /** The toolchain at the root of its `extends`, by which tasks are grouped and chosen. */
    family: string;
    hash: string;
    isTestFile(path: string): boolean;
    /** Whether a fix task drops the model's changes to this file. */
    isProtected(path: string): boolean;
  };

function findFolder(name: string, relativeTo: string): string {
  const bundled = listBundledToolchains();
  if (bundled.includes(name.toLowerCase())) return join(BUNDLED_DIRECTORY, name.toLowerCase());
  const folder = resolve(relativeTo, name.replaceAll("\\", "/"));
  if (existsSync(join(folder, "toolchain.ts"))) return folder;
  throw new UsageError(
    `Unknown toolchain "${name}". Use ${bundled.join(", ")}, or a folder with a toolchain.ts.`,
  );
}

const readDefinition = memoize(async (folder: string) => {
  const file = join(folder, "toolchain.ts");
  const { extends: parent, ...own } = await importUserModule(
    file,
    z.looseObject({
      extends: z.string().optional(),
      env: definitionSchema.shape.env,
      runtimes: runtimesSchema,
    }),
  );
  try {
    return { file, own, parentFolder: parent === undefined ? undefined : findFolder(parent, folder) };
  } catch (error) {
    throw new UsageError(`${displayPath(file)}: extends: ${messageOf(error)}`, { cause: error });
  }
});

/** Checked before loading, since toolchains in a circle would wait for each other for ever. */
async function refuseCycle(folder: string, descendants: string[] = []): Promise<void> {
  const { file, parentFolder } = await readDefinition(folder);
  if (!parentFolder) return;
  const chain = [...descendants, folder];
  if (!chain.includes(parentFolder)) return refuseCycle(parentFolder, chain);
  const names = [...chain, parentFolder].map((each) => basename(each)).join(" extends ");
  throw new UsageError(`${displayPath(file)}: extends goes in a circle (${names}). Name another toolchain.`);
}

/** Scripts lose a BOM and CRLF line ends, which bash would take for part of a command. */
function readFiles(folder: string): Tree {
  const files = filterTree(readTree(folder), (path) => !/\.test\.ts$|^(fixtures|node_modules)\//.test(path));
  return new Map(
    [...files].map(([path, entry]) => {
      if (!/^Dockerfile$|\.sh$/.test(path) || entry.kind === "link") return [path, entry];
      return [path, { ...entry, bytes: Buffer.from(migrateSetupScript(readUserText(join(folder, path)))) }];
    }),
  );
}

/** The parent's set-up runs first, from a folder of its own. */
function inheritFiles(parent: Toolchain, own: Tree): Tree {
  const folder = `parent-${parent.name}`;
  const setups = [
    parent.files.has("setup.sh") && `(cd ${shellQuote(folder)} && bash -eu -o pipefail setup.sh)`,
    own.get("setup.sh")?.bytes.toString(),
  ];
  return overlay(
    new Map(
      [...parent.files].map(([path, entry]) => [path === "Dockerfile" ? path : `${folder}/${path}`, entry]),
    ),
    own,
    new Map([["setup.sh", textFile(setups.filter(Boolean).join("\n"))]]),
  );
}

const loadFolder = memoize(async (folder: string): Promise<Toolchain> => {
  await refuseCycle(folder);
  const { file, own, parentFolder } = await readDefinition(folder);
  const parent = parentFolder === undefined ? undefined : await loadFolder(parentFolder);
  const inherited = Object.entries(parent ?? {}).filter(([key]) => key in definitionSchema.shape);
  const all = readFiles(folder);
  const ownRuntimes = { ...getFormerRuntimes(folder, own, all), ...own.runtimes };
  const env = { ...parent?.env, ...own.env };
  const runtimes = { ...parent?.runtimes, ...ownRuntimes };
  const definition = parseInput(
    definitionSchema,
    { ...Object.fromEntries(inherited), ...own, env, runtimes, registries: own.registries },
    displayPath(file),
  );
  // Only what the build reads, so that a change to a parser rebuilds no image.
  const built = filterTree(all, (path) => !/^[^/]+\.ts$/.test(path));
  const files = parent ? inheritFiles(parent, built) : built;
  if (!files.has("Dockerfile"))
    throw new UsageError(`${displayPath(folder)} has no Dockerfile. Add one, or use \`extends\`.`);
  // A Dockerfile of its own supplies the parent's languages, as `--image golang:1.26` does.
  const imageRuntimes = { ...(!built.has("Dockerfile") && parent?.imageRuntimes), ...ownRuntimes };
  const extendsImage =
    parent &&
    !built.has("Dockerfile") &&
    isDeepStrictEqual([runtimes, imageRuntimes], [parent.runtimes, parent.imageRuntimes]);
  const parser = definition.parseReport === parseJestReport ? "jest.ts" : "junit.ts";
  return {
    ...definition,
    name: basename(folder),
    family: parent?.family ?? basename(folder),
    files,
    imageRuntimes,
    registries: [
      ...new Set([
        ...(parent?.registries ?? []),
        ...(definition.registries ?? inferRegistries(runtimes, built)),
      ]),
    ],
    layer: extendsImage ? { parent, files: built } : undefined,
    setupCommand: `bench setup ${shellQuote(dirname(folder) === BUNDLED_DIRECTORY ? basename(folder) : folder)}`,
    // Cached baselines hold test names, which the shared parser makes.
    hash: fingerprint([hashTree(all), parent?.hash, readFileSync(join(BUNDLED_DIRECTORY, parser), "utf8")]),
    isTestFile: picomatch(definition.testFiles, { dot: true }),
    isProtected: picomatch([...definition.testFiles, ...definition.testSupport], { dot: true }),
  };
});

/** A bundled toolchain by name, or the user's own by its path from `relativeTo`. */
export async function loadToolchain(name: string, relativeTo = "."): Promise<Toolchain> {
  return loadFolder(findFolder(name, relativeTo));
}
