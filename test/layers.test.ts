import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { packageRoot } from "../src/base/paths.ts";

const read = (file) => readFileSync(join(packageRoot, file), "utf8");
const partOf = (file) => file.replace(/^src\//, "").split("/")[0];

const sources = glob.sync("{src,instruments,sandboxes,toolchains}/**/*.ts", {
  cwd: packageRoot,
  ignore: ["**/*.test.ts", "**/fixtures/**"],
});

test("only src/cli uses the signals, exit, arguments and terminal of the process", () => {
  const pattern = /\bprocess\.(on|once|exit|exitCode|argv|stdin|stdout|stderr)\b/;
  expect(sources.filter((file) => partOf(file) !== "cli" && pattern.test(read(file))).sort()).toEqual([
    // The source text of a child process.
    "sandboxes/runtimes/conda-solver.ts",
    // Asks before it installs a system package.
    "src/base/system-packages.ts",
  ]);
});

test("imports point the way that the architecture page says", () => {
  const layers = /Imports point one way:([^.]+)/.exec(read("docs/architecture.md"))[1].split("→");
  const depthOf = (file) => layers.findIndex((layer) => layer.includes(`\`${partOf(file)}\``));
  const imports = sources.flatMap((file) =>
    [...read(file).matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)].map(([, path]) => [
      file,
      join(dirname(file), path),
    ]),
  );
  expect(imports.length).toBeGreaterThan(500);
  expect(sources.filter((file) => depthOf(file) < 0)).toEqual([]);
  expect(imports.filter(([from, to]) => partOf(from) !== partOf(to) && depthOf(to) <= depthOf(from))).toEqual(
    [],
  );
});
