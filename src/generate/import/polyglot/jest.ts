import { dependenciesOf, packageIn } from "../../project/typescript/packages.ts";
import type { Exercise } from "./exercises.ts";
import type { Environment } from "./languages.ts";
import { sharedToolchain } from "./shared-toolchain.ts";

/** No test needs these, and they are most of the download. */
const FOR_EDITORS = /eslint|prettier|^@types\//;

export function jestEnvironments(all: Exercise[]): () => Environment {
  const wanted = all.flatMap(({ visible }) => Object.entries(dependenciesOf(packageIn(visible, "."))));
  const devDependencies = Object.fromEntries(wanted.filter(([name]) => !FOR_EDITORS.test(name)).sort());
  const toolchain = sharedToolchain([
    ["package.json", JSON.stringify({ devDependencies, scripts: { test: "jest" } })],
    ["exercise.spec.js", ""],
  ]);
  return () => ({ toolchain });
}
