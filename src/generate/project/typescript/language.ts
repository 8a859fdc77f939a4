import picomatch from "picomatch";
import semver from "semver";
import { DISARM_NPM, javascript, SCRIPT } from "../../../../toolchains/javascript.ts";
import { UsageError } from "../../../base/errors.ts";
import { oneLine, shellQuote } from "../../../base/text.ts";
import { isForeign, isInside, joinPath } from "../folders.ts";
import type { Language, Need, Plan, Site } from "../language.ts";
import { readManifest, textOf } from "../manifests.ts";
import { installPlan, type Manager, managerOf } from "./install.ts";
import { dependenciesOf, findUnits, packageIn, packageSchema } from "./packages.ts";
import { findRuns, overriddenCommand, runnerIn, testCommand } from "./test-command.ts";

const testFiles = [...javascript.testFiles, `**/{__tests__/**/*,test/*,tests/*,test,spec}.${SCRIPT}`];
const testSupport = [
  ...javascript.testSupport,
  "**/{vitest,vite,jest,babel}.{config,workspace,setup,projects,preset}*",
  `**/{setupTests,setup-tests,jest-setup,vitest-setup,*.test-d}.${SCRIPT}`,
  "**/{*.snap,.babelrc*,.swcrc,.mocharc*,.yarnrc*,.pnpmfile.cjs,pnpm-lock.yaml,pnpm-workspace.yaml,yarn.lock}",
];
const isTest = picomatch(testFiles, { dot: true });

// A runner would start a worker for each of the host's cores, in a sandbox with the memory for a few.
const FEW_WORKERS = ["MAX_WORKERS", "MAX_THREADS", "MAX_FORKS", "MIN_THREADS", "MIN_FORKS"].map((name) => [
  `VITEST_${name}`,
  name.startsWith("MAX") ? "2" : "1",
]);

function needOf({ files, home }: Site, manager: Manager): Need | undefined {
  const file = joinPath(home, "package.json");
  const range = semver.validRange(readManifest(files, file, packageSchema).engines.node);
  const floors = [
    range && semver.minVersion(range)?.version,
    manager.name === "pnpm" && manager.major > 10 && "22.13.0",
  ];
  const [version] = semver.rsort(floors.filter((floor) => typeof floor === "string"));
  return version ? { version, file } : undefined;
}

/** Syntax only, and only where a package keeps its code, since templates and examples need not parse. */
function syntaxCheck({ files, packages, scope }: Site): string {
  const paths = [...files.keys()];
  const sources = packages
    .flatMap((folder) => ["src", "lib", "source"].map((name) => joinPath(folder, name)))
    .filter((folder) => isInside(scope, folder) && paths.some((path) => path.startsWith(`${folder}/`)));
  const where =
    sources.length > 0
      ? sources.map((folder) => shellQuote(`./${folder}`)).join(" ")
      : `${shellQuote(`./${scope}`)} -maxdepth 1`;
  // esbuild does not know Flow's syntax.
  const extension = paths.some((path) => path.endsWith(".flowconfig")) ? "[cm]?tsx?" : "[cm]?[jt]sx?";
  return `find ${where} -regextype posix-extended -regex '.*/(node_modules|_*fixtures_*|templates?)' -prune -o \
-type f -regex '.*\\.${extension}' ! -regex '.*\\.d\\.[cm]?ts' -print0 |
xargs -0r /opt/bench/bin/esbuild --log-level=error --loader:.js=jsx --entry-names='[dir]/[name]-[hash]' --outdir="$(mktemp -d)"`;
}

/** `node:test` is what is left when no runner is recognised, and would fail every test written for another. */
function refuseUnknownRunner({ files, home }: Site, tests: string[]): void {
  const command = packageIn(files, home).scripts.test;
  if (!command || runnerIn(command) || tests.length === 0) return;
  if (tests.some((path) => textOf(files, path).includes("node:test"))) return;
  throw new UsageError(
    `${joinPath(home, "package.json")} runs its tests with \`${oneLine(command)}\`, which is not Vitest, Jest, bun ` +
      'or node:test. Add --test with a command that prints JUnit XML, such as "mocha --reporter xunit".',
  );
}

function plan(site: Site): Plan {
  const { files, packages, scope, overrides } = site;
  const tests = [...files.keys()].filter((path) => isInside(scope, path) && isTest(path) && !isForeign(path));
  const runs = findRuns(site, tests);
  const startsScript = /\b(npm|pnpm|yarn|bun) (run \S+|test)( --)?$/;
  const detected = !overrides.test || startsScript.test(overrides.test) ? runs[0]?.runner : undefined;
  const runner = runnerIn(overrides.test ?? "") ?? detected;
  if (runner === "node" && !overrides.test) refuseUnknownRunner(site, tests);
  const manager = managerOf(site);
  const need = runner === "bun" ? undefined : needOf(site, manager);
  const parent = runner === "bun" ? "bun" : "node";
  const isBundled = runner === parent;
  const hasDependencies = packages.some(
    (folder) => Object.keys(dependenciesOf(packageIn(files, folder))).length > 0,
  );
  if (isBundled && !hasDependencies && scope === "." && !overrides.test && !overrides.setup)
    return { need, definition: { extends: parent } };

  const outputs = packages.flatMap((folder) =>
    ["dist", "coverage"].map((name) => `/${joinPath(folder, name)}`),
  );
  return {
    need,
    setup: installPlan(site, manager),
    releases: packages
      .map((folder) => packageIn(files, folder))
      .flatMap((each) => (each.name && !each.private ? `/opt/bench/project/*node_modules/${each.name}` : [])),
    definition: {
      extends: parent,
      // Unless CI is set, a runner may wait for changes, and writes a missing snapshot and passes.
      env: { CI: "true", ...(runner === "vitest" && Object.fromEntries(FEW_WORKERS)) },
      boot: `cp -RP /opt/bench/links/. .\n${DISARM_NPM}
mkdir -p ~/.config/pnpm && echo manage-package-manager-versions=false >~/.config/pnpm/rc`,
      ...(parent === "node" && { build: syntaxCheck(site) }),
      test: overrides.test ? overriddenCommand(site, overrides.test, runner) : testCommand(site, runs),
      ...(!isBundled && { parseReport: runner ? "jest" : "junit", addCanaries: "jest", testFiles }),
      testSupport: isBundled ? [...testSupport, ...testFiles] : testSupport,
      ignore: [...new Set([...javascript.ignore, ...outputs])],
    },
  };
}

export const typescript: Language = {
  name: "typescript",
  marker: "package.json",
  words: /\b(npm|npx|pnpm|yarn|bun|node|vitest|jest|mocha)\b/,
  runtime: { name: "node", image: "node", range: javascript.runtimes.node, printVersion: "node --version" },
  source: /(?<!\.d)\.[cm]?[jt]sx?$|\.(vue|svelte)$/,
  manifest: /(^|\/)(package\.json|pnpm-workspace\.yaml)$/,
  lock: /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/,
  testFiles,
  testSupport,
  findUnits,
  plan,
};
