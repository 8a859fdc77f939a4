import { posix } from "node:path";
import picomatch from "picomatch";
import { stringify } from "smol-toml";
import { z } from "zod";
import bundled, { CLEAN_OWN_CRATES } from "../../../toolchains/rust/toolchain.ts";
import { shellQuote } from "../../base/text.ts";
import { type Tree, textFile } from "../../base/tree.ts";
import { foldersWith, inFolder, isInside, joinPath, nearest, pathFrom, reachedFrom } from "./folders.ts";
import type { Language, Need, Plan, Site } from "./language.ts";
import { copiesOf, readManifest, script, skimManifest, textOf } from "./manifests.ts";

// The two ends of the bundled command, which make the tests write JSON.
const [CARGO, JSON_REPORT] = bundled.test.split(/ test --workspace .* -- /);

const table = z.looseObject({});
const cargoSchema = z.looseObject({
  package: z.looseObject({ name: z.string() }).optional(),
  lib: table.optional(),
  workspace: z
    .looseObject({ members: z.array(z.string()).default([]), package: table.optional() })
    .optional(),
});

const manifestPath = (folder: string) => joinPath(folder, "Cargo.toml");
const crateIn = (files: Tree, folder: string) => skimManifest(files, manifestPath(folder), cargoSchema);

/** Its workspace's members, and the crates that it depends on by path. */
function cratesNamedIn(files: Tree, folder: string, all: string[]): string[] {
  const isMember = picomatch((crateIn(files, folder).workspace?.members ?? []).map((glob) => joinPath(glob)));
  const paths = [...textOf(files, manifestPath(folder)).matchAll(/^(?:(?!#).)*\bpath\s*=\s*["'](.+?)["']/gm)];
  const named = paths.map(([, path = ""]) => joinPath(folder, path));
  return all.filter((other) => named.includes(other) || isMember(pathFrom(folder, other)));
}

/** A manifest that needs no source but an empty library, and that stays the same as tests and examples come and go. */
function reducedManifest(files: Tree, folder: string): string {
  const { bin, test, bench, example, badges, lints, ...manifest } = readManifest(
    files,
    manifestPath(folder),
    cargoSchema,
  );
  if (!manifest.package) return stringify(manifest);
  const isKept = ([key]: [string, unknown]) =>
    /^(name|version|edition|rust-version|resolver|workspace)$/.test(key);
  return stringify({
    ...manifest,
    package: Object.fromEntries(Object.entries(manifest.package).filter(isKept)),
    lib: { ...manifest.lib, path: "empty.rs" },
  });
}

function needOf({ files, packages }: Site): Need | undefined {
  const needs = packages.flatMap((folder) => {
    const crate = readManifest(files, manifestPath(folder), cargoSchema);
    const version = [crate.package, crate.workspace?.package]
      .map((each) => each?.["rust-version"])
      .find((each) => typeof each === "string");
    return version && /^\d+(\.\d+)+$/.test(version) ? { version, file: manifestPath(folder) } : [];
  });
  return needs.sort((a, b) => b.version.localeCompare(a.version, "en", { numeric: true }))[0];
}

function plan(site: Site): Plan {
  const { files, home, packages, scope, overrides } = site;
  const need = needOf(site);
  const inScope = packages.filter((folder) => isInside(scope, folder) || folder === nearest(packages, scope));
  const names = inScope.flatMap((folder) => crateIn(files, folder).package?.name ?? []);
  const selection =
    scope === home || names.length === 0
      ? "--workspace"
      : names.map((name) => `-p ${shellQuote(name)}`).join(" ");
  const selected = (command: string) =>
    inFolder(
      home,
      command.replace("--workspace", () => selection),
    );
  const overridden = `cargo() { command ${CARGO} "$@"; }
${overrides.test}${/ --( |$)/.test(overrides.test ?? "") ? "" : " --no-fail-fast --"} ${JSON_REPORT}`;
  const commands = {
    ...(selected("--workspace") !== "--workspace" && {
      build: selected(bundled.build),
      test: selected(bundled.test),
    }),
    ...(overrides.test && { test: inFolder(scope, overridden) }),
  };
  const manifests = packages.map((folder) => [manifestPath(folder), reducedManifest(files, folder)] as const);
  const hasDependencies = manifests.some(([, text]) => /^\[.*dependencies(\..+\]$|\]\n[^\s[])/m.test(text));
  if (!hasDependencies && !overrides.setup && !overrides.image)
    return { need, definition: { extends: "rust", ...commands } };

  const lock = joinPath(home, "Cargo.lock");
  const config = readManifest(
    files,
    joinPath(home, ".cargo/config.toml"),
    z.object({ registries: table.optional() }),
  );
  const registries = stringify(config);
  return {
    need,
    releases: names.map((name) => `/opt/bench/vendor/${name}`),
    definition: {
      extends: "rust",
      env: {
        CARGO_HOME: "/tmp/home/.cargo",
        CARGO_TARGET_DIR: "/tmp/target",
        CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS: "fallback",
      },
      boot: `${bundled.boot}\n[ ! -d /opt/bench/target ] || cp -R --preserve=timestamps /opt/bench/target /tmp/`,
      ...commands,
      // Cargo writes one if there is none, which is no change of the model's.
      ...(!files.has(lock) && { ignore: [...bundled.ignore, `/${lock}`] }),
    },
    setup: {
      script: script("rust.sh")
        .replace("@HOME@", () => shellQuote(`./${home}`))
        .replace("@CLEAN_OWN_CRATES@", () => CLEAN_OWN_CRATES)
        .replace("@FETCH@", () => overrides.setup ?? "")
        .replace("@SELECTION@", () => selection),
      manifests: new Map([
        ...manifests.map(([path, text]) => [path, textFile(`${text}\n`)] as const),
        ...copiesOf(files, [lock]),
        ...(config.registries ? [[joinPath(home, ".cargo/config.toml"), textFile(registries)] as const] : []),
      ]),
    },
  };
}

export const rust: Language = {
  name: "rust",
  marker: "Cargo.toml",
  words: /\b(cargo|rust)\b/,
  runtime: { name: "rust", image: "rust", range: bundled.runtimes.rust, printVersion: "rustc -V" },
  source: /^(?!(.*\/)?(benches|examples)\/).*\.rs$/,
  manifest: /(^|\/)Cargo\.toml$/,
  lock: /(^|\/)Cargo\.lock$/,
  testFiles: bundled.testFiles,
  testSupport: bundled.testSupport,
  findUnits(files) {
    const all = [...files.keys()].filter((path) => posix.basename(path) === "Cargo.toml").map(posix.dirname);
    const units = foldersWith(files, /^Cargo\.toml$/).map((home) => ({
      home,
      packages: reachedFrom([home], (folder) => cratesNamedIn(files, folder, all)),
    }));
    const workspaces = units.filter(({ home }) => crateIn(files, home).workspace);
    const isMember = (folder: string) =>
      workspaces.some(
        ({ home, packages }) => home !== folder && isInside(home, folder) && packages.includes(folder),
      );
    return units.filter(({ home }) => !isMember(home));
  },
  plan,
};
