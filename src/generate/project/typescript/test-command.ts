import { posix } from "node:path";
import node from "../../../../toolchains/node/toolchain.ts";
import { shellQuote } from "../../../base/text.ts";
import { inFolder, isInside, joinPath, nearest, pathFrom } from "../folders.ts";
import type { Site } from "../language.ts";
import { textOf } from "../manifests.ts";
import { dependenciesOf, packageIn } from "./packages.ts";

type Runner = "vitest" | "jest" | "bun" | "node";

/** One start of a test runner. `only` narrows it to a folder below. */
export type Run = { runner: Runner; folder: string; command: string; only?: string };

const RUNNER_IN_COMMAND: [Runner, RegExp][] = [
  ["vitest", /(^|[\s/])vitest(\.mjs|\/\S+)?(\s|$)/],
  ["jest", /(^|[\s/])jest(\.js)?(\s|$)|\breact-scripts test\b/],
  ["bun", /\bbun test\b/],
  ["node", /^(?=.*\b(node|tsx)\b).* --test\b/m],
];

export const runnerIn = (command: string) => RUNNER_IN_COMMAND.find(([, words]) => words.test(command))?.[0];

/** Flags that wait for a person, measure something else, or change the report or how many processes run. */
const UNWANTED =
  /(?<!\s)\s+(--(coverage|typecheck)\S*|--(watch|watchAll|ui|runInBand|ci|collectCoverage|bail|updateSnapshot|update)(=\S+)?|-[iu]|--(reporters?|outputFile\S*?|maxWorkers)[= ]\S+|watch|dev)(?=\s|$)/g;

/** The part of a package's test script that starts its runner, with the project's own flags and variables. */
function scriptedRun({ files }: Site, folder: string): Run | undefined {
  const { scripts } = packageIn(files, folder);
  const names = [
    "test",
    "test:unit",
    ...Object.keys(scripts).filter((name) => /^(test|unit|vitest|jest)/.test(name)),
  ];
  for (const part of names.flatMap((name) => scripts[name]?.split(/&&|\|\||;/) ?? [])) {
    const runner = runnerIn(part);
    if (runner && !/^\s*(turbo|lerna|nx)\b|\s(-r|--recursive|--filter|--workspaces)\b/.test(part)) {
      const command = part.trim().replace(/^(npx|bunx|(pnpm|yarn)( exec)?) +(?=(vitest|jest)(\s|$))/, "");
      return { runner, folder, command: command.replace(UNWANTED, "") };
    }
  }
}

function installedRunner({ files }: Site, folder: string): Runner | undefined {
  const dependencies = dependenciesOf(packageIn(files, folder));
  return (["vitest", "jest"] as const).find((name) => name in dependencies);
}

const RUNNER_CONFIG = /^(vitest|vite|jest)\.(config|workspace)\.\w+$/;

function configIn({ files }: Site, folder: string): string {
  const paths = [...files.keys()].filter(
    (path) => posix.dirname(path) === folder && RUNNER_CONFIG.test(posix.basename(path)),
  );
  return [...paths, joinPath(folder, "package.json")].map((path) => textOf(files, path)).join("\n");
}

/** One run at the top if the project has one there, and otherwise one in each package that has tests. */
export function findRuns(site: Site, tests: string[]): Run[] {
  const { files, home, packages, scope } = site;
  const narrowed = (run: Run) =>
    isInside(scope, run.folder) ? run : { ...run, only: pathFrom(run.folder, scope) };
  const owners = new Set(tests.map((path) => nearest(packages, path) ?? home));
  const top = scriptedRun(site, home);
  if (top) return [narrowed(top)];
  const guessed = (folder: string): Run | undefined => {
    const runner = installedRunner(site, folder) ?? installedRunner(site, home);
    return runner && { runner, folder, command: runner };
  };
  const scripted = [...owners].sort().flatMap((folder) => scriptedRun(site, folder) ?? []);
  const runs =
    scripted.length > 0
      ? scripted
      : [...(guessed(home) ? [home] : owners)].flatMap((each) => guessed(each) ?? []);
  // Only these two write reports that can be read one after another.
  const joinable = runs.filter(({ runner }) => runner === "vitest" || runner === "jest");
  if (joinable.length > 0) return joinable.map(narrowed);
  const usesBun = runs[0]?.runner === "bun" || tests.some((path) => textOf(files, path).includes("bun:test"));
  return [narrowed({ runner: usesBun ? "bun" : "node", folder: home, command: "" })];
}

