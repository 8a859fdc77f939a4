import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { createPool } from "../../sandboxes/pool.ts";
import { WORKSPACE } from "../../sandboxes/sandbox.ts";
import { packageRoot } from "../../src/base/paths.ts";
import type { Tree } from "../../src/base/tree.ts";
import { loadTask } from "../../src/task/task.ts";
import { scratchFolder } from "../../test/rig/bench.ts";

export const TASK = await loadTask(join(packageRoot, "tasks/agentic-fix/ledger-rounding"));
export const PEER_IMAGE = "bench-peer-task";
export const GATES = `${TASK.toolchain.build} && ${TASK.toolchain.test}`;

const sources = [...TASK.starter().keys()].filter((path) => path.endsWith(".go"));

/** Twenty shell commands that look around and then write the fix. */
export const FIX_COMMANDS = [
  "ls -R",
  "grep -rn Allocate .",
  ...sources.slice(0, 17).map((path) => `head -n 30 ${path}`),
  ...[...TASK.reference].map(([path, { bytes }]) => `echo ${bytes.toString("base64")} | base64 -d >${path}`),
];

/** What a tool must do with a scripted model that gives these commands in each episode. */
export type Episodes = { commands: string[]; count: number };

export function writeFiles(files: Tree, folder: string): void {
  for (const [path, { bytes }] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
}

/** bench's own Go image with its warm cache, and the starter baked in so that the peers need not upload it. */
export async function buildPeerImage(): Promise<void> {
  const sandboxes = createPool({ backend: "docker" });
  const { id } = await sandboxes.provide(TASK.toolchain).finally(() => sandboxes.close());
  const dockerfile = [
    `FROM ${id}`,
    "RUN apt-get update && apt-get install -y --no-install-recommends tmux",
    ...Object.entries(TASK.toolchain.env).map(([name, value]) => `ENV ${name}=${value}`),
    `RUN ${TASK.toolchain.boot}`,
    `COPY starter ${WORKSPACE}`,
    `WORKDIR ${WORKSPACE}`,
    `ENTRYPOINT ["/usr/bin/env"]`,
  ];
  const context = scratchFolder({ Dockerfile: dockerfile.join("\n") });
  writeFiles(TASK.starter(), join(context, "starter"));
  await execa("docker", ["build", "--network=host", "--tag", PEER_IMAGE, context], {
    env: { DOCKER_BUILDKIT: "0" },
  });
}
