import { chmodSync, existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import semver from "semver";
import { LANGUAGES } from "../../../sandboxes/runtimes/languages.ts";
import { DEFAULT_LIMITS } from "../../../sandboxes/sandbox.ts";
import { shellQuote } from "../../base/text.ts";
import { hashTree, type Tree, textFile } from "../../base/tree.ts";
import { filterManifests } from "../secrets/filter.ts";
import { writeTree } from "../write-tree.ts";
import type { Project } from "./find-projects.ts";
import type { Need } from "./language.ts";
import { script } from "./manifests.ts";

/** Real projects are larger than the bundled ones. */
export const PROJECT_LIMITS = { ...DEFAULT_LIMITS, memoryMb: 4096, diskMb: 2048 };

/** Prints the version of the language in the user's --image, or fails with the tag of a newer one. */
function formatVersionCheck(
  { name, image, printVersion }: Project["runtime"],
  { version, file }: Need,
): string {
  const { title } = LANGUAGES[name];
  const tag = version.replace(/^(1\.\d+|3\.\d+|\d+).*/, "$1");
  const advice = `Use --image ${image}:${tag}, or leave out --image.`;
  return `found=$(${printVersion} | grep -oE '[0-9]+(\\.[0-9]+)+' | sed -n 1p)
printf '%s\\n' ${version} "$found" | sort -CV ||
  { echo ${shellQuote(`${file} needs ${title} ${version} or later, and the image has`)} "\${found:-none}. ${advice}"; exit 1; }
echo "${title} $found"`;
}

/** A command that prints the first of a plan's `releases` that the dependencies hold. */
export function findRelease(releases: string[]): string {
  const tests = releases.map((path) => `-path ${shellQuote(path)}`).join(" -o ");
  return `find /opt/bench -type d \\( ${tests} \\) -print -quit`;
}

function releaseCheck(releases: string[]): string {
  return releases.length > 0 ? script("no-release.sh").replace("@FIND@", () => findRelease(releases)) : "";
}

/** The files of the project's toolchain folder, or the name of the bundled toolchain that is enough. */
export function toolchainFor({ plan, runtime, roleOf, overrides }: Project): Tree | string {
  const { image } = overrides;
  const { definition, setup, releases = [], need } = plan();
  const isTooNew = need && !semver.subset(runtime.range, `>=${need.version}`);
  if (!setup && !image && !isTooNew && Object.keys(definition).length === 1) return definition.extends;

  // Written even where it is the parent's, so that the tasks keep their version when the default moves on.
  const runtimes = image ? undefined : { [runtime.name]: isTooNew ? `>=${need.version}` : runtime.range };
  const check = image && need ? formatVersionCheck(runtime, need) : undefined;
  const inImage = `[ "$BENCH_IMAGE" ] || { echo "These tasks were made with --image ${image}, which needs Docker."; exit 1; }`;
  const version = image ? `${inImage}\n${check ?? runtime.printVersion}` : undefined;
  // A lock file that the install does not read, such as one in docs/ or fuzz/, pins nothing.
  const isPinned =
    overrides.setup || [...(setup?.manifests.keys() ?? [])].some((path) => roleOf(path) === "lock");
  const steps = [
    check,
    setup && `mkdir -p project && cd project\n${setup.script}`,
    !isPinned && releaseCheck(releases),
  ]
    .filter(Boolean)
    .join("\n");
  const texts = {
    "toolchain.ts": `export default ${JSON.stringify({ ...definition, runtimes, version }, null, 2)};\n`,
    "setup.sh": steps && `${steps.trimEnd()}\n`,
    Dockerfile: image && `FROM ${image}\nENV BENCH_IMAGE=1\n`,
  };
  return new Map([
    ...Object.entries(texts).flatMap(([path, text]) => (text ? [[path, textFile(text)] as const] : [])),
    ...(setup?.helpers ?? []),
    ...[...filterManifests(setup?.manifests ?? new Map())].map(
      ([path, entry]) => [`project/${path}`, entry] as const,
    ),
  ]);
}

/**
 * Returns a bundled toolchain's name, or the absolute path of a folder in `<out>/toolchains`.
 * That is named by its content, so commits with the same dependencies share it, and its image.
 */
export function writeToolchain(project: Project, out: string): string {
  const files = toolchainFor(project);
  if (typeof files === "string") return files;
  const folder = resolve(out, "toolchains", `${project.language}-${hashTree(files).slice(0, 12)}`);
  if (existsSync(folder)) return folder;
  // Written under another name, so that a folder that exists is whole.
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(join(dirname(folder), ".draft-"));
  writeTree(draft, files);
  chmodSync(draft, 0o755);
  renameSync(draft, folder);
  return folder;
}