/** Packages that others import by an entry point which only a build makes, each after those that it needs. */
function packagesToBuild(site: Site, runs: Run[]): string[] {
  const { files, packages, home, scope } = site;
  const configs = [home, ...runs.map(({ folder }) => folder)].map((folder) => configIn(site, folder));
  if (configs.some((text) => /\b(alias|moduleNameMapper|tsconfigPaths|conditions)\b/.test(text))) return [];
  const manifests = new Map(packages.map((folder) => [folder, packageIn(files, folder)]));
  const needs = (folder: string) => {
    const wanted = dependenciesOf(packageIn(files, folder));
    return packages.filter((other) => Object.hasOwn(wanted, manifests.get(other)?.name ?? ""));
  };
  const [seen, order] = [new Set<string>(), [] as string[]];
  const visit = (folder: string) => {
    if (seen.has(folder)) return;
    seen.add(folder);
    needs(folder).forEach(visit);
    order.push(folder);
  };
  const tested = packages.filter((folder) => isInside(scope, folder) || folder === nearest(packages, scope));
  tested.flatMap(needs).forEach(visit);
  return order.filter((folder) => {
    const { main, exports, scripts } = packageIn(files, folder);
    const entries = JSON.stringify([exports ?? main]).match(/(?<=")[^"*]+\.[cm]?js(?=")/g) ?? [];
    return scripts.build && entries.some((entry) => !files.has(joinPath(folder, entry)));
  });
}

/** Makes a command that ends with the runner write its report to the file $report. */
function reportFlags(runner: "vitest" | "jest" | "bun", canBail: boolean): string {
  if (runner === "bun") return '--reporter=junit --reporter-outfile="$report"';
  // Its own reporter would print the canaries' source, so only a crash is shown.
  if (runner === "jest")
    return '--ci --bail=0 --runInBand --coverage=false --silent --json --outputFile="$report" --reporters=/opt/bench/quiet.cjs';
  return `${canBail ? "--bail=0 " : ""}--coverage.enabled=false --reporter=json --outputFile="$report"`;
}

function scriptOf(site: Site, { runner, folder, command, only }: Run): string {
  if (runner === "node") return inFolder(joinPath(folder, only ?? "."), node.test);
  const filter = only ? ` ${shellQuote(runner === "bun" ? `./${only}/` : `${only}/`)}` : "";
  const flags = reportFlags(runner, /\bbail\b/.test(configIn(site, folder)));
  return inFolder(folder, reporting(`${command || "bun test"}${filter} ${flags}`, site.home));
}

function reporting(command: string, home: string): string {
  return `PATH=$PWD/node_modules/.bin:${shellQuote(joinPath("/workspace", home, "node_modules/.bin"))}:$PATH report=$(mktemp)
${command}
status=$?; echo; cat "$report"; echo; exit $status`;
}

export function testCommand(site: Site, runs: Run[]): string {
  const builds = packagesToBuild(site, runs).map(
    (folder) => `log=$(cd ${shellQuote(`./${folder}`)} && npm run build 2>&1) || echo "$log"`,
  );
  const scripts = runs.map((run) => scriptOf(site, run));
  const all =
    scripts.length === 1 ? scripts : [...scripts.map((each) => `(${each}) || failed=1`), "exit $((failed))"];
  return [...builds, ...all].join("\n");
}

/** The user's own command, with the flags that make `runner` report. Any other must print JUnit XML itself. */
export function overriddenCommand(
  { home, scope }: Site,
  command: string,
  runner: Runner | undefined,
): string {
  if (runner === "node")
    return inFolder(
      scope,
      `export NODE_OPTIONS="$NODE_OPTIONS --test-reporter=/opt/bench/reporter.mjs"\n${command}`,
    );
  const separator = /\bnpm (run \S+|test)$/.test(command) ? " --" : "";
  return inFolder(
    scope,
    reporting(runner ? `${command}${separator} ${reportFlags(runner, false)}` : command, home),
  );
}
