import { BACKENDS, bench } from "./bench.ts";

/** Every toolchain but Swift. Much of a build is downloads and commits, so one queue would leave a CPU idle. */
const DOCKER_BUILD_QUEUES = [
  ["go", "go-sqlite", "rust"],
  ["node", "node-next", "bun", "python"],
];

const BUBBLEWRAP_TOOLCHAINS = ["go", "python", "rust", "node", "bun"];

/** Runs `bench setup`, and shows its progress, since it takes minutes on a new machine. It never rejects. */
export function buildToolchains(sandbox: string, names: string[]) {
  const build = bench(["setup", ...names, "--sandbox", sandbox]);
  build.stderr.pipe(process.stderr, { end: false });
  return build;
}

/** Builds what the sandbox tests use, once, so that test files do not race to do it. */
export async function buildTestToolchains(): Promise<void> {
  const builds = await Promise.all([
    ...DOCKER_BUILD_QUEUES.map((names) => buildToolchains("docker", names)),
    ...(BACKENDS.includes("bubblewrap") ? [buildToolchains("bubblewrap", BUBBLEWRAP_TOOLCHAINS)] : []),
  ]);
  const failure = builds.find(({ exitCode }) => exitCode !== 0);
  if (failure) throw new Error(`bench setup failed:\n${failure.stdout}\n${failure.stderr}`);
}
