import { textFile } from "../../../base/tree.ts";
import { findProjects } from "../../project/find-projects.ts";
import { toolchainFor } from "../../project/write-toolchain.ts";

/** The toolchain of a made-up project that has the dependencies of many exercises, so that one image serves all. */
export function sharedToolchain(files: [path: string, text: string][]) {
  const [project] = findProjects(new Map(files.map(([path, text]) => [path, textFile(text)])));
  if (!project) throw new Error(`No project was found in ${files.map(([path]) => path).join(", ")}.`);
  return toolchainFor(project);
}
