import bundled from "../../../toolchains/go/toolchain.ts";
import { shellQuote } from "../../base/text.ts";
import type { Tree } from "../../base/tree.ts";
import { foldersWith, inFolder, isInside, joinPath, nearest, pathFrom, reachedFrom } from "./folders.ts";
import type { Language, Plan, Site } from "./language.ts";
import { copiesOf, script, textOf } from "./manifests.ts";

const MANIFESTS = ["go.mod", "go.sum", "go.work", "go.work.sum"];

const read = (files: Tree, folder: string, name: string) =>
  textOf(files, joinPath(folder, name)).replace(/\/\/.*/g, "");

/** The modules that a go.work uses, or that a go.mod puts in place of published ones. */
function modulesNamedIn(files: Tree, folder: string, name: string): string[] {
  const paths = read(files, folder, name).matchAll(
    /(?:=>|^[ \t]*use\b|^)[ \t]*(?:"([^"\n]+)"|([^\s()>]+))[ \t]*$/gm,
  );
  return [...paths]
    .map(([, quoted, bare]) => joinPath(folder, quoted ?? bare ?? ""))
    .filter((module) => files.has(joinPath(module, "go.mod")));
}

function plan({ files, home, packages, scope, overrides }: Site): Plan {
  const isWorkspace = files.has(joinPath(home, "go.work"));
  // In a workspace, `./...` stops at the edge of each module.
  const used = isWorkspace ? modulesNamedIn(files, home, "go.work") : [home];
  const tested = [...(nearest(used, scope) ? [scope] : []), ...used.filter((each) => isInside(scope, each))];
  const patterns = [...new Set(tested)]
    .map((folder) => shellQuote(`./${joinPath(pathFrom(home, folder), "...")}`))
    .join(" ");
  const inScope = (command: string) =>
    inFolder(
      home,
      command.replace("./...", () => patterns),
    );
  const file = joinPath(home, isWorkspace ? "go.work" : "go.mod");
  const version = /^[ \t]*go\s+(\d+(?:\.\d+)+)/m.exec(textOf(files, file))?.[1];
  const isVendored = files.has(joinPath(home, "vendor/modules.txt"));
  const requires = packages.some((folder) => /^[ \t]*require\b/m.test(read(files, folder, "go.mod")));
  const fetch = overrides.setup ?? (requires && !isVendored ? "go mod download" : undefined);
  return {
    need: version ? { version, file } : undefined,
    definition: {
      extends: "go",
      ...(fetch && { env: { GOMODCACHE: "/opt/bench/go-modules", GOFLAGS: "-modcacherw -buildvcs=false" } }),
      ...(inScope("./...") !== "./..." && { build: inScope(bundled.build), test: inScope(bundled.test) }),
      ...(overrides.test && { test: inFolder(scope, `${overrides.test} -json -vet=off -count=1`) }),
    },
    setup: fetch
      ? {
          script: inFolder(
            home,
            script("go.sh").replace("@FETCH@", () => fetch),
          ),
          manifests: copiesOf(
            files,
            packages.flatMap((folder) => MANIFESTS.map((name) => joinPath(folder, name))),
          ),
        }
      : undefined,
  };
}

export const go: Language = {
  name: "go",
  marker: "go.mod",
  words: /\bgo (test|mod)\b|\bgolang\b/,
  runtime: { name: "go", image: "golang", range: bundled.runtimes.go, printVersion: "go version" },
  source: /\.go$/,
  manifest: /(^|\/)go\.(mod|work)$/,
  lock: /(^|\/)go\.(work\.)?sum$/,
  testFiles: bundled.testFiles,
  testSupport: bundled.testSupport,
  findUnits(files) {
    const workspaces = foldersWith(files, /^go\.work$/);
    const alone = foldersWith(files, /^go\.mod$/).filter((module) => !nearest(workspaces, module));
    return [...workspaces, ...alone].map((home) => ({
      home,
      packages: reachedFrom([home, ...modulesNamedIn(files, home, "go.work")], (folder) =>
        modulesNamedIn(files, folder, "go.mod"),
      ),
    }));
  },
  plan,
};
